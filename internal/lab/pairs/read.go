package pairs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A reader turns the two functions of a pair into a fold.
type reader struct {
	fold       *fold
	parameters []*term
	names      []string         // that variables have taken
	vectors    map[string]*term // the variable for each constant whose lanes differ

	f      *ir.Function
	values []*term // by ValueID
}

func readPair(name string, src, tgt *ir.Function) (*fold, error) {
	r := reader{vectors: map[string]*term{}}
	r.fold = &fold{name: name, file: src.Module.File, offset: int(src.Span.Start)}
	if signature(src) != signature(tgt) {
		return nil, errorAt(tgt, tgt.Span, "@%s and @%s have different types", src.Definition.Name, tgt.Definition.Name)
	}
	assumed, err := r.readParameters(src)
	if err != nil {
		return nil, err
	}
	left, called, err := r.readBody(src)
	if err != nil {
		return nil, err
	}
	right, _, err := r.readBody(tgt) // to assume less in the target is always right
	if err != nil {
		return nil, err
	}
	r.fold.left, r.fold.right = left, right
	for _, t := range called { // to assume poison is undefined behaviour
		r.fold.defined = append(r.fold.defined, t.variables()...)
	}
	return r.fold, r.fold.assume(append(assumed, called...))
}

func errorAt(f *ir.Function, at ir.Span, format string, args ...any) *diag.Error {
	return f.Module.File.Errorf(int(at.Start), format, args...)
}

func signature(f *ir.Function) string {
	text := f.TypeText(f.Result)
	for _, parameter := range f.Instrs[:f.Blocks[0].First] {
		text += "," + f.TypeText(parameter.Type)
	}
	return text
}

// constantName matches the names that proofs give to constants by custom.
var constantName = regexp.MustCompile(`^(C|[Cc][0-9]+)$`)

// readParameters makes a variable of each parameter, and returns what their attributes say of them.
func (r *reader) readParameters(f *ir.Function) (assumed []*term, err error) {
	prototype, err := f.Module.Prototype(f.Span)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"noundef", "nofpclass", "nonnull", "range"} {
		if prototype.Result.Has(name) {
			r.fold.leaveOut(name + " on the result")
		}
	}
	for v := range f.Blocks[0].First {
		t := f.Instrs[v].Type
		name, isConstant := strings.CutPrefix(strings.Trim(f.Name(v)[1:], `"`), "$")
		isConstant = isConstant || constantName.MatchString(name) && t.Element() != ir.Bool
		x := r.newVariable(name, isConstant && t.IsNumber(), t)
		r.parameters = append(r.parameters, x)
		assumed = append(assumed, r.fold.promised(x, f.Promise(v), prototype.Parameters[v])...)
	}
	return assumed, nil
}

// newVariable keeps as much of a name as rules allow.
func (r *reader) newVariable(wanted string, isConstant bool, t ir.Type) *term {
	name := ruleWord(wanted, "x")
	for {
		_, isNumber := pattern.ParseLiteral(name)
		if !isNumber && name != "undef" && !slices.Contains(r.names, name) {
			break
		}
		name += "_"
	}
	r.names = append(r.names, name)
	if isConstant {
		name = "#" + name
	}
	return variable(name, t)
}

// ruleWord makes a short name of any text, with a prefix if it would not start with a letter.
func ruleWord(text, prefix string) string {
	const mostRunes = 40
	runes := slices.DeleteFunc([]rune(text), func(r rune) bool { return !pattern.IsName("a" + string(r)) })
	if len(runes) > 0 && unicode.IsLetter(runes[0]) {
		prefix = ""
	}
	return prefix + string(runes[:min(len(runes), mostRunes)])
}

// readBody returns what a function returns, and the operand of each of its calls of llvm.assume.
func (r *reader) readBody(f *ir.Function) (result *term, assumed []*term, err error) {
	var flow ir.Flow
	f.Flow(&flow)
	if err := flow.Check(); err != nil {
		return nil, nil, err
	}
	body := f.Blocks[0]
	r.f, r.values = f, slices.Clone(r.parameters)
	for v := body.First; v < body.End; v++ {
		t, err := r.instruction(v)
		if err != nil {
			return nil, nil, err
		}
		r.values = append(r.values, t)
		if f.Instrs[v].Op == ir.Call {
			assumed = append(assumed, t)
		}
	}
	return r.values[body.End-1], assumed, nil
}

// instruction returns an instruction's value. For a ret or an assumption, that is its operand.
func (r *reader) instruction(v ir.ValueID) (*term, error) {
	in, operands := &r.f.Instrs[v], r.f.Operands(v)
	switch {
	case in.Op == ir.Ret && len(operands) == 1:
		return r.whole(operands[0])
	case in.Op == ir.Call && len(operands) == 2 && r.f.Text(operands[0].Span) == "@llvm.assume":
		if r.f.Text(operands[1].Span) == "true" {
			return nil, errorAt(r.f, in.Span, "a rule cannot state an operand bundle")
		}
		return r.whole(operands[1])
	case !in.Op.Pure():
		return nil, r.unstatable(v)
	}
	args := make([]*term, len(operands))
	for i, use := range operands {
		arg, err := r.operand(use)
		if err != nil {
			return nil, err
		}
		args[i] = arg
	}
	if in.Annotated || in.Accuracy != 0 {
		r.fold.leaveOut(fmt.Sprintf("the attributes and metadata of %s in @%s", r.f.Name(v), r.f.Definition.Name))
	}
	t := operation(in.Op, in.Type, args...)
	t.flags = in.Flags
	if in.Op == ir.ICmp || in.Op == ir.FCmp {
		t.predicate = in.Predicate.Name(in.Op)
	}
	return asInverse(t), nil
}

func (r *reader) unstatable(v ir.ValueID) error {
	in := &r.f.Instrs[v]
	fault := func(what, help string) error {
		return errorAt(r.f, in.Span, "a rule cannot state %s", what).WithHelp(help)
	}
	switch in.Op {
	case ir.Ret:
		return fault("a function without a result", "return the value that the fold replaces")
	case ir.Br, ir.Switch, ir.Phi, ir.Invoke, ir.Unreachable:
		return fault("control flow", "write a select, or give the condition to llvm.assume")
	case ir.Load, ir.Store, ir.Alloca:
		return fault("an access to memory", "take a loaded value as a parameter, and return a stored one")
	case ir.Call:
		return fault("a call of "+r.f.Text(r.f.Operands(v)[0].Span), "docs/rules.md lists the known intrinsics")
	case ir.OtherGEP:
		return fault("this getelementptr", "rules take one scalar index, as wide as the data layout's pointers")
	default:
		return fault("this instruction", "docs/rules.md lists the operators that rules know")
	}
}

// whole reads an operand that is to be written out in full.
func (r *reader) whole(use ir.Operand) (*term, error) {
	t, err := r.operand(use)
	if err == nil && t.size > pattern.MaxTerms {
		return nil, errorAt(r.f, use.Span,
			"written out, this takes more than a rule's limit of %d terms", pattern.MaxTerms)
	}
	return t, err
}

func (r *reader) operand(use ir.Operand) (*term, error) {
	if use.Value != ir.NoValue {
		return r.values[use.Value], nil
	}
	c, isLiteral := r.f.Constant(use)
	if isLiteral && len(c.Lanes) > 1 {
		return r.vector(c), nil
	}
	if isLiteral && literal(c) != nil {
		return literal(c), nil
	}
	return nil, errorAt(r.f, use.Span, "a rule cannot state the constant %.40s", r.f.Text(use.Span))
}

// vector lets a constant whose lanes differ, such as a shuffle's mask, stand for any constant.
func (r *reader) vector(c ir.Constant) *term {
	text := c.String()
	if r.vectors[text] == nil {
		r.vectors[text] = r.newVariable(fmt.Sprint("v", len(r.vectors)+1), true, c.Type)
		r.fold.leaveOut(fmt.Sprintf("the lanes of %.60s, for which %v stands", text, r.vectors[text]))
	}
	return r.vectors[text]
}

// asInverse recognises the inverse of an odd constant x, which has no instruction. It is exported
// as x to the power 2^(width-1) - 1, by repeated squaring from a 1 that is poison for an even x.
func asInverse(t *term) *term {
	if t.op != ir.Mul || t.args[1].size > pattern.MaxTerms {
		return t
	}
	x, power := t.args[1], t
	for range t.typ.Bits - 1 {
		if power.op != ir.Mul || power.args[1] != x || power.args[0].op != ir.Mul {
			return t
		}
		square := power.args[0]
		if square.args[0] != square.args[1] || power.flags|square.flags != 0 {
			return t
		}
		power = square.args[0]
	}
	if power.size > pattern.MaxTerms || power.String() != fmt.Sprintf("(xor (sub.nuw (and %v 1) 1) 1)", x) {
		return t
	}
	return operation(ir.Inverse, t.typ, x)
}
