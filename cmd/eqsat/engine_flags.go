package main

import (
	"flag"
	"strings"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/lab/greedy"
)

// greedyFlags are the settings of the greedy combiner.
type greedyFlags struct {
	style, accept, order string
	depth                int
}

func addGreedyFlags(flags flagSet) *greedyFlags {
	g := new(greedyFlags)
	flags.StringVar(&g.style, "greedy-style", string(greedy.Recursive),
		"the greedy combiner's `style`: recursive or worklist")
	flags.IntVar(&g.depth, "greedy-depth", greedy.DefaultDepth,
		"let a greedy negation pass through at most `n` operations")
	flags.StringVar(&g.accept, "greedy-accept", string(greedy.Canonical),
		"the worst `kind` of step that greedy keeps: cheaper, canonical, neutral or uphill")
	flags.StringVar(&g.order, "greedy-order", greedy.Rest,
		"the `rules` that greedy tries, in order and joined by commas; "+
			"NAME.rev runs right to left, and ..., reverse or shuffle=N stands for the rest")
	return g
}

func (g *greedyFlags) settings() (greedy.Settings, error) {
	settings := greedy.Settings{
		Style: greedy.Style(g.style), Depth: g.depth, Accept: greedy.Accept(g.accept),
		Order: splitNames(g.order),
	}
	if g.depth == 0 {
		return settings, usagef("-greedy-depth starts at 1; for no recursion, give -greedy-style worklist")
	}
	if err := settings.Check(); err != nil {
		return settings, usageError{err}
	}
	return settings, nil
}

// engineFlags choose between saturation and the greedy combiner.
type engineFlags struct {
	flags  flagSet
	name   string
	greedy *greedyFlags
}

func addEngineFlags(flags flagSet) *engineFlags {
	e := &engineFlags{flags: flags, greedy: addGreedyFlags(flags)}
	flags.StringVar(&e.name, "engine", "egraph", "optimize with this `engine`: egraph, or greedy to compare")
	return e
}

// load returns the combiner's settings, or nil for saturation.
func (e *engineFlags) load() (chosen *eqsat.Greedy, err error) {
	switch e.name {
	case "greedy":
		s, err := e.greedy.settings()
		return &eqsat.Greedy{Style: string(s.Style), Depth: s.Depth, Accept: string(s.Accept), Order: s.Order}, err
	case "egraph":
		e.flags.Visit(func(given *flag.Flag) {
			if strings.HasPrefix(given.Name, "greedy-") {
				err = usagef("-%s needs -engine greedy", given.Name)
			}
		})
		return nil, err
	default:
		return nil, usagef("-engine is egraph or greedy, not %q", e.name)
	}
}
