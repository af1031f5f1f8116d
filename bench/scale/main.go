//go:build unix

// Scale runs eqsat optimize on very large modules of several shapes, and on a tenth of each.
// It prints a table, and fails if a module passes a cap, is not optimized or grows too fast.
//
//	go run ./bench/scale [-only REGEXP] [-keep FOLDER]
package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/eqsat-go/eqsat/bench/internal/process"
)

const (
	maxSeconds   = 60 // of processor time
	maxMegabytes = 2048
	maxGrowth    = 12 // for ten times the size

	// Short runs are repeated, as their times vary most.
	maxRuns       = 5
	enoughSeconds = 3
)

var (
	only   = flag.String("only", "", "run just the shapes whose names match this `regexp`")
	keep   = flag.String("keep", "", "leave the modules in this `folder`")
	target = flag.String("target", "x86-64", "optimize for this `machine`")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := process.WithBuild(run); err != nil {
		log.Fatal(err)
	}
}

func run(eqsat, scratch string) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	folder := cmp.Or(*keep, scratch)
	fmt.Println("| Shape           |    Size |  CPU s |   MB | Time growth | Memory growth | Result")
	fmt.Println("|-----------------|--------:|-------:|-----:|------------:|--------------:|-------")
	failures := 0
	for _, s := range shapes {
		if !wanted.MatchString(s.name) {
			continue
		}
		if err := check(eqsat, folder, s); err != nil {
			log.Printf("%s: %v", s.name, err)
			failures++
		}
	}
	if failures > 0 {
		return fmt.Errorf("shapes that failed: %d", failures)
	}
	return nil
}

// check prints a shape's row.
func check(eqsat, folder string, s shape) error {
	small, err := measure(eqsat, folder, s, s.size/10)
	if err != nil {
		return err
	}
	large, err := measure(eqsat, folder, s, s.size)
	if err != nil {
		return err
	}
	timeGrowth, memoryGrowth := large.Seconds/small.Seconds, large.Megabytes/small.Megabytes
	fmt.Printf("| %-15s | %7d | %6.2f | %4.0f | %11.1f | %13.1f | %s\n",
		s.name, s.size, large.Seconds, large.Megabytes, timeGrowth, memoryGrowth, large.result)
	switch {
	case max(timeGrowth, memoryGrowth) > maxGrowth:
		return fmt.Errorf("ten times the size costs more than %d times as much", maxGrowth)
	case !large.changed && !s.mayRefuse:
		return errors.New("it was not optimized")
	}
	return nil
}

type sample struct {
	process.Usage
	changed bool
	result  string
}

func measure(eqsat, folder string, s shape, size int) (best sample, err error) {
	path := filepath.Join(folder, fmt.Sprintf("%s-%d.ll", s.name, size))
	if err := generate(path, s, size); err != nil {
		return sample{}, err
	}
	best, err = optimize(eqsat, path)
	for runs := 1; err == nil && runs < maxRuns && float64(runs)*best.Seconds < enoughSeconds; runs++ {
		var again sample
		again, err = optimize(eqsat, path)
		best.Usage = best.Least(again.Usage)
	}
	return best, err
}

// generate streams the module to a file: on Linux, a child's peak memory counts its parent's.
func generate(path string, s shape, size int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := text{bufio.NewWriter(file)}
	s.write(w, size)
	return errors.Join(w.Flush(), file.Close())
}

var (
	costLine    = regexp.MustCompile(`model cost +(\d+) -> (\d+)`)
	refusalLine = regexp.MustCompile(`^\S+:\d+:\d+: error: (.*)`)
)

func optimize(eqsat, path string) (sample, error) {
	var stderr bytes.Buffer
	capped := fmt.Sprintf(`ulimit -t %d && ulimit -d %d && exec "$@"`, maxSeconds, maxMegabytes<<10)
	cmd := exec.Command("sh", "-c", capped, "sh", eqsat, "optimize", "-j=1", "-stats", "-target", *target, path)
	cmd.Stderr = &stderr
	err := cmd.Run()
	usage := process.UsageOf(cmd.ProcessState)
	if costs := costLine.FindSubmatch(stderr.Bytes()); err == nil && costs != nil {
		changed := !bytes.Equal(costs[1], costs[2])
		return sample{usage, changed, fmt.Sprintf("cost %s to %s", costs[1], costs[2])}, nil
	}
	if refusal := refusalLine.FindSubmatch(stderr.Bytes()); refusal != nil {
		return sample{usage, false, fmt.Sprintf("refused: %s", refusal[1])}, nil
	}
	return sample{}, fmt.Errorf("%s: %w after %.0f s\n%.300s", filepath.Base(path), err, usage.Seconds, &stderr)
}
