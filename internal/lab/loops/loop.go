package loops

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/lab/greedy"
)

// A Loop is a set of rules, and a function on which they loop.
type Loop struct {
	greedy.Loop
	// Rules are all that it takes, in the order to give the combiner.
	Rules []string `json:"rules"`
	// Accept is the worst step in it: neutral, or uphill if some step adds an instruction.
	Accept   greedy.Accept `json:"accept"`
	Added    bool          `json:"added"` // one of the rules is the user's
	Term     string        `json:"term"`  // the function as a pattern
	Function string        `json:"function"`
}

// Drivers returns the rules whose steps make up the loop, sorted. The others only carry signs.
func (l *Loop) Drivers() []string {
	var names []string
	for _, step := range l.Steps {
		names = append(names, step.Rule)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Carriers returns the rules that the steps go through, sorted.
func (l *Loop) Carriers() []string {
	var names []string
	for _, step := range l.Steps {
		names = append(names, step.Through...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Has reports whether the loop takes a rule, in either direction.
func (l *Loop) Has(rule string) bool {
	return slices.Contains(l.Rules, rule) || slices.Contains(l.Rules, rule+greedy.Reversed)
}
