//go:build unix

package main

import (
	"bytes"
	"fmt"
	"log"
	"os/exec"
	"strings"

	"github.com/eqsat-go/eqsat/bench/internal/process"
)

type engine int

const (
	ours engine = iota
	egglog
	egg
	numEngines
)

var engineNames = [...]string{ours: "eqsat", egglog: "egglog", egg: "egg"}

// A sample is what an engine did on one input. It is zero if the engine was not run.
type sample struct {
	classes, nodes int
	cpu            float64 // seconds of saturation
	megabytes      float64 // the peak of the whole process
}

// A result has the least of each figure over several runs. Other work on the machine only adds to them.
type result struct {
	name string
	best [numEngines]sample
}

func (r *result) ran(e engine) bool { return r.best[e] != sample{} }

func measure(name string, commands [numEngines][]string, path string, runs int) (result, error) {
	log.Println("measuring", name)
	r := result{name: name}
	for range runs {
		for e, command := range commands {
			if command == nil {
				continue
			}
			s, err := sampleOnce(command, path)
			if err != nil {
				return r, fmt.Errorf("%s %s: %w", strings.Join(command, " "), path, err)
			}
			r.add(engine(e), s)
			if first := r.best[ours]; s.classes != first.classes || s.nodes != first.nodes {
				return r, fmt.Errorf("%s: %s ends with %d classes and %d nodes, but eqsat with %d and %d",
					path, command[0], s.classes, s.nodes, first.classes, first.nodes)
			}
		}
	}
	return r, nil
}

func (r *result) add(e engine, s sample) {
	if !r.ran(e) {
		r.best[e] = s
	}
	best := &r.best[e]
	best.cpu, best.megabytes = min(best.cpu, s.cpu), min(best.megabytes, s.megabytes)
}

func sampleOnce(command []string, path string) (sample, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Args, cmd.Stdout, cmd.Stderr = append(cmd.Args, path), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%w\n%s", err, &stderr)
	}
	var s sample
	_, err := fmt.Sscanf(stdout.String(), "classes %d nodes %d seconds %g", &s.classes, &s.nodes, &s.cpu)
	if err != nil {
		return sample{}, fmt.Errorf("reading %q: %w", &stdout, err)
	}
	s.megabytes = process.UsageOf(cmd.ProcessState).Megabytes
	return s, nil
}
