// Package explain says why the optimizer changed a function as it did, or why it did not choose a
// form that a user expected. It watches the real pipeline, and its results are plain data.
package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A Function is one that the optimizer changed.
type Function struct {
	Name    string   `json:"name"`
	Before  string   `json:"before"`
	After   string   `json:"after"`
	Diff    string   `json:"diff"`
	Changes []Change `json:"changes"`
	Alive   string   `json:"alive,omitempty"`
}

// Prices returns what the regions that changed cost before, and after.
func (f *Function) Prices() (before, after float64) {
	for _, change := range f.Changes {
		before, after = before+change.Before.Total, after+change.After.Total
	}
	return before, after
}

// Rules returns the names of the rules and steps that the new form rests on, sorted.
func (f *Function) Rules() []string {
	names := []string{}
	for _, change := range f.Changes {
		for _, step := range change.Steps {
			names = append(names, step.Rule)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A Change is one region of a function that was replaced.
type Change struct {
	Steps  []Step `json:"steps"`
	Before Price  `json:"before"`
	After  Price  `json:"after"`
	// Growth is the part of the e-graph around the change, before any rule and after each iteration.
	Growth []Snapshot `json:"-"`
}

// A Step is a rule that the new form rests on. Each comes after those that it needs.
type Step struct {
	Rule     string `json:"rule"`
	Reversed bool   `json:"reversed,omitempty"` // it was used from right to left
	Value    string `json:"value"`              // what it found another form of
	Form     string `json:"form"`
	OneWay   bool   `json:"oneWay,omitempty"`
}

// A Price is what a region costs, by machine instruction.
type Price struct {
	Total        float64       `json:"total"`
	Instructions []Instruction `json:"instructions"`
}

// An Instruction is one entry of a price. It counts Price times Weight.
type Instruction struct {
	Name   string  `json:"name"`
	Value  string  `json:"value"`
	Block  string  `json:"block"`
	Price  float64 `json:"price"`
	Weight float64 `json:"weight"`
}

// Options say what to explain.
type Options struct {
	Function string // if not all
	Alive    bool   // fill in [Function.Alive]
}

// Module optimizes a module and explains each function that changed. The notice is the job's.
func Module(
	ctx context.Context, module *ir.Module, settings pipeline.Settings, options Options,
) (functions []Function, notice string, err error) {
	job, err := newJob(module, settings, options.Function)
	if err != nil {
		return nil, "", err
	}
	trace, err := Run(ctx, job, false)
	if err != nil {
		return nil, "", err
	}
	functions = changedFunctions(module, trace)
	if options.Alive {
		err = addAlivePairs(module, trace.Outcomes, functions)
	}
	return functions, job.Models.Notice, err
}

func changedFunctions(module *ir.Module, trace *Trace) []Function {
	functions := []Function{}
	for i, outcome := range trace.Outcomes {
		if outcome.Text == nil {
			continue
		}
		span := module.Definitions[i].Span
		before, after := withNewlines(module.File.Text[span.Start:span.End]), withNewlines(outcome.Text.Text)
		functions = append(functions, Function{
			Name: outcome.Name, Before: before, After: after, Diff: Hunks(before, after),
			Changes: trace.Changes[outcome.Name],
		})
	}
	return functions
}

// newJob prepares a job for one function or for all.
func newJob(module *ir.Module, settings pipeline.Settings, function string) (*pipeline.Job, error) {
	job, err := pipeline.NewJob(module, settings)
	if err != nil || function == "" {
		return job, err
	}
	job.Selects = func(d *ir.Definition) bool { return d.Name == function }
	_, err = indexOf(module, function)
	return job, err
}

func indexOf(module *ir.Module, function string) (int, error) {
	var names []string
	for i, d := range module.Definitions {
		if d.Name == function {
			return i, nil
		}
		names = append(names, d.Name)
	}
	return 0, fmt.Errorf("%s: %w", module.File.Name, diag.Unknown("function", function, names))
}

// withNewlines ends each line alike, however the file does.
func withNewlines(text []byte) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
}

// Hunks returns a unified diff without its three lines of file names.
func Hunks(before, after string) string {
	parts := strings.SplitN(string(diff.Diff("before", []byte(before+"\n"), "after", []byte(after+"\n"))), "\n", 4)
	return parts[len(parts)-1]
}
