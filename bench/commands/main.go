//go:build unix

// Commands prints the processor time and the peak memory of each eqsat command, and of the library
// call, on a small and a large input. Run it from the repository's root, with a large module of IR.
// bench/launcher measures eqsat cc.
//
//	go run ./bench/commands LARGE.ll
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/bench/internal/process"
)

// A suite is some command lines, in which IN stands for each of two inputs and OUT for a scratch file.
type suite struct {
	small, large string
	lines        []string
}

func suites(largeModule string) []suite {
	return []suite{
		{"examples/negate.ll", largeModule, []string{
			"optimize IN -o OUT.ll",
			library + " IN",
			"optimize -engine greedy IN",
			"verify -no-solver IN OUT.ll",
			"explain IN",
			"explain -html OUT.html IN",
			"compare -no-llvm IN",
			"scan -no-llvm IN",
			"rules matches -no-llvm -watch bits IN",
			"rules ablate IN",
		}},
		{"examples/tutorial/shift.rules", "rules/builtin/select.rules", []string{
			"rules prove -no-z3 IN",
			"rules graph IN",
			"rules loops IN",
			"rules discover -rules IN",
		}},
		{"examples/sums.eqs", "bench/engine/workloads/matrix.eqs", []string{
			"saturate -json OUT.json IN",
			"extract OUT.json",
		}},
	}
}

// library makes this program call eqsat.Optimize, so that the call is measured as a process too.
const library = "eqsat.Optimize"

func main() {
	log.SetFlags(0)
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == library:
		err = callLibrary(args[1])
	case len(args) == 1 && !strings.HasPrefix(args[0], "-"):
		err = process.WithBuild(func(program, scratch string) error { return measureAll(program, scratch, args[0]) })
	default:
		log.Fatal("usage: commands LARGE.ll")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func callLibrary(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	result, err := eqsat.Optimize(context.Background(), text, eqsat.Options{})
	if err != nil {
		return err
	}
	return result.Print(io.Discard)
}

func measureAll(program, scratch, largeModule string) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "command\tsmall s\tMB\tlarge s\tMB")
	for _, s := range suites(largeModule) {
		for _, line := range s.lines {
			fmt.Fprint(table, line)
			for i, input := range []string{s.small, s.large} {
				usage, err := measure(program, line, input, filepath.Join(scratch, fmt.Sprint("out", i)))
				if err != nil {
					return err
				}
				fmt.Fprintf(table, "\t%.3f\t%.0f", usage.Seconds, usage.Megabytes)
			}
			fmt.Fprintln(table)
		}
	}
	return table.Flush()
}

func measure(program, line, input, output string) (process.Usage, error) {
	args := strings.Fields(line)
	for i, arg := range args {
		args[i] = strings.NewReplacer("IN", input, "OUT", output).Replace(arg)
	}
	if args[0] == library {
		program = os.Args[0]
	}
	var messages strings.Builder
	command := exec.Command(program, args...)
	command.Stderr, command.Env = &messages, append(os.Environ(), "EQSAT_CACHE=off")
	if err := command.Run(); err != nil {
		return process.Usage{}, fmt.Errorf("%v: %w\n%s", command, err, &messages)
	}
	return process.UsageOf(command.ProcessState), nil
}
