package matches

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A comparison lays a rule's left side over some code, and lists what differs besides the operators.
type comparison struct {
	program *code.Program
	scope   *pattern.Scope
	tries   int
	fewest  []string
	fits    bool
}

// A pairing is a term and the value that it lies over.
type pairing struct {
	term  *pattern.Term
	value code.Ref
}

// maxOrders bounds the orders of commuting operands that are compared.
const maxOrders = 64

// compare reports whether the code at a value has a rewrite's operators. If so, it returns what keeps
// the rewrite from matching, in the order of operands in which that is least.
func compare(p *code.Program, v code.Ref, r *saturate.Rewrite) (mismatches []string, fits bool) {
	c := comparison{program: p, scope: &r.Scope}
	c.pair([]pairing{{r.From, v}}, 0)
	return c.fewest, c.fits
}

// pair extends some pairings, from one on, to the operands of their terms.
func (c *comparison) pair(pairings []pairing, from int) {
	if from == len(pairings) {
		c.tries++
		if found := c.mismatches(pairings); !c.fits || len(found) < len(c.fewest) {
			c.fewest, c.fits = found, true
		}
		return
	}
	t, v := pairings[from].term, &c.program.Values[pairings[from].value]
	if t.Kind == pattern.Operation && t.Op != v.Op || c.tries == maxOrders {
		return
	}
	first := len(pairings)
	for i, arg := range t.Args {
		pairings = append(pairings, pairing{arg, v.Args[i]})
	}
	c.pair(pairings, from+1)
	if t.Kind == pattern.Operation && t.Op.Is(ir.Commutative) {
		pairings[first].value, pairings[first+1].value = v.Args[1], v.Args[0]
		c.pair(pairings, from+1)
	}
}

func (c *comparison) mismatches(pairings []pairing) (found []string) {
	types, bound := make([]ir.Type, len(c.scope.Types)), map[int]code.Ref{}
	var predicates pattern.Predicates
	add := func(mismatch string) {
		if mismatch != "" && !slices.Contains(found, mismatch) {
			found = append(found, mismatch)
		}
	}
	for _, p := range pairings {
		t, v := p.term, &c.program.Values[p.value]
		actual := c.program.Pool.Type(v.Type)
		isAllowed := types[t.Type] == actual || types[t.Type] == ir.Type{} && c.scope.Types[t.Type].Allows(actual)
		if !isAllowed {
			add(fmt.Sprintf("the rule does not allow %v there", actual))
		}
		types[t.Type] = actual
		if t.IsVariable() {
			first, isBound := bound[t.Variable]
			if isBound && c.program.Values[first].Node != v.Node {
				variable := c.scope.Variables[t.Variable].Name
				add(fmt.Sprintf("%s would be both %s and %s", variable, c.name(first), c.name(p.value)))
			}
			bound[t.Variable] = p.value
		}
		add(c.mismatch(p, &predicates))
	}
	if found == nil && !c.scope.Complete(types) {
		add("no types suit the right side")
	}
	return found
}

// mismatch compares one term with its value, apart from types and operands.
func (c *comparison) mismatch(p pairing, predicates *pattern.Predicates) string {
	t, v, pool := p.term, &c.program.Values[p.value], c.program.Pool
	id := code.ConstantID(v.Data)
	switch {
	case t.Kind == pattern.Variable:
	case t.Kind == pattern.Operation && !v.Flags().Has(t.Flags):
		return c.name(p.value) + " lacks " + strings.Join(t.Op.FlagNames(t.Flags&^v.Flags()), " ")
	case t.Kind == pattern.Operation:
		if (t.Op == ir.ICmp || t.Op == ir.FCmp) && !predicates.Match(&t.Predicate, t.Op, v.Predicate(), c.scope) {
			return c.name(p.value) + " has another predicate"
		}
	case v.Op != code.Constant:
		return c.name(p.value) + " is not a constant"
	case t.Kind == pattern.Number:
		if want := pool.Literal(t, v.Type); want == 0 || id != want && !pool.Resembles(id, want) {
			return c.name(p.value) + " is not the rule's number"
		}
	case pool.Constant(id).Has(ir.Undef):
		return "a constant has undef lanes"
	}
	return ""
}

func (c *comparison) name(ref code.Ref) string { return c.program.Name(&c.program.Values[ref]) }
