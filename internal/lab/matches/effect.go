package matches

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/internal/lab/llc"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
)

// Together is the rule of the effect that several have at once. No rule can have this name.
const Together = "all"

// An Effect compares the optimizer's output with a rule and without it, on one target.
type Effect struct {
	Rule      string  `json:"rule"`
	Target    string  `json:"target"`
	Functions int     `json:"functions"` // that come out differently
	Saving    float64 `json:"saving"`    // by the cost model
	// These are by llc, over the functions that it counted.
	Counted      int `json:"counted"`
	Instructions int `json:"instructions"` // how many more there are with the rule
	Shorter      int `json:"shorter"`
	Longer       int `json:"longer"`
}

// A trial is a module, and what all the rules made of it.
type trial struct {
	module   *ir.Module
	settings pipeline.Settings
	target   string
	outcomes []pipeline.Outcome
}

func (c *Census) addEffects(ctx context.Context, t trial, sites []Site) error {
	applied := map[string]map[string]bool{Together: {}} // by rule and function
	for _, site := range sites {
		if site.Outcome.rank() > NotChosen.rank() {
			continue
		}
		if applied[site.Rule] == nil {
			applied[site.Rule] = map[string]bool{}
		}
		applied[site.Rule][site.Function], applied[Together][site.Function] = true, true
	}
	for _, rule := range c.watched {
		if err := c.addEffect(ctx, t, rule, []string{rule}, applied[rule]); err != nil {
			return err
		}
	}
	if len(c.watched) > 1 {
		return c.addEffect(ctx, t, Together, c.watched, applied[Together])
	}
	return nil
}

// addEffect optimizes some functions again without some rules.
func (c *Census) addEffect(
	ctx context.Context, t trial, name string, without []string, functions map[string]bool,
) error {
	effect := c.effectOf(name, t.target)
	if len(functions) == 0 {
		return nil
	}
	job, err := c.newJob(t.module, t.settings, name, without)
	if err != nil {
		return err
	}
	job.Selects = func(d *ir.Definition) bool { return functions[d.Name] }
	others, err := job.Run(ctx)
	if err != nil {
		return err
	}
	var differing []int
	for i, other := range others {
		if own := t.outcomes[i]; functions[own.Name] && !bytes.Equal(textOf(own), textOf(other)) {
			differing = append(differing, i)
			effect.Saving += own.Before - own.After - (other.Before - other.After)
		}
	}
	effect.Functions += len(differing)
	if len(differing) == 0 || !c.options.LLC {
		return nil
	}
	return c.count(ctx, t, others, differing, effect)
}

func textOf(outcome pipeline.Outcome) []byte {
	if outcome.Text == nil {
		return nil
	}
	return outcome.Text.Text
}

func (c *Census) effectOf(rule, target string) *Effect {
	effects := &c.result.Effects
	at := slices.IndexFunc(*effects, func(e Effect) bool { return e.Rule == rule && e.Target == target })
	if at < 0 {
		at = len(*effects)
		*effects = append(*effects, Effect{Rule: rule, Target: target})
	}
	return &(*effects)[at]
}

func (c *Census) count(ctx context.Context, t trial, others []pipeline.Outcome, differing []int, effect *Effect) error {
	m := t.settings.Machine
	flags, err := llc.Flags(m)
	if err != nil {
		return err
	}
	compiler, err := machine.New(flags...)
	if err != nil {
		c.note(fmt.Sprintf("measuring without llc: %v", err))
		return nil
	}
	if !m.IsReal(t.module, compiler.Flag("-mtriple")) {
		c.note(llc.NoMachine)
		return nil
	}
	with, err := compile(ctx, compiler, t.module, t.outcomes, differing)
	if err != nil {
		return err
	}
	without, err := compile(ctx, compiler, t.module, others, differing)
	for _, i := range differing {
		after, isCounted := machine.CountOf(with, others[i].Name)
		before, wasCounted := machine.CountOf(without, others[i].Name)
		if isCounted && wasCounted {
			effect.addCounts(before, after)
		}
	}
	return err
}

func (e *Effect) addCounts(before, after int) {
	e.Counted++
	e.Instructions += after - before
	switch {
	case after < before:
		e.Shorter++
	case after > before:
		e.Longer++
	}
}

// compile counts the instructions in some of the functions that a job left.
func compile(
	ctx context.Context, compiler machine.Compiler, module *ir.Module, outcomes []pipeline.Outcome, chosen []int,
) (map[string]int, error) {
	output, err := pipeline.Reparse(module, outcomes)
	if err != nil {
		return nil, err
	}
	counts, err := llc.Count(ctx, compiler, output, chosen)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", module.File.Name, err)
	}
	return counts, nil
}
