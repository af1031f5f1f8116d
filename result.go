package eqsat

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// Changed reports whether the module's text differs from the input.
func (r *Result) Changed() bool { return len(r.texts) > 0 }

// LLVMVersion returns the major version of the LLVM that wrote the input, or 0 if nothing tells.
func (r *Result) LLVMVersion() int { return r.module.Version }

// Revert undoes the changes to each function for whose index in Functions unwanted returns true.
// It asks only about functions that have changes.
func (r *Result) Revert(unwanted func(index int) bool) {
	r.Mix(func(i int) *Result {
		if r.Functions[i].Changes > 0 && unwanted(i) {
			return nil
		}
		return r
	})
}

// Mix takes each function from the result that pick returns for its index in Functions, which must be
// a result for the same input. For nil, it takes the function as it was in the input.
func (r *Result) Mix(pick func(index int) *Result) {
	functions := slices.Clone(r.Functions)
	var texts []*ir.FunctionText
	byIndex := map[*Result]map[int]*ir.FunctionText{}
	for i := range functions {
		source := pick(i)
		if source == nil {
			functions[i].Changes, functions[i].After = 0, functions[i].Before
			continue
		}
		if byIndex[source] == nil {
			byIndex[source] = source.textsByIndex()
		}
		functions[i] = source.Functions[i]
		if functions[i].Changes > 0 {
			texts = append(texts, byIndex[source][i])
		}
	}
	r.Functions, r.texts = functions, texts
}

func (r *Result) textsByIndex() map[int]*ir.FunctionText {
	texts := map[int]*ir.FunctionText{}
	for i, f := range r.Functions {
		if f.Changes > 0 {
			texts[i] = r.texts[len(texts)]
		}
	}
	return texts
}

// Source returns where the function with an index in Functions was written, or "" if it has no debug information.
func (r *Result) Source(index int) (file string, line int) { return r.module.Source(index) }
