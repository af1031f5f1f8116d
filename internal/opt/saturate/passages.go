package saturate

import (
	"math/bits"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// involutions is a set of those in [code.Views], by their index there.
type involutions uint8

// ports holds involutions for an operation's result, then for each operand.
type ports [1 + code.MaxOperands]involutions

// A passage is a way for involutions to cross one operation. It only tells where to offer them, so it
// may promise more than its rule gives, but never less.
type passage struct {
	needs    ir.Flags
	triggers ports // one that arrives at any of these
	reaches  ports // may leave by all of these
}

func (s *Set) involution(op ir.Op) involutions {
	if at := slices.Index(s.Views.Involutions, op); at >= 0 {
		return 1 << at
	}
	return 0
}

// operator returns the one involution in a set.
func (s *Set) operator(view involutions) ir.Op {
	return s.Views.Involutions[bits.TrailingZeros8(uint8(view))]
}

// addPassages reads a rewrite that matches one operation, perhaps with involutions around it.
func (s *Set) addPassages(r *Rewrite) {
	var p passage
	body := r.From
	if body.Flags == 0 && s.involution(body.Op) != 0 {
		p.triggers[0], body = s.involution(body.Op), body.Args[0]
	}
	if work(r.From, &s.Views) != 1 || s.involution(body.Op) != 0 {
		return
	}
	p.needs, p.reaches[0] = body.Flags, p.triggers[0]|s.involution(r.To.Op)
	for i, arg := range body.Args {
		p.triggers[1+i] = s.involution(arg.Op)
		if p.triggers[1+i] != 0 {
			arg = arg.Args[0]
		}
		if arg.Kind == pattern.Number || arg.Kind == pattern.Operation {
			r.makesViews = true
			return
		}
		p.reaches[1+i] = p.triggers[1+i] | s.involutionsOver(r.To, arg.Variable)
	}
	if p.triggers == (ports{}) {
		p.triggers = p.reaches
	}
	s.addPassage(body.Op, p)
}

func (s *Set) addPassage(op ir.Op, p passage) {
	if p.triggers == (ports{}) || slices.Contains(s.passages[op], p) {
		return
	}
	s.passages[op] = append(s.passages[op], p)
	if op.Is(ir.Commutative) {
		p.triggers[1], p.triggers[2] = p.triggers[2], p.triggers[1]
		p.reaches[1], p.reaches[2] = p.reaches[2], p.reaches[1]
		s.addPassage(op, p)
	}
}

// involutionsOver returns those that a term applies directly to a variable.
func (s *Set) involutionsOver(term *pattern.Term, variable int) (found involutions) {
	for t := range term.All() {
		if t.Kind == pattern.Operation && t.Args[0].Kind == pattern.Variable && t.Args[0].Variable == variable {
			found |= s.involution(t.Op)
		}
	}
	return found
}
