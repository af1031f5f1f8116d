package scan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// A term is a value as a tree, in the notation of rules.
type term struct {
	head string
	args []term
}

func (t term) String() string {
	if t.args == nil {
		return t.head
	}
	return "(" + t.head + " " + spellTerms(t.args, " ") + ")"
}

func spellTerms(terms []term, separator string) string {
	var texts []string
	for _, t := range terms {
		texts = append(texts, t.String())
	}
	return strings.Join(texts, separator)
}

// maxTermDepth keeps a term short where values are shared many times over.
const maxTermDepth = 7

// spellRewrite spells all that two forms of a minimal function compute, since the rewrite needs all of it.
func spellRewrite(before, after *ir.Function, withConstants bool) string {
	old, now := resultsOf(before, withConstants), resultsOf(after, withConstants)
	var left, right []term
	for i := range min(len(old), len(now)) {
		isKnown := slices.ContainsFunc(left, func(t term) bool { return t.String() == old[i].String() })
		if old[i].args != nil && !isKnown {
			left, right = append(left, old[i]), append(right, now[i])
		}
	}
	from, to := spellTerms(left, ", "), spellTerms(right, ", ")
	if from == to { // only blocks or sharing changed
		return renamed(from + ", computed elsewhere")
	}
	return renamed(from + " => " + to)
}

// resultsOf returns a term for each operand of a store, a branch or the like, in the order of the text.
func resultsOf(f *ir.Function, withConstants bool) (results []term) {
	reader := termReader{f, withConstants}
	for v := range ir.ValueID(len(f.Instrs)) {
		if !isSpelledOut(f.Instrs[v].Op) {
			for _, operand := range f.Operands(v) {
				results = append(results, reader.term(operand, nil))
			}
		}
	}
	return results
}

func isSpelledOut(op ir.Op) bool { return op.Pure() || op == ir.Phi || op == ir.Load }

type termReader struct {
	f             *ir.Function
	withConstants bool
}

// term gets the values that the operand is part of, since a phi may be part of itself.
func (r termReader) term(operand ir.Operand, users []ir.ValueID) term {
	v := operand.Value
	switch {
	case v == ir.NoValue:
		return term{head: r.constant(operand)}
	case !isSpelledOut(r.f.Instrs[v].Op):
		return term{head: r.f.Name(v)}
	case slices.Contains(users, v) || len(users) == maxTermDepth:
		return term{head: "..."}
	}
	in := &r.f.Instrs[v]
	t := term{head: in.Op.String()}
	if in.Op == ir.ICmp || in.Op == ir.FCmp {
		t.head += " " + in.Predicate.Name(in.Op)
	}
	if r.withConstants {
		t.head = strings.Join(append([]string{t.head}, in.Op.FlagNames(in.Flags)...), " ")
	}
	for _, source := range r.f.Operands(v) {
		t.args = append(t.args, r.term(source, append(users, v)))
	}
	return t
}

// constant spells a scalar or a splat as one number, and any other constant as #.
func (r termReader) constant(operand ir.Operand) string {
	c, isLiteral := r.f.Constant(operand)
	switch {
	case !r.withConstants:
		return "#"
	case operand.Size != 0:
		return fmt.Sprint(operand.Size)
	case !isLiteral || !c.IsSplat():
		return "#"
	}
	if value, isExact := c.Float64(0); c.Type.IsFloat() && isExact {
		return fmt.Sprintf("%.6g", value)
	}
	return ir.NewConstant(c.Type.Element(), c.Lane(0)).String()
}

// renamed calls the inputs a, b, c and so on, as they are met. Their names are plain, so none has a space.
func renamed(text string) string {
	var inputs []string
	words := strings.Split(text, " ")
	for i, word := range words {
		name := strings.TrimRight(word, "),")
		if !strings.HasPrefix(name, "%") {
			continue
		}
		if !slices.Contains(inputs, name) {
			inputs = append(inputs, name)
		}
		if at := slices.Index(inputs, name); at <= 'z'-'a' {
			words[i] = string(rune('a'+at)) + word[len(name):]
		}
	}
	return strings.Join(words, " ")
}
