package eqsat

import "github.com/eqsat-go/eqsat/internal/lab/greedy"

// Greedy sets up a combiner in the manner of LLVM's, which applies the same rules one at a time and
// judges each step by the same prices. It reports a loop among [Result.Notices], and goes on.
// The zero value takes the first of each choice.
type Greedy struct {
	// Style is "recursive", in which any value that is cheap to negate stands for a sign, or "worklist".
	Style string
	// Depth is how many operations a recursive negation may pass through; by default, 6.
	Depth int
	// Accept is the worst step to keep: "canonical", "cheaper", "neutral" or "uphill".
	Accept string
	// Order lists the rules to try, first to last. NAME.rev is a rule from right to left; "...",
	// "reverse" and "shuffle=N" stand for all that are not named. By default it is "...".
	Order []string
}

func (g *Greedy) settings() greedy.Settings {
	return greedy.Settings{Style: greedy.Style(g.Style), Depth: g.Depth, Accept: greedy.Accept(g.Accept), Order: g.Order}
}
