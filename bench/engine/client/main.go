//go:build unix

// Client runs one of the worked clients of package egraph on the terms of a file,
// and prints the classes, the visible nodes and the CPU seconds of saturation.
// Of a workload's directives it reads only term and iterations.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/examples/calculus"
	"github.com/eqsat-go/eqsat/examples/lambda"
)

func main() {
	log.SetFlags(0)
	client := flag.String("client", "", "calculus or lambda")
	explain := flag.Bool("explain", false, "record explanations")
	flag.Parse()
	g := egraph.New()
	if *explain {
		g.EnableExplanations()
	}
	var err error
	switch *client {
	case "calculus":
		l := calculus.New()
		l.Facts.Attach(g)
		err = run(g, &l.Symbols, l.Rules, flag.Arg(0))
	case "lambda":
		l := lambda.New()
		l.Facts.Attach(g)
		err = run(g, &l.Symbols, l.Rules, flag.Arg(0))
	default:
		log.Fatal("usage: client -client calculus|lambda [-explain] FILE")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(g *egraph.Graph, symbols *egraph.Symbols, rules *egraph.RuleSet, path string) error {
	iterations, err := load(g, symbols, path)
	if err != nil {
		return err
	}
	runner := egraph.Runner{Limits: egraph.Limits{Iterations: iterations}}
	start := cpuTime()
	runner.Run(context.Background(), g, rules)
	seconds := (cpuTime() - start).Seconds()
	visible := 0
	for n := range g.AllNodes() {
		if !g.Subsumed(n) {
			visible++
		}
	}
	_, err = fmt.Printf("classes %d nodes %d seconds %.3f\n", g.NumClasses(), visible, seconds)
	return err
}

func load(g *egraph.Graph, symbols *egraph.Symbols, path string) (iterations int, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	for line := range strings.Lines(string(text)) {
		switch directive, rest, _ := strings.Cut(strings.TrimSpace(line), " "); directive {
		case "iterations":
			iterations, err = strconv.Atoi(rest)
		case "term":
			var t egraph.Term
			t, err = symbols.Parse(rest)
			g.AddTerm(t)
		}
		if err != nil {
			return 0, fmt.Errorf("%s: %w", path, err)
		}
	}
	return iterations, nil
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
