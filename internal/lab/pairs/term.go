package pairs

import (
	"iter"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A term is an operation, a variable or a number, with the type that it has in the pair. A value
// that is used twice is one term with two parents, so a term never changes once it is made.
type term struct {
	typ  ir.Type
	word string // of a variable, with its # if it has one, or of a number
	kind pattern.Kind

	op             ir.Op
	predicate      string
	flags, carried ir.Flags
	args           []*term

	value *big.Int // the bits of an integer that is written in digits
	size  int      // how many terms it takes to write, up to just over the limit of a rule
}

func variable(name string, t ir.Type) *term {
	kind := pattern.Variable
	if strings.HasPrefix(name, "#") {
		kind = pattern.ConstantVariable
	}
	return &term{typ: t, word: name, kind: kind, size: 1}
}

func number(word string, t ir.Type) *term {
	return &term{typ: t, word: word, kind: pattern.Number, size: 1}
}

func operation(op ir.Op, t ir.Type, args ...*term) *term {
	return (&term{typ: t, op: op}).withArgs(args)
}

func comparison(op ir.Op, predicate string, a, b *term) *term {
	t := operation(op, a.typ.WithElement(ir.Bool), a, b)
	t.predicate = predicate
	return t
}

func (t *term) withArgs(args []*term) *term {
	copied := *t
	copied.args, copied.size = args, 1
	for _, arg := range args {
		copied.size = min(copied.size+arg.size, pattern.MaxTerms+1)
	}
	return &copied
}

// literal returns the term for a constant whose lanes are all the same, or nil if rules cannot spell it.
func literal(c ir.Constant) *term {
	switch lane := c.Lanes[0]; {
	case lane.State == ir.Poison:
		return number("poison", c.Type)
	case lane.State == ir.Undef:
		return nil
	case c.Type.IsFloat():
		return floatLiteral(c)
	default:
		return integer(lane.Bits, c.Type)
	}
}

func floatLiteral(c ir.Constant) *term {
	value, exact := c.Float64(0)
	switch {
	case !exact || math.IsNaN(value):
		return nil
	case math.IsInf(value, 0):
		return number(strings.ToLower(strconv.FormatFloat(value, 'g', -1, 64)), c.Type)
	}
	digits, exponent, scientific := strings.Cut(strconv.FormatFloat(value, 'g', -1, 64), "e")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if scientific {
		digits += "e" + exponent
	}
	return number(digits, c.Type)
}

func integer(bits *big.Int, t ir.Type) *term {
	digits := ir.Splat(t.Element(), bits).String()
	_, fits := pattern.ParseLiteral(digits)
	if !fits {
		return named(bits, t, nil)
	}
	n := number(digits, t)
	n.value = bits
	return n
}

// all yields t and its subterms in the order of the text.
func (t *term) all() iter.Seq[*term] {
	return func(yield func(*term) bool) {
		for stack := []*term{t}; len(stack) > 0; {
			top := stack[len(stack)-1]
			if !yield(top) {
				return
			}
			stack = stack[:len(stack)-1]
			for _, arg := range slices.Backward(top.args) {
				stack = append(stack, arg)
			}
		}
	}
}

// rewrite returns a copy of t in which no term has two parents. Where replace returns a term, that
// stands in for the subterm as it is.
func (t *term) rewrite(replace func(*term) *term) *term {
	if replaced := replace(t); replaced != nil {
		return replaced
	}
	args := make([]*term, len(t.args))
	for i, arg := range t.args {
		args[i] = arg.rewrite(replace)
	}
	return t.withArgs(args)
}

func (t *term) isVariable() bool {
	return t.kind == pattern.Variable || t.kind == pattern.ConstantVariable
}

func (t *term) isConstant() bool {
	for sub := range t.all() {
		if sub.kind == pattern.Variable {
			return false
		}
	}
	return true
}

// variables returns the names in t, in the order of the text.
func (t *term) variables() []string {
	var names []string
	for sub := range t.all() {
		if sub.isVariable() && !slices.Contains(names, sub.word) {
			names = append(names, sub.word)
		}
	}
	return names
}

func (t *term) uses(name string) (count int) {
	for sub := range t.all() {
		if sub.isVariable() && sub.word == name {
			count++
		}
	}
	return count
}

func (t *term) String() string { return t.text(nil) }

// text spells t, with what notes has for some of its subterms.
func (t *term) text(notes map[*term]string) string {
	if t.kind != pattern.Operation {
		return t.word + notes[t]
	}
	head, field := t.head(), ""
	if t.op == ir.PairResult || t.op == ir.PairOverflow {
		head, field, _ = strings.Cut(head, ".")
	}
	words := []string{head + notes[t]}
	for _, arg := range t.args {
		words = append(words, arg.text(notes))
	}
	if field != "" {
		words = append(words, field)
	}
	if t.op == ir.GetElementPtr && words[3] == "1" {
		words = words[:3]
	}
	return "(" + strings.Join(words, " ") + ")"
}

func (t *term) head() string {
	parts := []string{t.op.String()}
	if t.predicate != "" {
		parts = append(parts, t.predicate)
	}
	parts = append(parts, t.op.FlagNames(t.flags)...)
	for _, name := range append(t.op.FlagNames(t.carried&ir.InBounds), t.op.FlagNames(t.carried&^ir.InBounds)...) {
		parts = append(parts, name+"?")
	}
	return strings.Join(parts, ".")
}
