package explain

import (
	"context"
	"fmt"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/internal/opt/lift"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A Reason is why the optimizer did not choose an expected form.
type Reason string

// The reasons.
const (
	Wrong      Reason = "wrong"       // it does not compute what the input does
	OtherShape Reason = "other shape" // it has other effects or control flow
	Unreached  Reason = "unreached"   // no rule leads to it
	HeldBack   Reason = "held back"   // a budget stopped the rules before they reached it
	Dearer     Reason = "dearer"      // it was reached, and costs more
	Tied       Reason = "tied"        // it was reached, and costs as much as the chosen form, if it is not that
	Passed     Reason = "passed over" // it was reached and costs less, beyond the search's bounds
)

// An Answer is about one function that both modules define. Prices are of all its pure code.
type Answer struct {
	Name     string  `json:"name"`
	Reason   Reason  `json:"reason"`
	Detail   string  `json:"detail,omitempty"`
	Input    float64 `json:"input"`
	Chosen   float64 `json:"chosen"`
	Expected float64 `json:"expected"`
}

// WhyNot compares what the optimizer makes of a module with the forms in another.
func WhyNot(ctx context.Context, module, other *ir.Module, settings pipeline.Settings, function string) ([]Answer, error) {
	job, err := newJob(module, settings, function)
	if err != nil {
		return nil, err
	}
	outcomes, err := job.Run(ctx)
	if err != nil {
		return nil, err
	}
	q := question{job: job, other: other, engine: new(pipeline.Saturation)}
	q.chosen, err = ir.Parse(diag.File{Name: "<output>", Text: pipeline.Print(module, outcomes)})
	expected := map[string]int{}
	for i, d := range other.Definitions {
		expected[d.Name] = i
	}
	var answers []Answer
	for i := 0; i < len(outcomes) && err == nil; i++ {
		if j, ok := expected[outcomes[i].Name]; ok && (function == "" || function == outcomes[i].Name) {
			var answer Answer
			answer, err = q.answer(ctx, i, j)
			answers = append(answers, answer)
		}
	}
	if err == nil && answers == nil {
		err = fmt.Errorf("%s defines no function to compare with", other.File.Name)
	}
	return answers, err
}

type question struct {
	job           *pipeline.Job
	chosen, other *ir.Module
	engine        *pipeline.Saturation
	lifter        lift.Lifter
	scale         pipeline.Scale
}

func (q *question) answer(ctx context.Context, index, otherIndex int) (a Answer, err error) {
	var input, chosen, expected ir.Function
	model := q.job.Models.For(q.job.Module.Definitions[index].Attributes)
	for _, form := range []struct {
		module *ir.Module
		index  int
		f      *ir.Function
		price  *float64
	}{{q.job.Module, index, &input, &a.Input}, {q.chosen, index, &chosen, &a.Chosen}, {q.other, otherIndex, &expected, &a.Expected}} {
		if err := form.module.ParseFunction(form.index, form.f); err != nil {
			return a, err
		}
		if *form.price, _, _, err = q.scale.Price(form.f, model); err != nil {
			return a, err
		}
	}
	a.Name = input.Definition.Name
	if a.Reason, a.Detail, err = q.reach(ctx, &input, &expected); err != nil {
		return a, err
	}
	check, err := verify.Functions(ctx, &input, &expected, verify.Options{})
	switch {
	case check.Verdict == verify.Refuted:
		a.Reason, a.Detail = Wrong, check.String()
	case a.Reason != "":
	case a.Expected > a.Chosen:
		a.Reason = Dearer
	case a.Expected == a.Chosen:
		a.Reason = Tied
	default:
		a.Reason = Passed
	}
	return a, err
}
