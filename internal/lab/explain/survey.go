package explain

import (
	"context"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A Survey explains one module for several targets, and prices what each chose on all the others.
type Survey struct {
	module   *ir.Module
	function string
	runs     []surveyRun
}

type surveyRun struct {
	job       *pipeline.Job
	functions []Function
	outcomes  []pipeline.Outcome
	output    *ir.Module
}

// A Spread is one function on each target of a survey.
type Spread struct {
	Name    string
	Choices []Choice // by target
}

// A Choice is what one target made of a function.
type Choice struct {
	Explained *Function // nil if the function is unchanged
	// Form indexes Prices. It is 0 for the input, and the same for targets that chose the same code.
	Form int
	// Prices are this target's for all the pure code of the input, and of each form that some target chose.
	Prices []Price
}

// NewSurvey starts a survey of one function or, with no name, of all.
func NewSurvey(module *ir.Module, function string) *Survey {
	return &Survey{module: module, function: function}
}

// Add takes the module through the optimizer for one more target. The notice is the job's.
func (s *Survey) Add(ctx context.Context, settings pipeline.Settings) (notice string, err error) {
	var run surveyRun
	run.job, err = newJob(s.module, settings, s.function)
	if err != nil {
		return "", err
	}
	trace, err := Run(ctx, run.job, true)
	if err != nil {
		return "", err
	}
	run.functions, run.outcomes = changedFunctions(s.module, trace), trace.Outcomes
	run.output, err = pipeline.Reparse(s.module, trace.Outcomes)
	s.runs = append(s.runs, run)
	return run.job.Models.Notice, err
}

// Spreads returns the functions in the order of the module.
func (s *Survey) Spreads() ([]Spread, error) {
	var spreads []Spread
	var scale pipeline.Scale
	explained := make([]int, len(s.runs)) // how many of each run's functions have been passed
	for i, definition := range s.module.Definitions {
		if s.function != "" && definition.Name != s.function {
			continue
		}
		spread := Spread{definition.Name, make([]Choice, len(s.runs))}
		forms, texts := []*ir.Module{s.module}, []string{""}
		for target, run := range s.runs {
			if run.outcomes[i].Text == nil {
				continue
			}
			f := &run.functions[explained[target]]
			explained[target]++
			if !slices.Contains(texts, f.After) {
				forms, texts = append(forms, run.output), append(texts, f.After)
			}
			spread.Choices[target] = Choice{Explained: f, Form: slices.Index(texts, f.After)}
		}
		for _, form := range forms {
			if err := s.addPrices(&spread, form, i, &scale); err != nil {
				return nil, err
			}
		}
		spreads = append(spreads, spread)
	}
	return spreads, nil
}

func (s *Survey) addPrices(spread *Spread, form *ir.Module, index int, scale *pipeline.Scale) error {
	var f ir.Function
	if err := form.ParseFunction(index, &f); err != nil {
		return err
	}
	for target, run := range s.runs {
		total, charges, _, err := scale.Price(&f, run.job.Models.For(f.Attributes))
		if err != nil {
			return err
		}
		price := Price{Total: total}
		for _, c := range charges {
			charged := Instruction{Name: c.Instruction, Price: c.Price, Weight: c.Weight}
			price.Instructions = append(price.Instructions, charged)
		}
		spread.Choices[target].Prices = append(spread.Choices[target].Prices, price)
	}
	return nil
}
