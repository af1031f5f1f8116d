// Package loops finds sets of rules that undo each other when they are applied destructively.
//
// It writes small functions from the rules' own patterns and runs the greedy combiner on them, with
// each rule taken as a fold from left to right. A loop is reported only once the combiner has looped
// on its function with no other rules. The search is not exhaustive: to find none proves nothing.
package loops

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

// Target is the machine that the search prices steps for: every instruction costs the same.
const Target = targets.Generic

// A Search looks for loops among the built-in rules and some added ones.
type Search struct {
	// Folds are what [Search.From] may be called with.
	Folds []*saturate.Rewrite

	job    *pipeline.Job
	writer writer
	added  map[string]bool
	seen   map[string]bool
	found  []Loop
}

// NewSearch prepares a search among the rules that a configuration leaves in force.
func NewSearch(added []*rules.Rule, config saturate.Config) (*Search, error) {
	settings := pipeline.Settings{Machine: pipeline.Machine{Name: Target}, Added: added, Config: config, Threads: 1}
	job, err := pipeline.NewJob(&ir.Module{}, settings)
	if err != nil {
		return nil, err
	}
	s := &Search{job: job, added: map[string]bool{}, seen: map[string]bool{}}
	for _, r := range job.Rules.Rewrites {
		if !r.Reversed() {
			s.Folds, s.added[r.Name] = append(s.Folds, r), !r.Builtin
		}
	}
	s.writer = newWriter(s.Folds)
	return s, nil
}

// Loops returns what has been found: those of added rules first, then those with fewer drivers.
// Loops with the same drivers are together, the smallest first.
func (s *Search) Loops() []Loop {
	var added, builtin []Loop
	for _, loop := range slices.SortedStableFunc(slices.Values(s.found), func(a, b Loop) int {
		first, second := a.Drivers(), b.Drivers()
		return cmp.Or(
			prominence(first)-prominence(second), slices.Compare(first, second),
			len(a.Rules)-len(b.Rules), len(a.Term)-len(b.Term),
		)
	}) {
		if loop.Added {
			added = append(added, loop)
		} else {
			builtin = append(builtin, loop)
		}
	}
	return append(added, builtin...)
}

// prominence puts last a rule that only undoes itself, which surprises no one.
func prominence(drivers []string) int {
	if len(drivers) == 1 {
		return math.MaxInt32
	}
	return len(drivers)
}

// From looks for the loops that a fold takes part in.
func (s *Search) From(ctx context.Context, fold *saturate.Rewrite) error {
	for _, function := range s.writer.instances(fold) {
		for _, others := range s.partners(fold) {
			loop, err := s.loopOf(ctx, fold.Name, function, others)
			if err != nil {
				return err
			}
			if loop != nil && s.keep(loop) {
				if err := s.vary(ctx, fold, loop); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// partners returns the sets of rules to run a fold with. A built-in one gets all the other folds. Among so
// many, one often takes the code elsewhere before a loop begins. So an added fold is also run alone, with
// the other added ones, and with each single rule, in either direction, that could match what it builds.
func (s *Search) partners(fold *saturate.Rewrite) [][]string {
	var all, added []string
	var singles [][]string
	builds := map[ir.Op]bool{}
	for t := range fold.To.All() {
		builds[t.Op] = builds[t.Op] || t.Kind == pattern.Operation && !t.IsConstant()
	}
	for _, r := range s.job.Rules.Rewrites {
		if r.Rule == fold.Rule {
			continue
		}
		if builds[r.From.Op] && !fold.Builtin {
			singles = append(singles, []string{greedy.NameOf(r)})
		}
		if !r.Reversed() {
			all = append(all, r.Name)
		}
		if !r.Reversed() && !r.Builtin {
			added = append(added, r.Name)
		}
	}
	if fold.Builtin {
		return [][]string{all}
	}
	return slices.Concat([][]string{nil}, singles, [][]string{added, all})
}

// vary tries a loop again with each other rule that could carry its signs.
func (s *Search) vary(ctx context.Context, fold *saturate.Rewrite, loop *Loop) error {
	for _, carrier := range s.writer.carriers {
		function, needs := s.writer.through(fold, carrier)
		if function == nil {
			continue
		}
		order := slices.Concat(loop.Drivers(), needs)
		variant, err := s.confirmed(ctx, function, greedy.Settings{Accept: loop.Accept, Order: order})
		if err != nil {
			return err
		}
		isVariant := variant != nil && slices.Equal(variant.Drivers(), loop.Drivers())
		if isVariant && slices.Contains(variant.Carriers(), carrier.Name) {
			s.keep(variant)
		}
	}
	return nil
}

// keep records a loop, and reports whether its rules are a new set.
func (s *Search) keep(loop *Loop) bool {
	key := strings.Join(loop.Drivers(), " ") + "/" + strings.Join(loop.Carriers(), " ")
	if s.seen[key] {
		return false
	}
	s.seen[key], s.found = true, append(s.found, *loop)
	return true
}

// maxDetours is how many loops among other rules are set aside to reach one with the rule in question.
const maxDetours = 4

// loopOf returns a loop that a rule drives on a function, of neutral steps if it can, or nil.
func (s *Search) loopOf(ctx context.Context, rule string, function *node, others []string) (*Loop, error) {
	for _, accept := range []greedy.Accept{greedy.Neutral, greedy.Uphill} {
		order := append([]string{rule}, others...)
		for range maxDetours {
			loop, err := s.confirmed(ctx, function, greedy.Settings{Accept: accept, Order: order})
			if err != nil {
				return nil, err
			}
			if loop == nil {
				break
			}
			drivers := loop.Drivers()
			if slices.Contains(drivers, rule) {
				return loop, nil
			}
			order = slices.DeleteFunc(order, func(name string) bool { return name == drivers[0] })
		}
	}
	return nil, nil //nolint:nilnil // no loop is no error
}

// confirmed returns the loop that the combiner falls into on a function, if it also does so with
// only that loop's own rules and the first of the order.
func (s *Search) confirmed(ctx context.Context, function *node, settings greedy.Settings) (*Loop, error) {
	first, err := s.run(ctx, function, settings)
	if first == nil {
		return nil, err
	}
	used := slices.Concat(settings.Order[:1], first.Drivers(), first.Carriers())
	settings.Order = nil
	for _, name := range first.Rules {
		if slices.Contains(used, name) && !slices.Contains(settings.Order, name) {
			settings.Order = append(settings.Order, name)
		}
	}
	return s.run(ctx, function, settings)
}

func (s *Search) run(ctx context.Context, function *node, settings greedy.Settings) (loop *Loop, err error) {
	job, text := *s.job, function.module()
	job.Module, err = ir.Parse(diag.File{Name: "<loop>", Text: []byte(text)})
	if err != nil {
		return nil, err
	}
	_, loops, err := greedy.Run(ctx, job, settings)
	if found, ok := loops[functionName]; ok && err == nil {
		loop = &Loop{
			Loop: found, Rules: settings.Order, Accept: settings.Accept, Term: function.String(), Function: text,
		}
		loop.Added = slices.ContainsFunc(loop.Rules, func(name string) bool {
			return s.added[strings.TrimSuffix(name, greedy.Reversed)]
		})
	}
	return loop, err
}
