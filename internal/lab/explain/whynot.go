package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/lift"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A Reason is why the optimizer did not choose an expected form.
type Reason string

// The reasons.
const (
	Wrong      Reason = "wrong"       // it does not compute what the input does
	OtherShape Reason = "other shape" // it has other effects or control flow
	Unreached  Reason = "unreached"   // the rules saturated without it
	HeldBack   Reason = "held back"   // the rules met a limit before they reached it
	Unproved   Reason = "unproved"    // only a user's rule reaches it, at types where it is not proved
	Dearer     Reason = "dearer"      // it was reached, and costs more
	Tied       Reason = "tied"        // it was reached, and costs as much as the chosen form, if it is not that
	Passed     Reason = "passed over" // it was reached and costs less, but a limit kept it from being chosen
)

// An Answer is about one function that both modules define. Prices are of all its pure code.
type Answer struct {
	Name     string  `json:"name"`
	Reason   Reason  `json:"reason"`
	Limit    string  `json:"limit,omitempty"` // that was met
	Detail   string  `json:"detail,omitempty"`
	Input    float64 `json:"input"`
	Chosen   float64 `json:"chosen"`
	Expected float64 `json:"expected"`
}

// WhyNot compares what the optimizer makes of a module with the forms in another. Unless the settings
// have an effort, it chooses by the default one, and looks for the other forms with the greatest.
func WhyNot(
	ctx context.Context, module, other *ir.Module, settings pipeline.Settings, function string,
) ([]Answer, error) {
	job, err := newJob(module, settings, function)
	if err != nil {
		return nil, err
	}
	q := question{job: job, other: other, effort: cmp.Or(settings.Effort, effort.Max)}
	q.outcomes, err = job.Run(ctx)
	if err != nil {
		return nil, err
	}
	q.chosen, err = pipeline.Reparse(module, q.outcomes)
	if err != nil {
		return nil, err
	}
	expected := map[string]int{}
	for i, d := range other.Definitions {
		expected[d.Name] = i
	}
	var answers []Answer
	for i, outcome := range q.outcomes {
		j, isShared := expected[outcome.Name]
		if !isShared || function != "" && function != outcome.Name {
			continue
		}
		answer, err := q.answer(ctx, i, j)
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
	}
	if answers == nil {
		return nil, fmt.Errorf("%s defines no function to compare with", other.File.Name)
	}
	return answers, ctx.Err()
}

type question struct {
	job           *pipeline.Job
	outcomes      []pipeline.Outcome
	chosen, other *ir.Module
	effort        *effort.Effort // of the search for the expected form
	engine        pipeline.Saturation
	lifter        lift.Lifter
	scale         pipeline.Scale
}

func (q *question) answer(ctx context.Context, index, otherIndex int) (Answer, error) {
	var input, chosen, expected ir.Function
	definition := &q.job.Module.Definitions[index]
	price := func(module *ir.Module, index int, f *ir.Function, into *float64) error {
		err := module.ParseFunction(index, f)
		if err == nil {
			*into, _, _, err = q.scale.Price(f, q.job.Models.For(definition.Attributes))
		}
		return err
	}
	a := Answer{Name: definition.Name}
	err := cmp.Or(
		price(q.job.Module, index, &input, &a.Input), price(q.chosen, index, &chosen, &a.Chosen),
		price(q.other, otherIndex, &expected, &a.Expected),
	)
	if err != nil {
		return a, err
	}
	check, err := verify.Functions(ctx, &input, &expected, verify.Options{})
	if err != nil || check.Verdict == verify.Refuted {
		a.Reason, a.Detail = Wrong, check.String()
		return a, err
	}
	counterpart, difference := pairEffects(&input, &expected)
	if difference != "" {
		a.Reason, a.Detail = OtherShape, difference
		return a, nil
	}
	program, err := q.lifter.Lift(&input, q.job.Rules)
	if err != nil {
		return a, err
	}
	q.reach(ctx, &search{input: &input, expected: &expected, counterpart: counterpart}, program, &a)
	switch {
	case a.Reason != "":
	case a.Expected > a.Chosen:
		a.Reason = Dearer
	case a.Expected == a.Chosen:
		a.Reason = Tied
	default:
		a.Reason = Passed
		a.Limit = q.passedOver(ctx, &input, program, index, a.Input-a.Expected)
	}
	return a, nil
}

// reach gives an answer its reason, unless saturating the input reaches the expected function.
func (q *question) reach(ctx context.Context, s *search, program *code.Program, a *Answer) {
	refusals := map[string]bool{}
	q.engine.Saturator.OnMatch = func(m saturate.Match) {
		if m.Obstacle == saturate.Unproved {
			refusals[m.Rewrite.Name+": "+m.Refusal] = true
		}
	}
	set := q.job.Rules
	limit := q.engine.Saturate(ctx, q.task(program, set), q.effort)
	a.Detail = s.missing(q.engine.Graph, set)
	if a.Detail == "" {
		return
	}
	a.Reason, a.Limit = HeldBack, string(limit)
	if limit == saturate.NoLimit {
		a.Limit = unseenMatch(q.engine.Graph, set)
	}
	if a.Limit == "" {
		a.Reason = Unreached
	}
	if len(refusals) == 0 {
		return
	}
	q.engine.Saturate(ctx, q.task(program, set.Gated(nil)), q.effort)
	if s.missing(q.engine.Graph, set) == "" {
		a.Reason, a.Limit, a.Detail = Unproved, "", strings.Join(slices.Sorted(maps.Keys(refusals)), "\n")
	}
}

func (q *question) task(program *code.Program, set *saturate.Set) *pipeline.Task {
	model := q.job.Models.For(program.Function.Attributes)
	return &pipeline.Task{Program: program, Rules: set, Model: model, Effort: q.effort, Selector: new(cost.Selector)}
}

// unseenMatch names a match that saturation does not look for, if there is one that would add to a
// graph. Its patterns pass through only some of the one-way replacements. It may change the graph.
func unseenMatch(g *code.Graph, set *saturate.Set) string {
	builder := saturate.Builder{Graph: g, Set: set}
	for _, n := range slices.Collect(g.AllNodes()) {
		for _, r := range set.Rewrites {
			if g.Label(n).Op == r.From.Op && g.ConstantOf(g.ClassOf(n)) == 0 && addsThroughRefinement(&builder, r, n) {
				return r.Name + " could match only by looking through a one-way replacement"
			}
		}
	}
	return ""
}

func addsThroughRefinement(b *saturate.Builder, r *saturate.Rewrite, root egraph.NodeID) bool {
	var f code.Finder
	g, size, width := b.Graph, len(r.Shape.Nodes), len(r.Shape.Variables)
	for i := range f.Find(g, r.Shape, root) {
		isRefined := slices.Max(f.Refinements[i*size:][:size]) != 0
		if !isRefined || b.Plan(r, f.Nodes[i*size:][:size], f.Variables[i*width:][:width]) != saturate.NoObstacle {
			continue
		}
		if !g.Refines(code.Weakening, g.ClassOf(root), b.Build()) {
			return true
		}
	}
	return false
}

// passedOver names what kept the optimizer from a saving that the rules can reach.
func (q *question) passedOver(ctx context.Context, f *ir.Function, p *code.Program, index int, saving float64) string {
	switch outcome := q.outcomes[index]; {
	case f.Attributes.OptNone || !f.Editable():
		return "the function is optnone, or cannot be edited"
	case q.job.Models.Witnesses() != nil:
		return "on an unknown target, a change must suit every known one"
	case q.job.Effort != q.effort && pipeline.Saving(ctx, &q.engine, q.task(p, q.job.Rules)) >= saving:
		return "the default effort; -effort max saves as much"
	case outcome.Limit != saturate.NoLimit:
		return string(outcome.Limit)
	default:
		return "the search for the cheapest form"
	}
}
