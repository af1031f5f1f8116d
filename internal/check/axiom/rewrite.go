package axiom

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A rewrite is an attempt to show that one use of a licence turns a term into another.
type rewrite struct {
	*decider
	algebra

	consumed map[*Term]bool // the operations of the old term that are taken apart
	operands []*Term        // what those work on, other than numbers
	common   ir.Flags       // the flags that all of them have
	rounds   bool           // one of them is more than an fneg
	fuses    bool           // one of them is an fma or an fmuladd
	used     ir.Flags
}

// rewrites consumes all of before that has a licence and is not to stay whole, and compares normal forms.
func (d *decider) rewrites(before, after *Term, licence ir.Flags, whole map[*Term]bool) answer {
	r := &rewrite{decider: d, consumed: map[*Term]bool{}, common: ir.FastMath, used: licence}
	r.licence = licence
	r.consume(before, whole)
	if !r.rounds {
		return answer{}
	}
	r.assumesNoNaN, r.precision = r.common.Has(ir.NNaN), precisions[before.Type.Kind]
	old := r.normalForm(before, map[*Term]polynomial{}, r.oldOperand)
	existing := subterms(before)
	built := r.normalForm(after, map[*Term]polynomial{}, func(t *Term) (polynomial, bool) {
		return r.newOperand(t, existing)
	})
	// Such as x-x, which is a NaN for an infinity.
	losesOperands := len(r.operands) > 0 && built.isConstant() && !r.assumesNoNaN
	return answer{r.used, !r.failed && !losesOperands && r.equal(old, built)}
}

// covers reports whether the licence says anything of an operator.
func (r *rewrite) covers(op ir.Op) bool {
	switch op {
	case ir.FNeg, ir.FMul:
		return true
	case ir.FAdd, ir.FSub, ir.FMA, ir.FMulAdd:
		return r.licence.Has(ir.Reassoc)
	default:
		return op == ir.FDiv && r.licence.Has(ir.ARcp)
	}
}

func isFused(op ir.Op) bool { return op == ir.FMA || op == ir.FMulAdd }

func (r *rewrite) consume(t *Term, whole map[*Term]bool) {
	if _, isNumber := number(t); isNumber || r.consumed[t] || slices.Contains(r.operands, t) {
		return
	}
	switch {
	case t.Op == ir.FNeg:
	case whole[t] || !r.covers(t.Op) || !t.Flags.Has(r.licence):
		r.operands = append(r.operands, t)
		return
	default:
		r.common &= t.Flags
		r.rounds, r.fuses = true, r.fuses || isFused(t.Op)
	}
	r.consumed[t] = true
	for _, arg := range t.Args {
		r.consume(arg, whole)
	}
}

// oldOperand returns the normal form of a part of the old term, if it is one of the operands.
func (r *rewrite) oldOperand(t *Term) (polynomial, bool) {
	at := slices.Index(r.operands, t)
	return variable(atom(at)), at >= 0
}

// newOperand is oldOperand for a part of the new term, which may be an operand rewritten in its turn.
// The attempt fails if the part is no operand, and nothing that the licence may build either.
func (r *rewrite) newOperand(t *Term, existing map[*Term]bool) (polynomial, bool) {
	if form, ok := r.oldOperand(t); ok {
		return form, true
	}
	for i, operand := range r.operands {
		if found := r.allows(operand, t); found.ok {
			r.used |= found.used
			return variable(atom(i)), true
		}
	}
	mayFuse := r.fuses || r.common.Has(ir.Contract)
	mayBuild := r.common.Has(t.Flags) && (mayFuse || !isFused(t.Op))
	if !r.covers(t.Op) || !mayBuild && !existing[t] {
		r.failed = true
	}
	return nil, r.failed
}

// normalForm evaluates a term as a polynomial, down to the parts for which operand has an answer.
func (r *rewrite) normalForm(t *Term, known map[*Term]polynomial, operand func(*Term) (polynomial, bool)) polynomial {
	form, ok := known[t]
	if !ok {
		form, ok = number(t)
	}
	if !ok {
		form, ok = operand(t)
	}
	if !ok {
		var args [3]polynomial
		for i, arg := range t.Args {
			args[i] = r.normalForm(arg, known, operand)
		}
		form = r.apply(t.Op, args[0], args[1], args[2])
	}
	known[t] = form
	return form
}

func (r *rewrite) apply(op ir.Op, x, y, z polynomial) polynomial {
	if r.failed {
		return nil
	}
	switch op {
	case ir.FNeg:
		return r.negate(x)
	case ir.FAdd:
		return r.add(x, y)
	case ir.FSub:
		return r.add(x, r.negate(y))
	case ir.FMul:
		return r.multiply(x, y)
	case ir.FDiv:
		return r.multiply(x, r.invert(y))
	default:
		return r.add(r.multiply(x, y), z)
	}
}
