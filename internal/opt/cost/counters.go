package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// pinCounters keeps a loop's counters out of every region, with all that is affine in them. llc's
// strength reduction rewrites those to suit its addressing modes, whatever form they come in, so no
// price of theirs would hold.
func (r *regions) pinCounters() {
	p := r.graph.Program
	for i := range p.Values {
		v := &p.Values[i]
		if v.IsInstruction() && p.Flow.LoopDepth(v.Block) > 0 {
			r.values[i].pinned = isCounter(p, code.Ref(i)) || r.isAffine(v)
		}
	}
}

// isCounter reports whether a value is a phi that its loop steps by the same amount on each turn.
func isCounter(p *code.Program, phi code.Ref) bool {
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

func (r *regions) isAffine(v *code.Value) bool {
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
		if !r.values[arg].pinned && !isInvariant(r.graph.Program, arg, v) {
			return false
		}
		counts = counts || r.values[arg].pinned
	}
	return counts && !r.graph.Pool.Type(v.Type).IsVector()
}
