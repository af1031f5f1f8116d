package pattern

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/ir"
)

var operatorsByName = sync.OnceValue(func() map[string]ir.Op {
	byName := make(map[string]ir.Op, ir.NumOps)
	for op := ir.Unknown + 1; op < ir.NumOps; op++ {
		byName[op.String()] = op
	}
	delete(byName, ir.OtherGEP.String())
	byName[fieldOperator] = ir.PairResult // until its index is read
	return byName
})

// fieldOperator is written with an index after its operand, as in LLVM.
const fieldOperator = "extractvalue"

// OperatorNamed returns the operator that patterns call by a name.
func OperatorNamed(name string) (ir.Op, bool) {
	op, ok := operatorsByName()[name]
	return op, ok
}

// head reads an operator with its predicate and flags, such as fcmp.olt.nnan* or add.nsw?.
func (l *Line) head(scope *Scope, t *Term, head string) error {
	head, starred := strings.CutSuffix(head, "*")
	parts := strings.Split(head, ".")
	for n := len(parts); n > 1; n-- { // the names of some operators hold dots
		name := strings.Join(parts[:n], ".")
		if _, ok := OperatorNamed(name); ok {
			parts = append([]string{name}, parts[n:]...)
			break
		}
	}
	var known bool
	t.Op, known = OperatorNamed(parts[0])
	if !known {
		return l.Errorf("unknown operator %q", parts[0]).
			WithHelp(diag.Suggest(parts[0], slices.Sorted(maps.Keys(operatorsByName()))))
	}
	compares := t.Op == ir.ICmp || t.Op == ir.FCmp
	if compares {
		t.Predicate.Set = everyPredicate(t.Op)
	}
	for i, part := range parts[1:] {
		name, optional := strings.CutSuffix(part, "?")
		switch flag := t.Op.FlagNamed(name); {
		case ir.FlagNamed(name) == 0 && compares && i == 0:
			if err := l.predicate(scope, t.Op, &t.Predicate, part); err != nil {
				return err
			}
		case flag == 0:
			return l.Errorf("%v has no flag %q", t.Op, name)
		case optional && flag.Has(ir.InBounds): // many rules keep inbounds, and would not keep nusw alone
			t.Carried |= ir.InBounds
		case optional:
			t.Carried |= flag
		default:
			t.Flags |= flag
		}
	}
	if starred {
		if !t.Op.Info().Flags.Has(ir.FastMath) {
			return l.Errorf("* stands for the fast-math flags, and %v has none", t.Op).
				WithHelp("name each flag that is passed on, as in add.nsw?")
		}
		t.Carried |= ir.FastMath
	}
	t.Carried &^= t.Flags
	return nil
}

// predicate reads a list such as olt,ole, or a variable: P, P=eq,ne, !P, ~P, P&Q or P|Q.
func (l *Line) predicate(scope *Scope, op ir.Op, p *Predicate, text string) (err error) {
	if at := strings.IndexAny(text, "&|"); at >= 0 {
		p.Other, p.Either = new(Predicate), text[at] == '|'
		if err := l.predicate(scope, op, p.Other, text[at+1:]); err != nil {
			return err
		}
		text = text[:at]
		if op != ir.FCmp || p.Other.Variable == 0 || p.Other.Other != nil {
			return l.Errorf("& and | join two predicate variables of fcmp")
		}
	}
	text, p.Inverse = strings.CutPrefix(text, "!")
	text, p.Swapped = strings.CutPrefix(text, "~")
	name, list, hasList := strings.Cut(text, "=")
	if len(name) != 1 || name[0] < 'A' || name[0] > 'Z' {
		if p.Inverse || p.Swapped || p.Other != nil {
			return l.Errorf("expected a predicate variable, which is one capital letter, found %q", name)
		}
		p.Set, err = l.predicateList(op, text)
		return err
	}
	at := slices.IndexFunc(scope.Predicates, func(v PredicateVariable) bool { return v.Name == name })
	if at < 0 {
		at = len(scope.Predicates)
		scope.Predicates = append(scope.Predicates, PredicateVariable{name, op, everyPredicate(op)})
	}
	if at >= MaxPredicateVariables {
		return l.Errorf("more than the limit of %d predicate variables", MaxPredicateVariables)
	}
	if scope.Predicates[at].Op != op {
		return l.Errorf("%s is a predicate of %v", name, scope.Predicates[at].Op)
	}
	p.Variable = at + 1
	if hasList {
		var allowed PredicateSet
		allowed, err = l.predicateList(op, list)
		if scope.Predicates[at].Allowed &= allowed; err == nil && scope.Predicates[at].Allowed == 0 {
			return l.Errorf("the lists for %s have no predicate in common", name)
		}
	}
	return err
}

func (l *Line) predicateList(op ir.Op, list string) (PredicateSet, error) {
	var set PredicateSet
	for name := range strings.SplitSeq(list, ",") {
		p, ok := ir.PredicateNamed(op, name)
		if !ok {
			return 0, l.Errorf("%v has no predicate or flag %q", op, name)
		}
		set |= 1 << p
	}
	return set, nil
}
