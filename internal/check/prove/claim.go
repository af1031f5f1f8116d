package prove

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// terms yields every term of a rule: the left side's, the right side's, then the conditions'.
func terms(rule *rules.Rule) iter.Seq[*pattern.Term] {
	return func(yield func(*pattern.Term) bool) {
		for _, root := range rule.Terms() {
			for t := range root.All() {
				if !yield(t) {
					return
				}
			}
		}
	}
}

func operations(all iter.Seq[*pattern.Term]) []*pattern.Term {
	return slices.DeleteFunc(slices.Collect(all), func(t *pattern.Term) bool { return t.Kind != pattern.Operation })
}

// claims returns the directions that must hold, whether or not they are ever applied.
func claims(rule *rules.Rule) []rules.Direction {
	all := []rules.Direction{{Rule: rule, From: rule.Left, To: rule.Right}}
	if rule.Equivalence {
		all = append(all, rules.Direction{Rule: rule, From: rule.Right, To: rule.Left})
	}
	return all
}

// axioms states what is assumed of the libm functions in a rule.
func axioms(rule *rules.Rule) []string {
	var all []string
	for _, t := range operations(terms(rule)) {
		switch {
		case !t.Op.Is(ir.Library):
		case t.Op == ir.Ldexp:
			all = append(all, "ldexp keeps the sign of its first operand")
		case sem.Even(t.Op):
			all = append(all, t.Op.String()+" is even")
		default:
			all = append(all, t.Op.String()+" is odd")
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// objection says what is wrong with a rule that no input could show.
func objection(rule *rules.Rule) string {
	for _, d := range claims(rule) {
		if flag, op := grantedPermission(d); flag != 0 {
			return fmt.Sprintf("it gives %v to an %v that need not have had it", flag, op)
		}
	}
	if !hasPlainMasks(rule) {
		return "a shuffle's mask must be 0, or a variable that is used for nothing else"
	}
	return ""
}

// beyondLimits says why a rule cannot be tried at all.
func beyondLimits(rule *rules.Rule) string {
	if !rule.IsPlain() {
		return "its operators or conditions are not modelled"
	}
	for _, r := range rule.Scope.Types {
		if r.Element.Kind == ir.PPCFP128 {
			return "the arithmetic of ppc_fp128 is not modelled"
		}
		if r.Element.Bits > maxWidth {
			return fmt.Sprintf("%v is wider than the limit of %d bits", r.Element, maxWidth)
		}
	}
	var carried ir.Flags
	for t := range terms(rule) {
		carried |= t.Carried
	}
	count := 1 << bits.OnesCount16(uint16(carried&^permissions))
	for _, variable := range rule.Scope.Predicates {
		count *= bits.OnesCount16(uint16(variable.Allowed))
	}
	if count > maxSettings {
		return fmt.Sprintf("it has %d choices of predicates and optional flags, more than the limit of %d", count, maxSettings)
	}
	return ""
}

const maxSettings = 1 << 12

// permissions are the flags that let later passes change a result by any amount.
const permissions = ir.Approximate | ir.Contract

// grantedPermission finds a permission that reaches new arithmetic. It may only pass from the same
// operator, or from all the arithmetic that is replaced.
func grantedPermission(d rules.Direction) (ir.Flags, ir.Op) {
	from := operations(d.From.All())
	for _, built := range operations(d.To.All()) {
		if !built.Op.Is(ir.Arithmetic) {
			continue
		}
		for flag := range eachFlag((built.Flags | built.Carried) & permissions) {
			has := func(t *pattern.Term) bool { return (t.Flags | t.Carried&built.Carried).Has(flag) }
			same := slices.ContainsFunc(from, func(t *pattern.Term) bool { return t.Op == built.Op && has(t) })
			lacking := slices.ContainsFunc(from, func(t *pattern.Term) bool { return t.Op.Is(ir.Arithmetic) && !has(t) })
			if !same && (lacking || !slices.ContainsFunc(from, has)) {
				return flag, built.Op
			}
		}
	}
	return 0, ir.Unknown
}

func eachFlag(flags ir.Flags) iter.Seq[ir.Flags] {
	return func(yield func(ir.Flags) bool) {
		for rest := flags; rest != 0 && yield(rest&-rest); rest &= rest - 1 {
			continue
		}
	}
}

// hasPlainMasks reports whether each mask is sure to be a constant in range. A mask may hold undef,
// which is harmless only while nothing computes with it.
func hasPlainMasks(rule *rules.Rule) bool {
	asMask := make([]int, len(rule.Scope.Variables))
	for _, t := range operations(terms(rule)) {
		if t.Op != ir.Shuffle {
			continue
		}
		switch mask := t.Args[2]; mask.Kind {
		case pattern.Variable, pattern.ConstantVariable:
			asMask[mask.Variable]++
		case pattern.Number:
			if value, ok := mask.Literal.Constant(maskElement); !ok || value.Lane(0).Bits.Sign() != 0 {
				return false
			}
		default:
			return false
		}
	}
	for variable, count := range asMask {
		if count > 0 && count != uses(terms(rule), variable) {
			return false
		}
	}
	return true
}

var maskElement = ir.IntType(32)

func uses(all iter.Seq[*pattern.Term], variable int) int {
	count := 0
	for t := range all {
		if (t.Kind == pattern.Variable || t.Kind == pattern.ConstantVariable) && t.Variable == variable {
			count++
		}
	}
	return count
}

// repeatsVariable reports whether a term uses twice what may be undef.
func repeatsVariable(term *pattern.Term) bool {
	for t := range term.All() {
		if t.Kind == pattern.Variable && uses(term.All(), t.Variable) > 1 {
			return true
		}
	}
	return false
}
