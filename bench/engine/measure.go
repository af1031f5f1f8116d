//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"

	"github.com/eqsat-go/eqsat/bench/internal/process"
)

type engine int

const (
	ours engine = iota
	threaded
	egglog
	egg
	numEngines
)

// A sample is one run of one engine.
type sample struct {
	classes, nodes int
	cpu, wall      float64 // seconds of saturation; only eqsat gives the wall time
	megabytes      float64 // the peak of the whole process
}

// A result holds the runs on one workload. Samples at the same index were taken together.
type result struct {
	name      string
	samples   [numEngines][]sample
	estimated bool // whether egg's samples are derived from egglog's
}

// recordedEgg stands in for egg-run: egg 0.11's time as a multiple of egglog
// 12's, and its peak memory, as given with the shared workloads.
var recordedEgg = map[string]struct{ timesEgglog, megabytes float64 }{
	"ac":     {1.45, 130},
	"ring":   {1.11, 367},
	"bool":   {0.72, 115},
	"negdag": {1.48, 300},
	"factor": {0.77, 112},
	"tiny":   {0.14, 31},
}

func (r *result) measure(commands [numEngines][]string, path string, runs int) error {
	for range runs {
		for e, command := range commands {
			if command == nil {
				continue
			}
			s, err := sampleOnce(command, path)
			if err != nil {
				return fmt.Errorf("%s %s: %w", strings.Join(command, " "), path, err)
			}
			r.samples[e] = append(r.samples[e], s)
			if first := r.samples[ours][0]; s.classes != first.classes || s.nodes != first.nodes {
				return fmt.Errorf("%s: %s ends with %d classes and %d nodes, but eqsat with %d and %d",
					path, command[0], s.classes, s.nodes, first.classes, first.nodes)
			}
		}
	}
	if recorded, ok := recordedEgg[r.name]; ok && commands[egg] == nil {
		r.estimated = true
		for _, s := range r.samples[egglog] {
			r.samples[egg] = append(r.samples[egg], sample{cpu: s.cpu * recorded.timesEgglog, megabytes: recorded.megabytes})
		}
	}
	return nil
}

func sampleOnce(command []string, path string) (sample, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Args, cmd.Stdout, cmd.Stderr = append(cmd.Args, path), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%w\n%s", err, &stderr)
	}
	var s sample
	if _, err := fmt.Sscanf(stdout.String(), "classes %d nodes %d seconds %g", &s.classes, &s.nodes, &s.cpu); err != nil {
		return sample{}, fmt.Errorf("reading %q: %w", &stdout, err)
	}
	_, _ = fmt.Sscanf(stderr.String(), "wall %g", &s.wall) // the peers print none
	s.megabytes = process.UsageOf(cmd.ProcessState).Megabytes
	return s, nil
}
