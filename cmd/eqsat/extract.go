package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/engine/gym"
)

const aboutExtract = `Extract chooses the cheapest acyclic term of an e-graph in extraction-gym's JSON
format, paying once for each shared node. It prints "cost C bound B seconds S":
the cost, a proved lower bound, which equals it if the choice is proved optimal,
and the CPU time of extraction alone. FILE may be gzipped, or - for standard input.`

func runExtract(_ context.Context, args []string) error {
	flags := newFlags("extract [flags] FILE.json[.gz]", aboutExtract)
	output := flags.String("o", "", "write the choice to `FILE`, as a JSON object from class ID to node ID")
	effortName := flags.String("effort", "exact", "`LEVEL`: exact searches within the budget, fast makes a few passes")
	steps := flags.Int("steps", extract.DefaultSteps, "the budget of exact search, in `N` steps")
	paths, err := flags.parse(args, 1, 1)
	if err != nil {
		return err
	}
	efforts := map[string]extract.Effort{"exact": extract.Exact, "fast": extract.Fast}
	effort, ok := efforts[*effortName]
	if !ok {
		return usageError{diag.Unknown("effort", *effortName, slices.Sorted(maps.Keys(efforts)))}
	}
	if *steps <= 0 {
		return usagef("-steps must be at least 1")
	}
	return extractFile(paths[0], *output, extract.Options{Effort: effort, Steps: *steps})
}

func extractFile(path, output string, opts extract.Options) error {
	file, err := readInput(path, gym.MaxSize)
	if err != nil {
		return err
	}
	graph, err := gym.Parse(file)
	if err != nil {
		return err
	}
	start := cpuTime()
	result := new(extract.Solver).Solve(&graph.Problem, opts)
	seconds := (cpuTime() - start).Seconds()
	if !result.Found {
		return graph.Unextractable(result.Blocked)
	}
	summary := os.Stdout
	if output == "-" {
		summary = os.Stderr // so that standard output is JSON
	}
	if output != "" {
		choice, err := graph.FormatChoice(result.Choice)
		if err != nil {
			return err
		}
		if err := writeOutput(output, choice); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(summary, "cost %.15g bound %.15g seconds %.6f\n", result.Cost, result.Bound, seconds)
	return err
}
