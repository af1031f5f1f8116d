package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A junction is a branch on an and, or on an or, of integer compares.
type junction struct {
	branch   code.Use
	op       ir.Op // And or Or, though a select may spell it
	second   int   // which operand of the condition is its second
	compares []code.Ref
}

// maxCompares bounds the size of a junction, which keeps the search linear.
const maxCompares = 16

// eachJunction visits those that extraction left intact.
func (c *Carrier) eachJunction(visit func(*junction)) {
	p := c.whole
	for _, use := range p.Uses {
		if use.Consumer != ir.Br {
			continue
		}
		j := junction{branch: use}
		j.op, j.second = logicOf(p, &p.Values[use.Value])
		if j.op == ir.Unknown || !c.isIntact(use.User) || !c.isIntact(p.Values[use.Value].Source) {
			continue
		}
		if c.addCompares(&j, use.Value, 0) {
			visit(&j)
		}
	}
}

// logicOf returns the connective that a truth value has, or ir.Unknown, and which operand is its second.
func logicOf(p *code.Program, v *code.Value) (op ir.Op, second int) {
	is := func(operand int, truth uint64) bool {
		arm := &p.Values[v.Args[operand]]
		return arm.Op == code.Constant && p.Pool.Fact(code.ConstantID(arm.Data)).UMin == truth
	}
	switch {
	case v.Op == ir.And, v.Op == ir.Or:
		return v.Op, 1
	case v.Op == ir.Select && is(2, 0):
		return ir.And, 1
	case v.Op == ir.Select && is(1, 1):
		return ir.Or, 2
	default:
		return ir.Unknown, 0
	}
}

// addCompares adds the leaves below a value of a junction, and reports whether all are fit to be.
func (c *Carrier) addCompares(j *junction, ref code.Ref, depth int) bool {
	p := c.whole
	v := &p.Values[ref]
	if max(depth, len(j.compares)) >= maxCompares {
		return false
	}
	if v.Op == ir.ICmp {
		j.compares = append(j.compares, ref)
		return true
	}
	op, second := logicOf(p, v)
	if op != j.op || v.Block != j.branch.Block || len(c.usersOf(ref)) > 1 {
		return false
	}
	return c.addCompares(j, v.Args[0], depth+1) && c.addCompares(j, v.Args[second], depth+1)
}

// JoinBranches offers to keep a junction's compares in one block, where each can be conditional on the last.
// llc branches between them unless a freeze stands in its way.
func (c *Carrier) JoinBranches(offer func(Extraction)) {
	p, price := c.whole, c.filter.model.Target.Overheads.Splitting
	if price == 0 {
		return
	}
	c.eachJunction(func(j *junction) {
		saving := price * float64(len(j.compares)-1)
		for _, compare := range j.compares {
			if c.isFreeInBranch(&p.Values[compare]) {
				saving--
			}
		}
		condition := &p.Values[j.branch.Value]
		old := c.begin(condition)
		frozen := addOperation(&c.after, code.Bare(ir.Freeze, condition.Type), j.branch.Block, ir.NoValue, old)
		c.redirect(taker{Use: j.branch}, old, frozen)
		c.propose(saving*p.Weights[j.branch.Block], 0, offer)
	})
}

// isFreeInBranch reports whether a branch can make a comparison by itself.
func (c *Carrier) isFreeInBranch(compare *code.Value) bool {
	branch := probeOfValue(c.whole, compare)
	branch.branches = true
	return c.filter.price(c.whole.Context, branch) == 0
}

// SplitBranches offers to have a branch on each of a junction's compares. llc computes them all as values
// instead if the second operand is quick. Inversions that cancel make that seem slow, and are folded later.
func (c *Carrier) SplitBranches(offer func(Extraction)) {
	p, price := c.whole, c.filter.model.Target.Overheads.Merging
	if price == 0 {
		return
	}
	c.eachJunction(func(j *junction) {
		condition := &p.Values[j.branch.Value]
		second := condition.Args[j.second]
		slack := c.mergingLimit(j) - c.delayOf(second, 0)
		if slack < 0 {
			return
		}
		old := c.begin(&p.Values[second])
		padded := old
		for range 2 * (1 + slack/2) {
			padded = addOperation(&c.after, code.Bare(ir.Not, condition.Type), j.branch.Block, ir.NoValue, padded)
		}
		operand := code.Use{Block: j.branch.Block, User: condition.Source, Operand: int32(j.second)}
		c.redirect(taker{Use: operand}, old, padded)
		c.propose(price*float64(len(j.compares)-1)*p.Weights[j.branch.Block], 0, offer)
	})
}

// mergingLimit returns the most cycles that llc spends on a junction's second operand to spare a branch.
func (c *Carrier) mergingLimit(j *junction) int {
	isOther := func(compare code.Ref) bool { return c.whole.Values[compare].Predicate() != ir.Equal }
	if j.op == ir.And && len(j.compares) == 2 && !slices.ContainsFunc(j.compares, isOther) {
		return 3
	}
	return 2
}

// delayOf returns about what llc takes for the cycles of a value, with those of all that only it uses.
func (c *Carrier) delayOf(ref code.Ref, depth int) (cycles int) {
	const ofLoad, maxDepth = 4, 4
	v := &c.whole.Values[ref]
	switch {
	case v.Op == ir.Load:
		return ofLoad
	case !v.Op.Pure() || len(c.usersOf(ref)) > 1 || depth > maxDepth:
		return 0
	case !slices.Contains([]ir.Op{ir.Trunc, ir.ZExt, ir.PtrToInt, ir.Freeze}, v.Op):
		cycles = 1
	}
	for _, arg := range v.Operands() {
		cycles += c.delayOf(arg, depth+1)
	}
	return cycles
}
