package study

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A Worth is what one rule or step did, and what was lost without it.
type Worth struct {
	Rule    string `json:"rule"`
	Matches int    `json:"matches"` // that met the rule's conditions
	Nodes   int    `json:"nodes"`   // that it added to e-graphs
	Wins    int    `json:"wins"`    // the functions whose chosen form rests on it
	// Lost is how much less is saved without it, in weighted instructions, and Hurt in how many functions.
	Lost float64 `json:"lost"`
	Hurt int     `json:"hurt"`
	// CoveredBy lists, for a rule that won and was never missed, those that took its place.
	CoveredBy []string `json:"coveredBy,omitempty"`
}

// A Pair is two rules that pay only together: without either, as much is lost as without both.
type Pair struct {
	Rules     [2]string `json:"rules"`
	Functions int       `json:"functions"`
	Saving    float64   `json:"saving"`
}

// A Findings is the outcome of an ablation.
type Findings struct {
	Changed int     `json:"changed"` // functions
	Saving  float64 `json:"saving"`
	Rules   []Worth `json:"rules"` // the most missed first
	Pairs   []Pair  `json:"pairs"`
}

// An Ablation optimizes each changed function again without each rule that its new form rests on.
type Ablation struct {
	findings Findings
	worths   map[string]*Worth
	pairs    map[[2]string]*Pair
}

// NewAblation starts one with a row for each of the named rules and steps.
func NewAblation(catalog []Entry) *Ablation {
	a := &Ablation{worths: map[string]*Worth{}, pairs: map[[2]string]*Pair{}}
	for _, entry := range catalog {
		a.worths[entry.Name] = &Worth{Rule: entry.Name}
	}
	return a
}

// An experiment is a module, run with some rules left out.
type experiment struct {
	module   *ir.Module
	settings pipeline.Settings
}

// A form is what a function came out as.
type form struct {
	saving float64
	rules  []string // that it rests on, sorted
}

// without optimizes some functions, which are sorted, and returns the forms of those that changed.
func (e experiment) without(ctx context.Context, functions []string, disabled ...string) (map[string]form, error) {
	e.settings.Config.Disabled, e.settings.Sets = slices.Concat(e.settings.Config.Disabled, disabled), nil
	job, err := pipeline.NewJob(e.module, e.settings)
	if err != nil {
		return nil, err
	}
	job.Selects = func(d *ir.Definition) bool {
		_, found := slices.BinarySearch(functions, d.Name)
		return found
	}
	return formsBy(ctx, job)
}

func formsBy(ctx context.Context, job *pipeline.Job) (map[string]form, error) {
	outcomes, err := job.Run(ctx)
	forms := map[string]form{}
	for _, outcome := range outcomes {
		var names []string
		for _, change := range outcome.Changes {
			names = append(names, change.Rules...)
		}
		slices.Sort(names)
		if len(outcome.Changes) > 0 {
			forms[outcome.Name] = form{outcome.Before - outcome.After, slices.Compact(names)}
		}
	}
	return forms, err
}

// Add runs the experiments on one module.
func (a *Ablation) Add(ctx context.Context, module *ir.Module, settings pipeline.Settings) error {
	e := experiment{module, settings}
	job, err := pipeline.NewJob(module, settings)
	if err != nil {
		return err
	}
	var lock sync.Mutex
	job.NewEngine = func() pipeline.Engine { return newCounter(a.worths, &lock) }
	best, err := formsBy(ctx, job)
	if err != nil {
		return err
	}
	users := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(best)) {
		a.findings.Changed++
		a.findings.Saving += best[name].saving
		for _, rule := range best[name].rules {
			users[rule] = append(users[rule], name)
		}
	}
	losses := map[[2]string]float64{} // by rule and function
	for _, rule := range slices.Sorted(maps.Keys(users)) {
		forms, err := e.without(ctx, users[rule], rule)
		if err != nil {
			return err
		}
		for _, name := range users[rule] {
			losses[[2]string{rule, name}] = a.worths[rule].add(best[name], forms[name])
		}
	}
	return a.addPairs(ctx, e, best, losses)
}

// add compares a function's best form with what it came out as without the rule, and returns the loss.
func (w *Worth) add(best, without form) float64 {
	loss := max(best.saving-without.saving, 0)
	w.Lost += loss
	if loss > 0 {
		w.Hurt++
	}
	w.Wins++
	for _, rule := range without.rules {
		if !slices.Contains(best.rules, rule) && !slices.Contains(w.CoveredBy, rule) {
			w.CoveredBy = append(w.CoveredBy, rule)
		}
	}
	return loss
}

func (a *Ablation) addPairs(
	ctx context.Context, e experiment, best map[string]form, losses map[[2]string]float64,
) error {
	candidates := map[[2]string][]string{}
	for _, name := range slices.Sorted(maps.Keys(best)) {
		for i, first := range best[name].rules {
			for _, second := range best[name].rules[i+1:] {
				if loss := losses[[2]string{first, name}]; loss > 0 && loss == losses[[2]string{second, name}] {
					candidates[[2]string{first, second}] = append(candidates[[2]string{first, second}], name)
				}
			}
		}
	}
	for both, functions := range candidates { // in any order, since each pair has its own sum
		forms, err := e.without(ctx, functions, both[:]...)
		if err != nil {
			return err
		}
		for _, name := range functions {
			if loss := best[name].saving - forms[name].saving; loss == losses[[2]string{both[0], name}] {
				pair := cmp.Or(a.pairs[both], &Pair{Rules: both})
				pair.Functions, pair.Saving, a.pairs[both] = pair.Functions+1, pair.Saving+loss, pair
			}
		}
	}
	return nil
}

// Findings returns what the modules so far have shown.
func (a *Ablation) Findings() Findings {
	f := a.findings
	f.Pairs = []Pair{}
	for _, w := range a.worths {
		row := *w
		row.CoveredBy = slices.Sorted(slices.Values(w.CoveredBy))
		if row.Hurt > 0 {
			row.CoveredBy = nil
		}
		f.Rules = append(f.Rules, row)
	}
	for _, pair := range a.pairs {
		f.Pairs = append(f.Pairs, *pair)
	}
	slices.SortFunc(f.Rules, func(a, b Worth) int {
		return cmp.Or(b.Hurt-a.Hurt, b.Wins-a.Wins, b.Matches-a.Matches, cmp.Compare(a.Rule, b.Rule))
	})
	slices.SortFunc(f.Pairs, func(a, b Pair) int {
		return cmp.Or(b.Functions-a.Functions, slices.Compare(a.Rules[:], b.Rules[:]))
	})
	return f
}
