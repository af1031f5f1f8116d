package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// Pinned marks the values that must stay as they are: a loop's counters, with all that is affine in them.
// llc's strength reduction rewrites those to suit its addressing modes, whatever form they come in, so
// no price of theirs would hold. Where size counts, changing them gains more than it loses, and none is marked.
// It reuses the memory of pinned.
func (m *Model) Pinned(p *code.Program, pinned []bool) []bool {
	pinned = scratch.Zeroed(pinned, len(p.Values))
	isPinned := func(ref code.Ref) bool { return pinned[ref] }
	for i := 0; m.Target.RewritesCounters && !p.Function.Attributes.ForSize() && i < len(p.Values); i++ {
		v := &p.Values[i]
		if v.IsInstruction() && p.Flow.LoopDepth(v.Block) > 0 {
			pinned[i] = IsCounter(p, code.Ref(i)) || IsAffine(p, v, isPinned)
		}
	}
	return pinned
}

// IsCounter reports whether a value is a phi that its loop steps by the same amount on each turn.
func IsCounter(p *code.Program, phi code.Ref) bool {
	return slices.ContainsFunc(p.Incoming(&p.Values[phi]), func(edge code.Edge) bool {
		step := &p.Values[edge.Value]
		if step.Op != ir.Add && step.Op != ir.GetElementPtr {
			return false
		}
		return step.Args[0] == phi && isInvariant(p, step.Args[1], step) ||
			step.Args[1] == phi && isInvariant(p, step.Args[0], step)
	})
}

func isInvariant(p *code.Program, operand code.Ref, user *code.Value) bool {
	v := &p.Values[operand]
	return v.Op == code.Constant || p.Flow.LoopDepth(v.Block) < p.Flow.LoopDepth(user.Block)
}

// IsAffine reports whether a value is affine in some that count, with no other variable.
func IsAffine(p *code.Program, v *code.Value, isCounting func(code.Ref) bool) bool {
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl, ir.GetElementPtr, ir.ZExt, ir.SExt, ir.Trunc, ir.ICmp:
	case ir.Or:
		if !v.Flags().Has(ir.Disjoint) {
			return false
		}
	default:
		return false
	}
	counts := false
	for _, arg := range v.Operands() {
		if !isCounting(arg) && !isInvariant(p, arg, v) {
			return false
		}
		counts = counts || isCounting(arg)
	}
	return counts && !p.Pool.Type(v.Type).IsVector()
}
