//go:build unix

// Commands prints the processor time and the peak memory of each eqsat command, and of the library
// call, on a small and a large input. Each flag takes the two paths, joined by a comma.
//
//	go run ./bench/commands -ir a.ll,b.ll -c a.c,b.c -rules a.rules,b.rules -eqs a.eqs,b.eqs -json a.json,b.json
package main

import (
	"context"
	"errors"
	"flag"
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

// A row is a command line, in which IN stands for the input of its kind and OUT for a scratch file.
type row struct{ kind, line string }

var rows = []row{
	{"ir", "optimize IN -o OUT.ll"},
	{"ir", library + " IN"},
	{"ir", "optimize -verify IN"},
	{"ir", "optimize -engine greedy IN"},
	{"ir", "verify -no-solver IN OUT.ll"},
	{"ir", "explain IN"},
	{"ir", "explain -html OUT.html IN"},
	{"ir", "compare -no-llvm IN"},
	{"ir", "scan -no-llvm IN"},
	{"ir", "rules ablate IN"},
	{"c", "cc clang-22 -O2 -w -c IN -o OUT.o"},
	{"rules", "rules list IN"},
	{"rules", "rules graph IN"},
	{"rules", "rules loops IN"},
	{"rules", "rules prove -no-z3 IN"},
	{"rules", "rules discover -rules IN"},
	{"eqs", "saturate IN"},
	{"json", "extract IN"},
	{"", "targets"},
}

// library makes this program call eqsat.Optimize, so that the call is measured as a process too.
const library = "eqsat.Optimize"

func main() {
	log.SetFlags(0)
	run := measureAll
	if len(os.Args) == 3 && os.Args[1] == library {
		run = callLibrary
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func callLibrary() error {
	text, err := os.ReadFile(os.Args[2])
	if err != nil {
		return err
	}
	result, err := eqsat.Optimize(context.Background(), text, eqsat.Options{})
	if err != nil {
		return err
	}
	return result.Print(io.Discard)
}

func measureAll() error {
	inputs := map[string]*string{"": new(",")}
	for _, kind := range []string{"ir", "c", "rules", "eqs", "json"} {
		inputs[kind] = flag.String(kind, "", "a small and a large input of this kind")
	}
	flag.Parse()
	return process.WithBuild(func(program, scratch string) error {
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "command\tsmall s\tMB\tlarge s\tMB")
		for _, r := range rows {
			small, large, given := strings.Cut(*inputs[r.kind], ",")
			if !given {
				continue
			}
			fmt.Fprint(table, r.line)
			for i, input := range []string{small, large} {
				usage, err := measure(program, r.line, input, filepath.Join(scratch, fmt.Sprint("out", i)))
				if err != nil {
					return err
				}
				fmt.Fprintf(table, "\t%.3f\t%.0f", usage.Seconds, usage.Megabytes)
			}
			fmt.Fprintln(table)
		}
		return table.Flush()
	})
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
	command.Stderr = &messages
	if err := command.Run(); err != nil {
		return process.Usage{}, errors.Join(fmt.Errorf("%v: %w", command, err), errors.New(messages.String()))
	}
	return process.UsageOf(command.ProcessState), nil
}
