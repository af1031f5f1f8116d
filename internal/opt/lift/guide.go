package lift

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A Guide is what a set of rules says about where in a function they can matter. It is read off
// their patterns, so a new rule needs no change here. It never changes.
type Guide struct {
	Rules *rules.Set

	passages [ir.NumOps][]passage
	starts   [ir.NumOps][]*rules.Rewrite // those that may pay off with no sign near
	nests    [ir.NumOps][ir.NumOps]bool  // some rule has the second operator under the first
	licenses [code.NumSigns][ir.NumOps]ir.Flags
}

// ports holds signs for an operation's result, then for each operand.
type ports [1 + code.MaxOperands]code.Signs

// A passage is a way for signs to cross one operation.
type passage struct {
	needs    ir.Flags
	operands [code.MaxOperands]operandTest
	triggers ports // a sign that arrives at one of these
	reaches  ports // may leave by any of these
}

type operandTest struct {
	kind    pattern.Kind
	literal pattern.Literal
	element ir.Type
}

// NewGuide reads a set of rules.
func NewGuide(set *rules.Set) *Guide {
	g := &Guide{Rules: set}
	for _, rewrite := range set.Rewrites {
		d := rewrite.Direction
		g.addNesting(d.From)
		if p, op, ok := newPassage(d); ok {
			g.addPassage(op, p)
		}
		if isStart(rewrite) {
			g.starts[d.From.Op] = append(g.starts[d.From.Op], rewrite)
		}
	}
	return g
}

func (g *Guide) addNesting(from *pattern.Term) {
	for t := range from.All() {
		for _, arg := range t.Args {
			switch {
			case t.IsSign() && arg.Kind == pattern.Operation:
				g.licenses[code.SignOf(t.Op)][arg.Op] |= t.Flags
			case t.IsSign():
				g.licenses[code.SignOf(t.Op)][anyOperand] |= t.Flags
			case arg.Kind == pattern.Operation && !arg.IsSign():
				g.nests[t.Op][arg.Op] = true
			}
		}
	}
}

const anyOperand = ir.Unknown

// license returns the flags that some rule asks of a sign over an operator.
func (g *Guide) license(sign code.Sign, operand ir.Op) ir.Flags {
	return g.licenses[sign][operand] | g.licenses[sign][anyOperand]
}

func (g *Guide) addPassage(op ir.Op, p passage) {
	if slices.Contains(g.passages[op], p) {
		return
	}
	g.passages[op] = append(g.passages[op], p)
	if op.Is(ir.Commutative) {
		p.operands[0], p.operands[1] = p.operands[1], p.operands[0]
		p.triggers[1], p.triggers[2] = p.triggers[2], p.triggers[1]
		p.reaches[1], p.reaches[2] = p.reaches[2], p.reaches[1]
		g.addPassage(op, p)
	}
}

// newPassage reads a direction that matches one operation of distinct operands, perhaps with signs around it.
func newPassage(d rules.Direction) (p passage, op ir.Op, ok bool) {
	body := d.From
	if body.IsSign() && body.Flags == 0 {
		p.triggers[0], body = signsOf(body), body.Args[0]
	}
	if body.Kind != pattern.Operation || body.IsSign() {
		return p, 0, false
	}
	var seen [pattern.MaxTerms]bool
	p.needs, p.reaches[0] = body.Flags, p.triggers[0]|signsOf(d.To)
	for i, arg := range body.Args {
		if p.triggers[1+i] = signsOf(arg); arg.IsSign() {
			arg = arg.Args[0]
		}
		if arg.Kind == pattern.Operation || arg.Kind == pattern.Variable && seen[arg.Variable] {
			return p, 0, false
		}
		seen[arg.Variable] = seen[arg.Variable] || arg.Kind == pattern.Variable
		p.operands[i] = operandTest{arg.Kind, arg.Literal, d.Scope.Types[arg.Type].Element}
		if arg.Kind != pattern.Number {
			p.reaches[1+i] = p.triggers[1+i] | signsOver(d.To, arg.Variable)
		}
	}
	if p.triggers == (ports{}) {
		p.triggers = p.reaches
	}
	return p, body.Op, p.triggers != ports{}
}

func signsOf(t *pattern.Term) code.Signs {
	if t.IsSign() {
		return code.SignOf(t.Op).Set()
	}
	return 0
}

// signsOver returns the signs that a term applies directly to a variable.
func signsOver(term *pattern.Term, variable int) (signs code.Signs) {
	for t := range term.All() {
		if t.IsSign() && t.Args[0].Kind == pattern.Variable && t.Args[0].Variable == variable {
			signs |= signsOf(t)
		}
	}
	return signs
}

// isStart picks out a user's rules, and those built-in ones that no sign leads to: they drop an
// operation or a division, unmask a sign, use a sign's flag or fuse a product.
func isStart(d *rules.Rewrite) bool {
	hasSign := false
	for t := range d.From.All() {
		hasSign = hasSign || t.IsSign()
	}
	unmasks := d.To.IsSign() && d.To.Args[0].Kind == pattern.Variable
	return !d.Builtin || d.Fuses || d.From.IsSign() && d.From.Flags != 0 ||
		!hasSign && (unmasks || d.From.Op.Is(ir.MayTrap) && !d.To.Op.Is(ir.MayTrap) || operations(d.To) < operations(d.From))
}

func operations(term *pattern.Term) (count int) {
	for t := range term.All() {
		if t.Kind == pattern.Operation && !t.IsConstant() {
			count++
		}
	}
	return count
}
