// Package compare measures what the greedy combiner, extraction and LLVM itself make of the same
// functions, and finds by experiment why greedy loses where it does.
//
// Every form of a function is priced by the same model, and compiled by llc with the same flags.
package compare

import (
	"cmp"
	"context"
	"fmt"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A Comparison gathers a [Result], one module at a time.
type Comparison struct {
	Result Result

	withLLVM bool
}

// New starts a comparison. If withLLVM is set it uses opt and llc, or notes that they are missing.
func New(settings greedy.Settings, withLLVM bool) *Comparison {
	c := &Comparison{Result: Result{
		Greedy: settings.WithDefaults(), Forms: []Form{Input, Greedy, Extraction},
		Total: Total{Measures: map[Form]Measure{}}, Targets: []Total{}, Functions: []Function{},
	}}
	if !withLLVM {
		return c
	}
	if _, err := findLLVM(context.Background(), 0); err != nil {
		c.Result.note(fmt.Sprintf("comparing without LLVM: %v", err))
		return c
	}
	c.withLLVM, c.Result.Forms = true, append(c.Result.Forms, InstCombine, O2)
	return c
}

// A subject is one module on one target.
type subject struct {
	job       *pipeline.Job
	functions []Function // by definition
	texts     map[Form][]byte
}

// Add compares the forms of each function in a module, for the machine in the settings.
func (c *Comparison) Add(ctx context.Context, file diag.File, settings pipeline.Settings) error {
	module, err := ir.Parse(file)
	if err != nil {
		return err
	}
	job, err := pipeline.NewJob(module, settings)
	if err != nil {
		return err
	}
	s := &subject{job: job, texts: map[Form][]byte{Input: file.Text}}
	if err := s.measureInput(ctx, settings.Machine.Title(module)); err != nil {
		return err
	}
	if err := s.runEngines(ctx, c.Result.Greedy); err != nil {
		return err
	}
	if err := s.findCauses(ctx, c.Result.Greedy); err != nil {
		return err
	}
	if c.withLLVM {
		tools, _ := findLLVM(ctx, settings.Config.LLVMVersion) // New has found some release
		notice, err := tools.measure(ctx, s, settings.Machine)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		c.Result.note(notice)
	}
	c.Result.note(job.Models.Notice)
	for _, f := range s.functions {
		c.Result.add(f)
	}
	return nil
}

func (s *subject) measureInput(ctx context.Context, target string) error {
	module := s.job.Module
	scale := scale{job: s.job}
	for i, definition := range module.Definitions {
		m, err := scale.measure(module, i, definition.Attributes)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		s.functions = append(s.functions, Function{
			File: module.File.Name, Target: target, Name: definition.Name, Measures: map[Form]Measure{Input: m},
		})
	}
	return nil
}

func (s *subject) runEngines(ctx context.Context, settings greedy.Settings) error {
	combined, loops, err := greedy.Run(ctx, *s.job, settings)
	if err != nil {
		return err
	}
	for i := range s.functions {
		if loop, ok := loops[s.functions[i].Name]; ok {
			s.functions[i].Loop = &loop
		}
	}
	extracted, err := s.job.Run(ctx)
	if err != nil {
		return err
	}
	return cmp.Or(s.record(Greedy, combined), s.record(Extraction, extracted))
}

// record measures an engine's form.
func (s *subject) record(form Form, outcomes []pipeline.Outcome) error {
	s.texts[form] = pipeline.Print(s.job.Module, outcomes)
	module, err := s.parse(form)
	if err != nil {
		return err
	}
	scale := scale{job: s.job}
	for i, outcome := range outcomes {
		m := s.functions[i].Measures[Input]
		if outcome.Text != nil {
			s.keepCode(i, form, outcome.Text.Text)
			m, err = scale.measure(module, i, s.job.Module.Definitions[i].Attributes)
		}
		if err != nil {
			return err
		}
		s.functions[i].Measures[form] = m
	}
	return nil
}

func (s *subject) keepCode(index int, form Form, text []byte) {
	f, module := &s.functions[index], s.job.Module
	if f.Code == nil {
		span := module.Definitions[index].Span
		f.Code = map[Form]string{Input: string(module.File.Text[span.Start:span.End])}
	}
	f.Code[form] = string(text)
}

func (s *subject) parse(form Form) (*ir.Module, error) {
	return ir.Parse(diag.File{Name: fmt.Sprintf("%s after %s", s.job.Module.File.Name, form), Text: s.texts[form]})
}
