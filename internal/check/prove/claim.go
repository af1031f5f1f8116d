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

func optionalFlags(rule *rules.Rule) (flags ir.Flags) {
	for t := range terms(rule) {
		flags |= t.Carried
	}
	return flags
}

// claims returns the directions that must hold, whether or not they are ever applied.
func claims(rule *rules.Rule) []rules.Direction {
	all := []rules.Direction{{Rule: rule, From: rule.Left, To: rule.Right}}
	if rule.Equivalence {
		all = append(all, rules.Direction{Rule: rule, From: rule.Right, To: rule.Left})
	}
	return all
}

// libraryAxioms states what is assumed of the libm functions in a rule.
func libraryAxioms(rule *rules.Rule) []string {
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
		return "a shuffle's mask must be a constant, or a variable that is used for nothing else"
	}
	return ""
}

// beyondLimits says why a rule cannot be tried at all.
func beyondLimits(rule *rules.Rule) string {
	for _, r := range rule.Scope.Types {
		if r.Element.Kind == ir.PPCFP128 {
			return "the arithmetic of ppc_fp128 is not modelled"
		}
		if r.Element.Bits > maxWidth {
			return fmt.Sprintf("%v is wider than the limit of %d bits", r.Element, maxWidth)
		}
	}
	count := 1 << bits.OnesCount16(uint16(optionalFlags(rule)&^permissions))
	for _, variable := range rule.Scope.Predicates {
		count *= bits.OnesCount16(uint16(variable.Allowed))
	}
	if count > maxSettings {
		return fmt.Sprintf("it has %d choices of predicates and flags, more than the limit of %d", count, maxSettings)
	}
	return ""
}

const maxSettings = 1 << 12

// permissions are the flags that let later passes change a result by any amount.
const permissions = ir.Approximate | ir.Contract

// grantedPermission finds a permission that reaches new arithmetic. It may only pass from the
// instruction whose place that takes, or from all the arithmetic that is replaced.
func grantedPermission(d rules.Direction) (ir.Flags, ir.Op) {
	replaced := arithmeticOnlyIn(d.From, d.To)
	for _, built := range arithmeticOnlyIn(d.To, d.From) {
		alike := slices.DeleteFunc(slices.Clone(replaced), func(t *pattern.Term) bool { return t.Op != built.Op })
		if built == d.To && d.From.Op == built.Op {
			alike = []*pattern.Term{d.From}
		}
		for flag := range eachFlag((built.Flags | built.Carried) & permissions) {
			lacks := func(t *pattern.Term) bool { return !(t.Flags | t.Carried&built.Carried).Has(flag) }
			allHave := func(all []*pattern.Term) bool { return len(all) > 0 && !slices.ContainsFunc(all, lacks) }
			if !allHave(alike) && !allHave(replaced) {
				return flag, built.Op
			}
		}
	}
	return 0, ir.Unknown
}

// arithmeticOnlyIn returns the float arithmetic of one side that the other does not have too.
func arithmeticOnlyIn(side, other *pattern.Term) []*pattern.Term {
	others := operations(other.All())
	return slices.DeleteFunc(operations(side.All()), func(t *pattern.Term) bool {
		return !t.Op.Is(ir.Arithmetic) || slices.ContainsFunc(others, t.Equal)
	})
}

func eachFlag(flags ir.Flags) iter.Seq[ir.Flags] {
	return func(yield func(ir.Flags) bool) {
		for rest := flags; rest != 0; rest &= rest - 1 {
			if !yield(rest & -rest) {
				return
			}
		}
	}
}

// hasPlainMasks reports whether each mask is sure to be a constant.
func hasPlainMasks(rule *rules.Rule) bool {
	asMask := map[int]int{}
	for _, t := range operations(terms(rule)) {
		if t.Op != ir.Shuffle || t.Args[2].IsConstant() {
			continue
		}
		if t.Args[2].Kind != pattern.Variable {
			return false
		}
		asMask[t.Args[2].Variable]++
	}
	for variable, count := range asMask {
		if count != uses(terms(rule), variable) {
			return false
		}
	}
	return true
}

func uses(all iter.Seq[*pattern.Term], variable int) int {
	count := 0
	for t := range all {
		if t.IsVariable() && t.Variable == variable {
			count++
		}
	}
	return count
}
