package pairs

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// promised returns what a parameter's attributes say of it, as terms of type i1 that are true.
func (f *fold) promised(x *term, promise ir.Promise, attributes ir.AttributeSet) (assumed []*term) {
	if promise.NoUndef {
		f.defined = append(f.defined, x.word)
	}
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		switch {
		case name == "noundef":
		case name == "range" && len(promise.Ranges) == 1:
			assumed = append(assumed, inRange(x, promise.Ranges[0])...)
		case name == "nofpclass":
			assumed = append(assumed, f.outsideClasses(x, strings.Fields(attributes[name]))...)
		default:
			f.leaveOut(name + " on " + x.word)
		}
	}
	return assumed
}

// inRange gives plain bounds where it can, since they hold more widely than a comparison that wraps.
func inRange(x *term, r ir.Range) []*term {
	bound := func(predicate string, value uint64) *term {
		return comparison(ir.ICmp, predicate, x, integer(new(big.Int).SetUint64(value), x.typ))
	}
	least := uint64(1) << (x.typ.Bits - 1)
	switch {
	case r.Low == 0:
		return []*term{bound("ult", r.End)}
	case r.End == 0:
		return []*term{bound("uge", r.Low)}
	case r.Low == least:
		return []*term{bound("slt", r.End)}
	case r.End == least:
		return []*term{bound("sge", r.Low)}
	case r.Low < r.End:
		return []*term{bound("uge", r.Low), bound("ult", r.End)}
	case r.Low^least < r.End^least:
		return []*term{bound("sge", r.Low), bound("slt", r.End)}
	default:
		return []*term{operation(ir.Or, x.typ.WithElement(ir.Bool), bound("uge", r.Low), bound("ult", r.End))}
	}
}

func (f *fold) outsideClasses(x *term, classes []string) (assumed []*term) {
	values := map[string][]string{"inf": {"+inf", "-inf"}, "pinf": {"+inf"}, "ninf": {"-inf"}, "zero": {"0.0"}}
	for _, class := range classes {
		if class == "nan" {
			assumed = append(assumed, comparison(ir.FCmp, "ord", x, number("0.0", x.typ)))
		} else if values[class] == nil {
			f.leaveOut("nofpclass(" + class + ") on " + x.word)
		}
		for _, value := range values[class] {
			assumed = append(assumed, comparison(ir.FCmp, "une", x, number(value, x.typ)))
		}
	}
	return assumed
}

// assume sets the conditions under which some terms of type i1 are all true.
func (f *fold) assume(assumed []*term) error {
	f.conditions = [][]*term{nil}
	for _, t := range assumed {
		f.conditions = both(f.conditions, alternatives(t, true))
	}
	if len(f.conditions) > pattern.MaxTerms || len(f.terms()) > 4*pattern.MaxTerms {
		return f.errorf("the assumptions take more than a rule's limit of %d terms", pattern.MaxTerms)
	}
	return nil
}

// alternatives returns the ways in which a term of type i1 has a value, each a list of comparisons.
func alternatives(t *term, value bool) [][]*term {
	a, b, isAnd := logical(t)
	switch {
	case t.op == ir.Not:
		return alternatives(t.args[0], !value)
	case t.op == ir.ReduceAnd && value && t.args[0].predicate != "": // a condition holds in every lane
		return alternatives(t.args[0], true)
	case a != nil && isAnd == value:
		return both(alternatives(a, value), alternatives(b, value))
	case a != nil:
		return slices.Concat(alternatives(a, value), alternatives(b, value))
	case t.predicate == "" && value:
		return [][]*term{{comparison(ir.ICmp, "eq", t, number("true", t.typ))}}
	case t.predicate == "":
		return [][]*term{{comparison(ir.ICmp, "eq", t, number("false", t.typ))}}
	case value:
		return [][]*term{{t}}
	}
	predicate, _ := ir.PredicateNamed(t.op, t.predicate)
	inverse := *t
	inverse.predicate = predicate.Inverse(t.op).Name(t.op)
	return [][]*term{{&inverse}}
}

// logical returns the operands of an and or an or, which may be written as a select, or else nil.
func logical(t *term) (a, b *term, isAnd bool) {
	switch {
	case t.op == ir.And || t.op == ir.Or:
		return t.args[0], t.args[1], t.op == ir.And
	case t.op == ir.Select && t.args[2].word == "false":
		return t.args[0], t.args[1], true
	case t.op == ir.Select && t.args[1].word == "true":
		return t.args[0], t.args[2], false
	default:
		return nil, nil, false
	}
}

// both multiplies out an and of two ors. It stops once there are too many alternatives for any rule.
func both(first, second [][]*term) (product [][]*term) {
	for _, a := range first {
		for _, b := range second {
			product = append(product, slices.Concat(a, b))
			if len(product) > pattern.MaxTerms {
				return product
			}
		}
	}
	return product
}
