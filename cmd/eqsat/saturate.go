package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"text/tabwriter"
	"time"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/engine/workload"
)

const aboutSaturate = `Saturate runs the rules of a workload on its terms, and prints the size of the e-graph and the
CPU seconds that saturation took. FILE may be - for standard input. The exit status is 1 if a
limit cuts the run short, or if the counts differ from the file's expect line.`

func runSaturate(ctx context.Context, args []string) error {
	flags := newFlags("saturate [flags] FILE.eqs", aboutSaturate)
	var opts workload.Options
	flags.IntVar(&opts.Threads, "j", 1, "use `N` threads; the result is the same for any N")
	flags.IntVar(&opts.Limits.Nodes, "max-nodes", 0, "stop at `N` nodes (default no limit)")
	flags.IntVar(&opts.Limits.Matches, "max-matches", 0, "stop after `N` matches (default no limit)")
	mebibytes := flags.Int("max-memory", 1024, "stop when the process takes about `N` MiB; 0 for no limit")
	flags.BoolVar(&opts.RuleStats, "stats", false,
		"print the wall time, why the run stopped and each rule's matches to standard error")
	dotPath := flags.String("dot", "", "draw the e-graph for Graphviz in `FILE`")
	jsonPath := flags.String("json", "", "write the e-graph to `FILE`, for eqsat extract")
	operands, err := flags.parse(args, 1, 1)
	if err != nil {
		return err
	}
	if opts.Threads < 1 || min(opts.Limits.Nodes, opts.Limits.Matches, *mebibytes) < 0 {
		return usagef("-j must be at least 1, and no limit can be negative")
	}

	file, err := readInput(operands[0], workload.MaxFileSize)
	if err != nil {
		return err
	}
	opts.Limits.Memory = memoryForGraphs(*mebibytes, len(file.Text))
	w, err := workload.Parse(file)
	if err != nil {
		return err
	}
	if w.Separate && *dotPath+*jsonPath != "" {
		return usagef("-dot and -json write one e-graph, but %s has a separate one for each term", file.Name)
	}

	if err := cmp.Or(checkReportPath(*dotPath), checkReportPath(*jsonPath)); err != nil {
		return err
	}
	result, err := timeSaturation(ctx, w, opts)
	if err != nil {
		return err
	}
	export := egraph.Export{Label: w.Symbols.Label, Roots: result.Roots}
	if err := exportGraph(*dotPath, result.Graph.WriteDOT, export); err != nil {
		return err
	}
	if err := exportGraph(*jsonPath, result.Graph.WriteJSON, export); err != nil {
		return err
	}
	switch {
	case !result.Complete():
		return fmt.Errorf("%s: stopped early: %v", file.Name, result.Stop)
	case w.Expect != nil && *w.Expect != result.Counts:
		return fmt.Errorf("%s: expected classes %d nodes %d", file.Name, w.Expect.Classes, w.Expect.Nodes)
	}
	return nil
}

// memoryForGraphs returns the bytes that a limit leaves after the program and its parsed
// input. It goes by the file's size, so that a run stops at the same point on every machine.
func memoryForGraphs(mebibytes, fileSize int) int {
	const program, bytesPerByte = 8 << 20, 8
	limit := min(mebibytes, math.MaxInt>>20) << 20
	spare := min(limit/6, 48<<20) // Go sometimes clears an array's spare capacity, which makes it resident
	return max(limit-spare-program-bytesPerByte*fileSize, limit/8)
}

// timeSaturation runs a workload and prints its figures.
func timeSaturation(ctx context.Context, w *workload.Workload, opts workload.Options) (workload.Result, error) {
	var (
		cpuBefore time.Duration
		start     time.Time
	)
	opts.Loaded = func() { cpuBefore, start = cpuTime(), time.Now() }
	if !w.Separate { // small graphs, one after another, do not grow the heap
		delayCollection()
	}
	result := w.Run(ctx, opts)
	cpu, wall := cpuTime()-cpuBefore, time.Since(start)
	_, err := fmt.Printf("classes %d nodes %d seconds %.3f\n", result.Classes, result.Nodes, cpu.Seconds())
	if opts.RuleStats {
		fmt.Fprintf(os.Stderr, "wall %.3f iterations %d matches %d stop %v\n",
			wall.Seconds(), result.Iterations, result.Matches, result.Stop)
		table := tabwriter.NewWriter(os.Stderr, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "rule\tmatches\tchanges")
		for i, stats := range result.Rules {
			fmt.Fprintf(table, "%s\t%d\t%d\n", w.Rules.Name(i), stats.Matches, stats.Changes)
		}
		err = cmp.Or(err, table.Flush())
	}
	return result, err
}

func exportGraph(path string, write func(io.Writer, egraph.Export) error, export egraph.Export) error {
	if path == "" {
		return nil
	}
	var text bytes.Buffer
	if err := write(&text, export); err != nil {
		return err
	}
	return writeOutput(path, text.Bytes())
}
