package cost

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// A matcher is the memory that matching instructions reuses.
type matcher struct {
	finder      code.Finder
	binding     code.Binding
	lastOffered handle // the demand that last got an instruction
	members     map[membership]bool
}

type membership struct {
	set      *targets.ConstantSet
	pool     *code.Pool
	constant code.ConstantID
}

// A goal is a demand that is being given options. It joins the problem with the first of them.
type goal struct {
	demand
	handle    handle
	form      uint8
	signsOnly bool
	chained   bool // it can be made from another form, as a comparison is from flags
}

func (c *cover) open(g *goal) handle {
	if g.handle == unvisited {
		g.handle = c.newDemand(g.demand)
	}
	return g.handle
}

func (g *goal) result() handle {
	if g.handle == unvisited {
		return impossible
	}
	return g.handle
}

func (c *cover) splitOf(class egraph.ID) split {
	id := c.graph.TypeOf(class)
	for int(id) >= len(c.splits) {
		c.splits = append(c.splits, split{})
	}
	if c.splits[id].count == 0 {
		c.splits[id] = c.model.legalize(c.graph.Pool.Type(id))
	}
	return c.splits[id]
}

// priceOf is NaN if an instruction does not apply to a type, or is not tried in a search.
func (c *cover) priceOf(in *instruction, s split) float64 {
	if c.floating && in.Is(targets.Recombined) {
		return math.NaN()
	}
	return s.price(in)
}

func (c *cover) weigh(in *instruction, price float64, block ir.BlockID) float64 {
	return price * c.weightOf(in, block) * c.unit
}

// addInstructions offers each instruction whose pattern has a node at its root.
func (c *cover) addInstructions(g *goal, n egraph.NodeID) {
	label, subject := c.graph.Label(n), g.class
	if targets.PricedByOperand(label.Op) {
		subject = c.graph.Operands(n)[0]
	}
	split, compares := c.splitOf(subject), label.Op == ir.ICmp || label.Op == ir.FCmp
	// The two stages of a demand for a register share out the patterns that start with a floating sign.
	staged, covered := g.form == targets.Register && c.floats(label), false
	for _, in := range c.model.byRoot[g.form][label.Op] {
		price := c.priceOf(in, split)
		if math.IsNaN(price) || staged && in.signs != g.signsOnly || compares && !in.Pattern.Predicate.Set.Has(label.Predicate()) {
			continue
		}
		found := c.addOccurrences(g, in, c.finder.Find(c.graph, in.shape, n), price, 0)
		if found && in.Is(targets.Forced) {
			return
		}
		covered = covered || found && in.plain
	}
	covered = covered || compares && g.chained
	if !covered && g.form == targets.Register && staged == g.signsOnly {
		in := c.model.fallback[label.Op.Arity()]
		price := split.price(in)
		if !label.Op.Pure() { // a constant or a load that the target does not mention
			price = 0
		}
		c.addOccurrences(g, in, c.finder.Find(c.graph, in.shape, n), price, 0)
	}
}

// addConsumers offers the instructions that price an outside user's operand. It reports whether
// one of them takes any value.
func (c *cover) addConsumers(g *goal, consumer ir.Op, changes float64) (covered bool) {
	if consumer == ir.Unknown {
		return false
	}
	for _, in := range c.model.byRoot[targets.Register][consumer] {
		if price := c.priceOf(in, c.splitOf(g.class)); !math.IsNaN(price) {
			found := c.addOccurrences(g, in, c.finder.FindUse(c.graph, in.shape, g.class), price, changes)
			covered = covered || found && in.plain
		}
	}
	return covered
}

// addOccurrences offers the last occurrences that the finder found, and drops them from it.
// It reports whether any has what the instruction asks for.
func (c *cover) addOccurrences(g *goal, in *instruction, count int, price, changes float64) (found bool) {
	f, nodes, variables := &c.finder, len(in.shape.Nodes), len(in.shape.Variables)
	firstNode, firstVariable := len(f.Nodes)-count*nodes, len(f.Variables)-count*variables
	for i := range count {
		matched, bound := f.Nodes[firstNode+i*nodes:][:nodes], f.Variables[firstVariable+i*variables:][:variables]
		if c.fits(g, in, matched, bound) {
			found = c.addOccurrence(g, in, matched, bound, price, changes) || found
		}
	}
	f.Nodes, f.Variables = f.Nodes[:firstNode], f.Variables[:firstVariable]
	return found
}

func (c *cover) addOccurrence(g *goal, in *instruction, nodes []egraph.NodeID, variables []egraph.ID, price, changes float64) bool {
	var buffer [8]handle
	operands, refolded := buffer[:0], c.isRefolded(g, nodes[0])
	for i, class := range variables {
		var operand handle
		switch {
		case g.signsOnly && in.forms[i] == targets.Register:
			operand = c.twinOf(class, code.SignOf(c.graph.Label(nodes[0]).Op), g.block)
		case c.graph.ConstantOf(class) != 0:
			operand = c.value(class, g.block, in.forms[i])
		case in.unsigned[i], refolded && c.classes[class].signs != 0 && !c.classes[class].isLoad && c.isFactor(nodes[0], class):
			operand = c.unsigned(class, g.block)
		default:
			operand = c.value(class, g.block, in.forms[i])
		}
		if operands = append(operands, operand); operand == impossible {
			return false
		}
	}
	if in.constant && g.form == targets.Register && c.isHeld(g.class) {
		price = 0
	}
	if g.handle == c.lastOffered && c.repeatsLast(in, nodes, operands) {
		return true
	}
	for _, n := range nodes {
		changes += c.changes(n, g.block)
	}
	h, o := c.open(g), option{instruction: in, price: price, nodes: int32(len(c.matched)), operands: int32(len(c.operands))}
	c.matched, c.operands, c.lastOffered = append(c.matched, nodes...), append(c.operands, operands...), h
	c.addOption(h, o, c.weigh(in, price, g.block)+changes)
	return true
}

func (c *cover) weightOf(in *instruction, block ir.BlockID) float64 {
	if in.constant { // llc loads a constant once for each block that uses it, but outside any loop
		return min(c.program.Weights[block], 1)
	}
	return c.program.Weights[block]
}

// isRefolded reports whether a node is a new operation on a constant, into which llc would move
// any sign from the other operand. Giving that operand a sign would only undo the rewrite.
func (c *cover) isRefolded(g *goal, n egraph.NodeID) bool {
	if !c.floating || n == 0 || !c.model.refolds[c.graph.Op(n)] || c.original.find(uint32(n), g.block) != 0 {
		return false
	}
	operands := c.graph.Operands(n)
	// To llc an inversion is an xor with a constant, which it moves among other xors as it likes.
	return c.graph.Label(n).Op == ir.Xor || slices.ContainsFunc(operands[:min(len(operands), 2)], func(class egraph.ID) bool { return c.graph.ConstantOf(class) != 0 })
}

// isFactor reports whether a class is one of a node's first two operands, and so not an addend.
func (c *cover) isFactor(n egraph.NodeID, class egraph.ID) bool {
	operands := c.graph.Operands(n)
	return operands[0] == class || operands[1] == class
}

// isHeld reports whether a class is a constant that the rest of its block loads anyway. The
// program counts uses by function, which tells that only if there is no other block.
func (c *cover) isHeld(class egraph.ID) bool {
	constant := c.graph.ConstantOf(class)
	return len(c.program.Weights) == 1 && int(constant) < len(c.program.Held) && c.program.Held[constant] > 0
}

// repeatsLast reports whether an option is the last one with two operands swapped to no effect.
func (c *cover) repeatsLast(in *instruction, nodes []egraph.NodeID, operands []handle) bool {
	if len(c.options) == 0 || len(operands) < 2 || nodes[0] == 0 {
		return false
	}
	last := c.options[len(c.options)-1]
	if last.instruction != in || !slices.Equal(c.matched[last.nodes:], nodes) {
		return false
	}
	previous := c.operands[last.operands:]
	return previous[0] == operands[1] && previous[1] == operands[0] && slices.Equal(previous[2:], operands[2:])
}

// fits reports whether an instruction can cover an occurrence in the goal's block.
func (c *cover) fits(g *goal, in *instruction, nodes []egraph.NodeID, variables []egraph.ID) bool {
	for i, n := range nodes {
		switch t := in.shape.Nodes[i]; {
		case t.Kind != pattern.Operation:
			if set := in.sets[i]; set != nil && !c.isMember(set, code.ConstantID(c.graph.Data(n))) {
				return false
			}
		case i > 0 || g.form != targets.Register && in.Is(targets.Sole):
			if !c.mayAbsorb(g, in, n, i == 0) {
				return false
			}
		}
	}
	return !in.binds || c.binding.Bind(c.graph, in.shape, nodes, variables)
}

func (c *cover) isMember(set *targets.ConstantSet, constant code.ConstantID) bool {
	key := membership{set, c.graph.Pool, constant}
	is, ok := c.members[key]
	if !ok {
		if c.members == nil {
			c.members = map[membership]bool{}
		}
		is = set.Has(c.graph.Pool.Constant(constant))
		c.members[key] = is
	}
	return is
}

// mayAbsorb reports whether an instruction may compute a node in passing, without keeping its value.
func (c *cover) mayAbsorb(g *goal, in *instruction, n egraph.NodeID, isRoot bool) bool {
	site, label := c.mayCompute(n, g.block), c.graph.Label(n)
	switch {
	case site == forbidden:
		return false
	case site == anywhere, !isRoot && (in.Is(targets.Shared) || label.Op.IsSign() && !in.Is(targets.Unshared)):
		return true
	default:
		return c.sites.values[site].uses <= 1
	}
}

// What mayCompute returns when it has no site to give.
const (
	forbidden int32 = 0
	anywhere  int32 = -1
)

// mayCompute returns the site at which a node may be computed in a block.
func (c *cover) mayCompute(n egraph.NodeID, block ir.BlockID) int32 {
	switch label := c.graph.Label(n); {
	case label.Op == ir.Load && c.leafBlock(n) == block, c.floats(label) && c.maySign(n, block):
		return anywhere
	case !label.Op.Pure() || c.floats(label):
		return forbidden
	default:
		return c.workSite(c.graph.ClassOf(n), block)
	}
}
