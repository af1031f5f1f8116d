// Package effort holds every budget of the optimizer, and says which work it may skip for speed.
//
// Budgets count steps, so a result never depends on the machine. Nothing here knows what code costs.
package effort

import (
	"math"

	"github.com/eqsat-go/eqsat/diag"
)

// An Effort is one setting of all the budgets.
type Effort struct {
	Name string
	// Lesser, if set, is tried too, and the better result stands. A search that runs out of budget may
	// do worse with more choices.
	Lesser *Effort

	// Filters lets heuristics choose where views are offered, which speculative matches are applied,
	// and which choices are worth a search. Without it, all are.
	Filters bool

	// A match is speculative if it adds inner operations that the graph lacks, and no fewer than
	// it takes apart. Each family of rules gets a ration of those.
	Depth  int    // the most speculative matches in a row
	Ration Budget // of new operations, for matches on the function's own code
	Bonus  Budget // of new operations, for matches that build on speculative ones

	// Patience is how many matches may be tried, and Rounds how many iterations may pass in a function that
	// is not small, before saturation goes on only for as long as the function's own terms shrink.
	Patience Budget
	Rounds   int
	// Small is the most values of a function in which the filters hold back no speculative match.
	// Such a function may try SmallPatience more matches.
	Small, SmallPatience int

	Nodes      Budget // in the e-graph
	Matches    Budget
	Iterations Budget

	// Context is how many levels of unchanged neighbours are priced along with a choice.
	Context int
	// Steps bounds the search in one region, by its options.
	Steps Budget
}

// A Budget grows with the size of the work.
type Budget struct {
	Base int
	Each float64
}

// For returns the budget for some work.
func (b Budget) For(size int) int { return b.Base + int(b.Each*float64(size)) }

// Size returns what a function of some values counts as, for the budgets of saturation. The values past
// the first ten thousand count for a quarter each, which keeps generated giants within memory.
func Size(values int) int {
	const large = 10_000
	return min(values, large+(values-large)/4)
}

// The efforts.
var (
	Default = &Effort{
		Name: "default", Filters: true, Small: 20, SmallPatience: 600,
		Depth: 4, Ration: Budget{32, 1}, Bonus: Budget{64, 0}, Patience: Budget{400, 6}, Rounds: 3,
		Nodes: Budget{2000, 16}, Matches: Budget{30_000, 300}, Iterations: Budget{24, 1},
		Context: 1, Steps: Budget{50_000, 150},
	}
	// patient spends larger budgets where the default looks.
	patient = &Effort{
		Lesser: Default, Filters: true, Small: 64,
		Depth: 6, Ration: Budget{100, 2}, Bonus: Budget{200, 0.25}, Patience: Budget{10_000, 30}, Rounds: 8,
		Nodes: Budget{4000, 24}, Matches: Budget{60_000, 400}, Iterations: Budget{32, 1},
		Context: 4, Steps: Budget{400_000, 500},
	}
	Max = &Effort{
		Name: "max", Lesser: patient,
		Depth: math.MaxInt32, Ration: Budget{300, 1}, Bonus: Budget{300, 0}, Patience: Budget{20_000, 10},
		Nodes: Budget{6000, 16}, Matches: Budget{100_000, 100}, Iterations: Budget{64, 1},
		Context: math.MaxInt32, Steps: Budget{400_000, 100},
	}
)

// These look further than the default, on its budgets. They serve a search that compiles what it finds.
var (
	Growing    = Default.with(func(e *Effort) { e.Small = math.MaxInt32 })
	Unfiltered = Default.with(func(e *Effort) { e.Filters = false })
)

func (e Effort) with(change func(*Effort)) *Effort {
	change(&e)
	return &e
}

// Named returns an effort. The empty name is the default's.
func Named(name string) (*Effort, error) {
	switch name {
	case "", Default.Name:
		return Default, nil
	case Max.Name:
		return Max, nil
	default:
		return nil, diag.Unknown("effort", name, []string{Default.Name, Max.Name})
	}
}
