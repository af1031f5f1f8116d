package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// An item is an instruction of the model, at one of its prices.
type item struct {
	name  string
	price float64
}

func (i item) String() string { return fmt.Sprintf("%s=%g", i.name, i.price) }

// A rewrite is what the optimizer did to one function.
type rewrite struct {
	function string
	items    map[item]float64 // how many more of each there are, in whatever block
	llc      float64          // how many more instructions llc emits
}

// predicted is the change in length if each item costs what a function says.
func (r rewrite) predicted(price func(item) float64) (change float64) {
	for i, count := range r.items {
		change += count * price(i)
	}
	return math.Round(change)
}

func listPrice(i item) float64 { return i.price }

func (r rewrite) gap() float64 { return math.Abs(r.predicted(listPrice) - r.llc) }

// agrees reports whether prices tell rightly if the function gets shorter, stays or gets longer.
func (r rewrite) agrees(price func(item) float64) bool {
	return cmp.Compare(r.predicted(price), 0) == cmp.Compare(r.llc, 0)
}

// A ledger is the optimizer's engine, noting what each accepted change is charged.
type ledger struct {
	*pipeline.Saturation
	items map[string]map[item]float64 // by function
}

func (l *ledger) Propose(ctx context.Context, task *pipeline.Task, decide func(pipeline.Proposal) bool) saturate.Limit {
	return l.Saturation.Propose(ctx, task, func(proposal pipeline.Proposal) bool {
		accepted := decide(proposal)
		if accepted {
			l.enter(task, proposal)
		}
		return accepted
	})
}

func (l *ledger) enter(task *pipeline.Task, proposal pipeline.Proposal) {
	name := task.Program.Function.Definition.Name
	if l.items[name] == nil {
		l.items[name] = map[item]float64{}
	}
	for program, sign := range map[*code.Program]float64{proposal.Before: -1, proposal.After: 1} {
		_, charges := task.Selector.Charges(task.Model, program)
		for _, c := range charges {
			l.items[name][item{c.Instruction, c.Price}] += sign
		}
	}
}

// checkRewrites optimizes a module, and compiles it before and after.
func (s *subject) checkRewrites(ctx context.Context, file diag.File) ([]rewrite, error) {
	module, err := ir.Parse(file)
	if err != nil {
		return nil, err
	}
	book := &ledger{new(pipeline.Saturation), map[string]map[item]float64{}}
	optimized, err := s.optimize(ctx, module, book)
	if err != nil || len(book.items) == 0 {
		return nil, err
	}
	before, err := s.compiler.Count(ctx, file.Text)
	if err != nil {
		return nil, err
	}
	after, err := s.compiler.Count(ctx, optimized)
	var rewrites []rewrite
	for _, d := range module.Definitions {
		if _, emitted := before[d.Name]; emitted && book.items[d.Name] != nil {
			rewrites = append(rewrites, rewrite{d.Name, book.items[d.Name], float64(after[d.Name] - before[d.Name])})
		}
	}
	return rewrites, err
}

func (s *subject) optimize(ctx context.Context, module *ir.Module, engine pipeline.Engine) ([]byte, error) {
	job, err := pipeline.NewJob(module, pipeline.Settings{Machine: s.machine, Threads: 1})
	if err != nil {
		return nil, err
	}
	job.NewEngine = func() pipeline.Engine { return engine }
	outcomes, err := job.Run(ctx)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = module.Print(&text, pipeline.Texts(outcomes))
	return text.Bytes(), err
}

// checkGenerated is checkRewrites on generated functions that have been through opt -O2, as the
// optimizer's input has.
func (s *subject) checkGenerated(ctx context.Context, seed uint64, count, size int) ([]rewrite, error) {
	text, err := s.opt.Run(ctx, generate(seed, count, size), append([]string{"-O2", "-S"}, s.compiler.Flags...)...)
	if err != nil {
		return nil, err
	}
	return s.checkRewrites(ctx, diag.File{Name: "generated", Text: text})
}

// accuracy is the share of rewrites whose direction prices tell rightly.
func accuracy(rewrites []rewrite, price func(item) float64) float64 {
	right := 0
	for _, r := range rewrites {
		if r.agrees(price) {
			right++
		}
	}
	return float64(right) / float64(max(len(rewrites), 1))
}
