package compare

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/internal/lab/greedy"
)

// A Form is one version of a function.
type Form string

// The forms. Each is made from the input.
const (
	Input       Form = "input"
	Greedy      Form = "greedy"
	Extraction  Form = "extraction"
	InstCombine Form = "instcombine"
	O2          Form = "O2"
)

// A Measure is the size of one form, or a sum of those.
type Measure struct {
	// Cost is the model's price of the pure code, in instructions weighted by how often they run.
	Cost float64 `json:"cost"`
	// Signs counts negations and inversions in the IR.
	Signs int `json:"signs"`
	// Instructions is llc's count, or 0 if there is none.
	Instructions int `json:"instructions,omitempty"`
}

// A Cause is why greedy missed a saving that extraction found.
type Cause string

// The causes, in the order of the experiments that find them.
const (
	DepthLimit  Cause = "depth limit"
	RuleOrder   Cause = "rule order"
	Phi         Cause = "phi"
	SharedValue Cause = "shared value"
	NeutralStep Cause = "neutral or uphill step"
	Unexplained Cause = "unexplained" // what no experiment closed
)

// Causes returns every cause.
func Causes() []Cause {
	return []Cause{DepthLimit, RuleOrder, Phi, SharedValue, NeutralStep, Unexplained}
}

// A Loss is the cost that greedy left in some functions for one cause.
type Loss struct {
	Cause     Cause   `json:"cause"`
	Cost      float64 `json:"cost"`
	Functions int     `json:"functions"`
}

// A Function is one definition on one target.
type Function struct {
	File     string           `json:"file"`
	Target   string           `json:"target"`
	Name     string           `json:"name"`
	Measures map[Form]Measure `json:"measures"`
	// Code is the text of the forms that the engines changed, and if there is one, of the input.
	Code map[Form]string `json:"-"`
	// Deleted lists the forms in which LLVM removed the function. They have the input's measure.
	Deleted []Form `json:"deleted,omitempty"`
	// Losses, the largest first, add up to how much more greedy's form costs than extraction's.
	Losses []Loss       `json:"losses,omitempty"`
	Loop   *greedy.Loop `json:"loop,omitempty"`
}

// Differs reports whether any form measures otherwise than the input.
func (f *Function) Differs() bool {
	for _, m := range f.Measures {
		if m != f.Measures[Input] {
			return true
		}
	}
	return f.Loop != nil
}

// A Winner is llc's verdict on the two engines.
type Winner string

// The verdicts.
const (
	GreedyIsShorter     Winner = "greedy"
	ExtractionIsShorter Winner = "extraction"
	Tie                 Winner = "tie"     // both are as much shorter than the input
	NoGain              Winner = "no gain" // neither is shorter than the input, though one is cheaper by the model
)

// Winner returns "" if llc did not count the function, or if the engines left it as it was.
func (f *Function) Winner() Winner {
	input, greedy, extracted := f.Measures[Input], f.Measures[Greedy], f.Measures[Extraction]
	switch {
	case input.Instructions == 0 || greedy == input && extracted == input:
		return ""
	case min(greedy.Instructions, extracted.Instructions) >= input.Instructions:
		return NoGain
	case greedy.Instructions < extracted.Instructions:
		return GreedyIsShorter
	case greedy.Instructions > extracted.Instructions:
		return ExtractionIsShorter
	default:
		return Tie
	}
}

// A Total sums some functions.
type Total struct {
	Target    string           `json:"target,omitempty"` // empty in the sum of all
	Functions int              `json:"functions"`
	Measures  map[Form]Measure `json:"measures"`
	// These count the functions in which greedy's form costs more than extraction's, and less.
	GreedyLoses int    `json:"greedyLoses"`
	GreedyWins  int    `json:"greedyWins"`
	Losses      []Loss `json:"losses,omitempty"` // the largest first
	// Winners counts the functions by [Function.Winner].
	Winners map[Winner]int `json:"winners,omitempty"`
}

// A Result is a whole comparison. It is plain data.
type Result struct {
	Greedy    greedy.Settings `json:"greedy"`
	Forms     []Form          `json:"forms"` // those that were measured, in the order to show them
	Total     Total           `json:"total"`
	Targets   []Total         `json:"targets"`
	Functions []Function      `json:"functions"`
	Notices   []string        `json:"notices,omitempty"`
}

// Counted reports whether llc counted anything.
func (r *Result) Counted() bool { return r.Total.Measures[Input].Instructions > 0 }

func (r *Result) add(f Function) {
	at := slices.IndexFunc(r.Targets, func(t Total) bool { return t.Target == f.Target })
	if at < 0 {
		at, r.Targets = len(r.Targets), append(r.Targets, Total{Target: f.Target, Measures: map[Form]Measure{}})
	}
	r.Functions = append(r.Functions, f)
	r.Total.add(&f)
	r.Targets[at].add(&f)
}

func (r *Result) note(notice string) {
	if notice != "" && !slices.Contains(r.Notices, notice) {
		r.Notices = append(r.Notices, notice)
	}
}

func (t *Total) add(f *Function) {
	t.Functions++
	for form, m := range f.Measures {
		sum := t.Measures[form]
		t.Measures[form] = Measure{sum.Cost + m.Cost, sum.Signs + m.Signs, sum.Instructions + m.Instructions}
	}
	switch gap := f.gap(); {
	case gap > 0:
		t.GreedyLoses++
	case gap < 0:
		t.GreedyWins++
	}
	for _, loss := range f.Losses {
		t.Losses = withLoss(t.Losses, loss)
	}
	if winner := f.Winner(); winner != "" {
		if t.Winners == nil {
			t.Winners = map[Winner]int{}
		}
		t.Winners[winner]++
	}
}

// gap is how much more greedy's form costs than extraction's.
func (f *Function) gap() float64 { return f.Measures[Greedy].Cost - f.Measures[Extraction].Cost }

// withLoss adds a loss to that with its cause, and keeps the largest first.
func withLoss(losses []Loss, loss Loss) []Loss {
	if at := slices.IndexFunc(losses, func(l Loss) bool { return l.Cause == loss.Cause }); at >= 0 {
		losses[at].Cost, losses[at].Functions = losses[at].Cost+loss.Cost, losses[at].Functions+loss.Functions
	} else {
		losses = append(losses, loss)
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(b.Cost, a.Cost) })
	return losses
}
