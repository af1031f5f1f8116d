//go:build unix

// Optimize times eqsat optimize and LLVM's instcombine side by side, one process for each file.
// Each argument is a file or a folder of them, and gets a row.
//
//	go run ./bench/optimize [-rounds N] CORPUS testdata/cases/planted-300.ll examples/negate.ll
package main

import (
	"flag"
	"fmt"
	"io/fs"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/eqsat-go/eqsat/bench/internal/process"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// A total is one program's run over some files: the sums of their times, and the highest peak.
type total struct {
	process.Usage
	wall float64
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 5, "run each program on each file `n` times, in turn, and count the fastest")
	options := flag.String("flags", "-j=1", "eqsat's `flags`")
	flag.Parse()
	if flag.NArg() == 0 || *rounds < 1 {
		log.Fatal("usage: optimize [-rounds N] [-flags FLAGS] FILE-OR-FOLDER...")
	}
	measureAll := func(eqsat, _ string) error { return run(eqsat, flag.Args(), strings.Fields(*options), *rounds) }
	if err := process.WithBuild(measureAll); err != nil {
		log.Fatal(err)
	}
}

func run(eqsat string, inputs, options []string, rounds int) error {
	opt, err := llvmtool.Find("opt")
	if err != nil {
		return err
	}
	programs := [2][]string{
		append([]string{eqsat, "optimize"}, options...),
		{string(opt), "-S", "-passes=instcombine<no-verify-fixpoint>"},
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "input\tfiles\teqsat CPU s\twall s\tMB\topt CPU s\twall s\tMB\tCPU ratio")
	for _, input := range inputs {
		files, err := modulesIn(input)
		if err != nil {
			return err
		}
		totals, err := measure(programs, files, rounds)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%d", filepath.Base(input), len(files))
		for _, t := range totals {
			fmt.Fprintf(table, "\t%.3f\t%.3f\t%.0f", t.Seconds, t.wall, t.Megabytes)
		}
		fmt.Fprintf(table, "\t%.2f\n", totals[1].Seconds/totals[0].Seconds)
	}
	return table.Flush()
}

func modulesIn(root string) (files []string, err error) {
	root, err = filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".ll" {
			files = append(files, path)
		}
		return err
	})
	return files, err
}

func measure(programs [2][]string, files []string, rounds int) (totals [2]total, err error) {
	for _, file := range files {
		never := total{process.Usage{Seconds: math.Inf(1), Megabytes: math.Inf(1)}, math.Inf(1)}
		best := [2]total{never, never}
		for range rounds {
			for i, program := range programs {
				command, start := exec.Command(program[0], slices.Concat(program[1:], []string{file})...), time.Now()
				if err := command.Run(); err != nil {
					return totals, fmt.Errorf("%v: %w", command, err)
				}
				best[i].wall = min(best[i].wall, time.Since(start).Seconds())
				best[i].Usage = best[i].Least(process.UsageOf(command.ProcessState))
			}
		}
		for i, b := range best {
			t := &totals[i]
			t.Seconds, t.wall, t.Megabytes = t.Seconds+b.Seconds, t.wall+b.wall, max(t.Megabytes, b.Megabytes)
		}
	}
	return totals, nil
}
