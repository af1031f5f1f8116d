package saturate

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A Rewrite is a direction of a rule, prepared for matching and building.
type Rewrite struct {
	rules.Direction
	Shape *code.Shape
	// Fuses is set if it turns a contract product and its user into an fmuladd. LLVM lets each user of
	// such a product choose that for itself.
	Fuses bool

	parts       []part // of To, operands first
	dropped     []int  // the variables that To does without
	checksTypes bool   // the types that From binds may not be all, or may not suit To

	inner    int  // the operations of From besides its root and its involutions
	shrinks  bool // To has fewer operations, or none but involutions
	shifts   bool // each side has one operation besides involutions, so only those move
	regroups bool // each side applies one operator twice, and no other

	makesViews bool // where it matches: it is for one constant alone, so no passage offers them

	opposites []opposite // that To takes of variables
}

// A part is a variable, a constant term or an operation on earlier parts.
type part struct {
	*pattern.Term
	args     [code.MaxOperands]uint8
	constant bool
}

// An opposite is an involution on one of a shape's variables.
type opposite struct {
	variable   int
	involution ir.Op
}

func newRewrite(d rules.Direction, views *code.Views) *Rewrite {
	r := &Rewrite{Direction: d, Shape: code.NewShape(d.From, &d.Scope, nil)}
	r.checksTypes = r.mayMistype()
	for i, n := range r.Shape.Nodes {
		r.Fuses = r.Fuses || d.To.Op == ir.FMulAdd && i == 1 && n.Op == ir.FMul && n.Flags.Has(ir.Contract)
	}
	r.addPart(d.To)
	r.listOpposites(views)
	for _, v := range r.Shape.Variables {
		keeps := func(p part) bool { return p.Kind == pattern.Variable && p.Variable == v.Variable }
		if !slices.ContainsFunc(r.parts, keeps) {
			r.dropped = append(r.dropped, v.Variable)
		}
	}
	from, to := work(d.From, views), work(d.To, views)
	r.inner = max(from-1, 0)
	r.regroups = from == 2 && to == 2 && len(d.From.Args) > 1 && hasOnly(d.From, d.From.Op) && hasOnly(d.To, d.From.Op)
	r.shifts = to == 1 && from == 1
	r.shrinks = to < from && (to == 0 || work(d.To, &code.Views{}) < work(d.From, &code.Views{}))
	return r
}

func (r *Rewrite) listOpposites(views *code.Views) {
	for _, p := range r.parts {
		if !isInvolution(p.Term, views) || p.Flags|p.Carried != 0 {
			continue
		}
		isOperand := func(v *pattern.Term) bool { return v.Equal(p.Args[0]) }
		if at := slices.IndexFunc(r.Shape.Variables, isOperand); at >= 0 {
			r.opposites = append(r.opposites, opposite{at, p.Op})
		}
	}
}

// mayMistype reports whether the types of a match could leave some other type unknown, or not suit some
// other operation of the rule.
func (r *Rewrite) mayMistype() bool {
	for _, term := range r.Terms() {
		for t := range term.All() {
			if term != r.From && !r.isTypedByFrom(t) {
				return true
			}
		}
	}
	return len(r.Scope.Halvings) > 0
}

// isTypedByFrom reports whether a match binds the type of a term, and so shows that it suits its operator.
func (r *Rewrite) isTypedByFrom(t *pattern.Term) bool {
	signature := t.Op.Info().Signature
	// Binding checks a type's restriction, which says all that most operators on one type ask of it.
	isUniform := strings.Trim(signature.Roles(), "T") == "" && signature != ir.BytesUnary
	needsOneType := t.Kind != pattern.Operation || isUniform
	haveOneType := func(a, b *pattern.Term) bool { return a.Type == b.Type }
	for matched := range r.From.All() {
		isAlike := matched.Op.Info().Signature == signature && slices.EqualFunc(matched.Args, t.Args, haveOneType)
		if matched.Type == t.Type && (needsOneType || isAlike) {
			return true
		}
	}
	return false
}

func (r *Rewrite) addPart(t *pattern.Term) uint8 {
	p := part{Term: t, constant: t.IsConstant()}
	for i := 0; i < len(t.Args) && !p.constant; i++ {
		p.args[i] = r.addPart(t.Args[i])
	}
	r.parts = append(r.parts, p)
	return uint8(len(r.parts) - 1)
}

// work counts a term's operations, other than involutions and those on constants.
func work(term *pattern.Term, views *code.Views) (count int) {
	for t := range term.All() {
		if t.Kind == pattern.Operation && !t.IsConstant() && !isInvolution(t, views) {
			count++
		}
	}
	return count
}

// hasOnly reports whether a term has no operation but those of one operator.
func hasOnly(term *pattern.Term, op ir.Op) bool {
	isOther := func(arg *pattern.Term) bool { return !hasOnly(arg, op) }
	return term.Kind != pattern.Operation || term.Op == op && !slices.ContainsFunc(term.Args, isOther)
}

func isInvolution(t *pattern.Term, views *code.Views) bool {
	return t.Kind == pattern.Operation && views.IsInvolution(code.Label{Op: t.Op})
}

// maxCombined is the most inner operations that one match may reach by way of refinements, in any
// combination. A larger pattern takes them one at a time, or all at once.
const maxCombined = 3

// refinable returns the sets of From's terms that a match may reach by way of refinements.
func (r *Rewrite) refinable(views *code.Views) (sets [][]*pattern.Term) {
	var operations []*pattern.Term
	var occurrences [pattern.MaxTerms]int
	for t := range r.From.All() {
		if t.Kind == pattern.Variable {
			occurrences[t.Variable]++
		}
	}
	for parent := range r.From.All() {
		for i, t := range parent.Args {
			switch {
			// Opposites refine opposites, which serves a bare involution and the term below it.
			case isInvolution(t, views) && t.Flags == 0, isInvolution(parent, views) && parent.Flags == 0:
			case t.Kind == pattern.Operation:
				operations = append(operations, t)
			case i == 2 && parent.Op.HasImmediate():
			case t.Kind != pattern.Variable || occurrences[t.Variable] > 1:
				sets = append(sets, []*pattern.Term{t})
			}
		}
	}
	if len(operations) > maxCombined {
		return slices.Concat(sets, slices.Collect(slices.Chunk(operations, 1)), [][]*pattern.Term{operations})
	}
	for subset := uint(1); subset < 1<<len(operations); subset++ {
		var terms []*pattern.Term
		for rest := subset; rest != 0; rest &= rest - 1 {
			terms = append(terms, operations[bits.TrailingZeros(rest)])
		}
		sets = append(sets, terms)
	}
	return sets
}
