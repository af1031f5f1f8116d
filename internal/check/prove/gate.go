package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat/rules"
)

// A Gate lets a rule apply only where it is proved, and keeps a list of where it was not. It serves
// one run of the optimizer, whose goroutines may share it. What it learns stays with its prover.
type Gate struct {
	prover *Prover
	ctx    context.Context
	assume bool

	lock    sync.Mutex
	refused map[*rules.Rule]map[refusal]bool
}

type refusal struct {
	types string
	ruling
}

// NewGate returns a gate whose proofs end with a context. If it assumes, it refuses only what it
// has refuted.
func (p *Prover) NewGate(ctx context.Context, assume bool) *Gate {
	return &Gate{prover: p, ctx: ctx, assume: assume, refused: map[*rules.Rule]map[refusal]bool{}}
}

// Admit returns an error for each rule that a quick check shows to be wrong, or that could never be
// proved. Zero threads means one for each processor.
func (g *Gate) Admit(all []*rules.Rule, threads int) error {
	all = rules.WithoutSteps(all)
	refusals := make([]error, len(all))
	var group errgroup.Group
	group.SetLimit(cmp.Or(threads, runtime.GOMAXPROCS(0)))
	for i, rule := range all {
		group.Go(func() error {
			refusals[i] = g.prover.admit(g.ctx, rule)
			return g.ctx.Err()
		})
	}
	return cmp.Or(group.Wait(), errors.Join(refusals...))
}

// Refusal implements [rules.Gate].
func (g *Gate) Refusal(m *rules.Match) string {
	found := g.prover.rule(g.ctx, m)
	if found.Standing == proved || found.Standing == unproved && g.assume {
		return ""
	}
	g.lock.Lock()
	defer g.lock.Unlock()
	if g.refused[m.Rule] == nil {
		g.refused[m.Rule] = map[refusal]bool{}
	}
	g.refused[m.Rule][found] = true
	return found.Why
}

// Notices has a line for each rule that was refused somewhere, which says where and why.
func (g *Gate) Notices() []string {
	g.lock.Lock()
	defer g.lock.Unlock()
	var notices []string
	for _, rule := range sortedBy(slices.Collect(maps.Keys(g.refused)), func(r *rules.Rule) string { return r.Name }) {
		notices = append(notices, fmt.Sprintf("rule %s was skipped %s", rule.Name, summary(g.refused[rule])))
	}
	return notices
}

// summary gives each reason once, with its types. One counterexample stands for all.
func summary(refusals map[refusal]bool) string {
	sorted := slices.SortedFunc(maps.Keys(refusals), func(a, b refusal) int {
		return cmp.Or(cmp.Compare(len(a.types), len(b.types)), cmp.Compare(a.types, b.types), cmp.Compare(a.Why, b.Why))
	})
	var reasons []string
	types, counterexample := map[string][]string{}, ""
	for _, r := range sorted {
		if r.Standing == wrong {
			counterexample = cmp.Or(counterexample, r.Why)
			r.Why = counterexample
		}
		if types[r.Why] == nil {
			reasons = append(reasons, r.Why)
		}
		types[r.Why] = slices.Compact(append(types[r.Why], r.types))
	}
	var parts []string
	for _, reason := range reasons {
		parts = append(parts, "at "+strings.Join(types[reason], ", ")+": "+reason)
	}
	if len(reasons) > 1 || counterexample == "" {
		parts = append(parts, "-assume-rules applies it unproved")
	}
	return strings.Join(parts, "; ")
}
