// Package errno finds the calls of sqrt that cannot set errno.
//
// C's sqrt sets it just when its argument is below zero. llc must keep a test, a call and the spills
// around that call beside the one instruction, unless it is told that the call touches no memory.
//
// Unlike a fact of the e-graph, what this package learns holds only at one place: it heeds the branches
// that lead there. That is safe because the call never moves.
package errno

import (
	"iter"
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// QuietCalls yields the calls of sqrt that may set errno by their attributes, but never do.
func QuietCalls(f *ir.Function, flow *ir.Flow) iter.Seq[ir.ValueID] {
	return func(yield func(ir.ValueID) bool) {
		// A flushed denormal passes a test for zero, but the library may look at its bits.
		if f.Attributes.FlushesDenormals || f.Attributes.StrictFP {
			return
		}
		for v := range ir.ValueID(len(f.Instrs)) {
			if f.Routine(v) != ir.SqrtRoutine || !flow.Reachable(f.Instrs[v].Block) || !isCandidate(f, v) {
				continue
			}
			a := analysis{f: f, flow: flow, steps: maxSteps}
			if !a.of(f.Operands(v)[1], a.guardsOf(f.Instrs[v].Block)).mayBeNegative() && !yield(v) {
				return
			}
		}
	}
}

var memoryAttributes = []string{
	"memory", "readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly",
}

// isCandidate reports whether a call says nothing of memory, and has a noundef argument.
// Two uses of an undef may differ, so that even its square could be negative.
func isCandidate(f *ir.Function, call ir.ValueID) bool {
	header, err := f.Module.Prototype(f.Instrs[call].Span)
	return err == nil && header.Parameters[0].Has("noundef") && !slices.ContainsFunc(memoryAttributes, header.Function.Has)
}
