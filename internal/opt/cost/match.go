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

// A matcher is the memory that matching tiles reuses.
type matcher struct {
	finder      code.Finder
	binding     code.Binding
	lastOffered handle // the demand that last got a tile
	members     map[membership]bool
}

type membership struct {
	set      *targets.ConstantSet
	pool     *code.Pool
	constant int // a whole word, since a key with padding is slow to hash
}

// A goal is a demand that is being given options. It joins the problem with the first of them.
type goal struct {
	demand
	handle         handle
	form           uint8
	involutionOnly bool
	chained        bool    // it can be made from another form, as a comparison is from flags
	changes        float64 // what each of its options adds to break ties
}

// An occurrence is a place where a tile's pattern has the right operators.
type occurrence struct {
	*tile
	nodes, refinements []egraph.NodeID
	variables          []egraph.ID
	blocks             [targets.MaxOperators * code.MaxOperands]ir.BlockID // by node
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

func (c *cover) splitOf(id code.TypeID) split {
	for int(id) >= len(c.splits) {
		c.splits = append(c.splits, split{})
	}
	if c.splits[id].count == 0 {
		c.splits[id] = c.model.legalize(c.graph.Pool.Type(id))
	}
	return c.splits[id]
}

func (c *cover) weigh(t *tile, price float64, block ir.BlockID) float64 {
	return price * c.weightOf(t, block) * c.unit
}

func (c *cover) weightOf(t *tile, block ir.BlockID) float64 {
	if t.constant { // llc loads a constant once for each block that uses it, but outside any loop
		return min(c.program.Weights[block], 1)
	}
	return c.program.Weights[block]
}

// addTiles offers each tile whose pattern has a node at its root.
func (c *cover) addTiles(g *goal, n egraph.NodeID) {
	label, subject := c.graph.Label(n), g.class
	if label.Op.Pure() && targets.PricedByOperand(label.Op) {
		subject = c.graph.Operands(n)[0]
	}
	split, compares := c.splitOf(c.graph.TypeOf(subject)), label.Op == ir.ICmp || label.Op == ir.FCmp
	// The two stages of a demand for a register share out the patterns that start with an involution.
	staged, covered := g.form == targets.Register && c.graph.Views.IsInvolution(label), false
	var below operatorSet
	for _, operand := range c.graph.Operands(n) {
		below |= c.classes[operand].operators
	}
	var best *tile // of the bare ones so far
	for _, t := range c.model.byRoot[g.form][label.Op] {
		if t.below&^below != 0 {
			continue
		}
		price := split.price(t)
		otherPredicate := compares && !t.Pattern.Predicate.Set.Has(label.Predicate())
		if math.IsNaN(price) || staged && t.plain != g.involutionOnly || otherPredicate {
			continue
		}
		if best != nil && best.outdoes(t, split) && !t.Is(targets.Forced) {
			covered = covered || t.plain // so the fallback's price must not undercut both
			continue
		}
		found := c.addOccurrences(g, t, c.finder.Find(c.graph, t.shape, n), price)
		if found && t.Is(targets.Forced) {
			return
		}
		covered = covered || found && t.plain
		if found && t.bare && best == nil {
			best = t
		}
	}
	covered = covered || compares && g.chained
	if !covered && g.form == targets.Register && staged == g.involutionOnly {
		t := c.model.fallback[label.Op.Arity()]
		price := split.price(t)
		if !label.Op.Pure() { // a constant or a load that the target does not mention
			price = 0
		}
		if best == nil || price < split.price(best) {
			c.addOccurrences(g, t, c.finder.Find(c.graph, t.shape, n), price)
		}
	}
}

// addOccurrences offers the last occurrences that the finder found, and drops them from it.
// It reports whether any has what the tile asks for.
func (c *cover) addOccurrences(g *goal, t *tile, count int, price float64) (found bool) {
	f, nodes, variables := &c.finder, len(t.shape.Nodes), len(t.shape.Variables)
	firstNode, firstVariable := len(f.Nodes)-count*nodes, len(f.Variables)-count*variables
	for i := range count {
		o := occurrence{
			tile: t, nodes: f.Nodes[firstNode+i*nodes:][:nodes], refinements: f.Refinements[firstNode+i*nodes:][:nodes],
			variables: f.Variables[firstVariable+i*variables:][:variables],
		}
		if c.fits(g, &o) {
			found = c.addOccurrence(g, &o, price) || found
		}
	}
	f.Forget(t.shape, count)
	return found
}

func (c *cover) addOccurrence(g *goal, o *occurrence, price float64) bool {
	var buffer [8]handle
	operands, refolded := buffer[:0], c.isRefolded(g, o.nodes[0])
	for i := range o.variables {
		operand := c.operandOf(g, o, i, refolded)
		if operand == impossible {
			return false
		}
		operands = append(operands, operand)
	}
	if o.constant && g.form == targets.Register && c.isHeld(g.class, g.block) {
		price = 0
	}
	if g.handle == c.lastOffered && c.repeatsLast(o, operands) {
		return true
	}
	added := option{
		tile: o.tile, price: price, changes: g.changes > 0,
		nodes: int32(len(c.matched)), operands: int32(len(c.operands)),
	}
	cost := c.weigh(o.tile, price, g.block) + g.changes
	for i, n := range o.nodes {
		m := matchedNode{n, o.refinements[i], o.blocks[i]}
		extra, changes := c.tieBreak(m)
		c.matched, cost, added.changes = append(c.matched, m), cost+extra, added.changes || changes
	}
	c.operands, c.lastOffered = append(c.operands, operands...), c.open(g)
	c.addOption(c.lastOffered, added, cost)
	return true
}

// operandOf returns the demand for one of an occurrence's variables.
func (c *cover) operandOf(g *goal, o *occurrence, variable int, refolded bool) handle {
	class, form, block := o.variables[variable], o.forms[variable], o.blocks[o.shape.Holders[variable]]
	info := &c.classes[class]
	switch {
	case o.loaded[variable] && !info.fromMemory, o.computed[variable] && !c.isComputedIn(class, block),
		o.argument[variable] && !info.fromCaller:
		return impossible
	case g.involutionOnly && form == targets.Register:
		return c.underInvolution(o.nodes[0], block)
	case c.graph.ConstantNode(class) != 0:
		return c.value(class, block, form)
	case o.unsigned[variable], refolded && c.isSigned(class) && !info.isLoad && c.isFactor(o.nodes[0], class):
		return c.plain(class, block)
	default:
		return c.value(class, block, form)
	}
}

// isComputedIn reports whether a class is [targets.Computed] in a block.
func (c *cover) isComputedIn(class egraph.ID, block ir.BlockID) bool {
	if input := c.local[class].input; input != 0 {
		f, v := c.program.Function, &c.program.Values[input-1]
		return f != nil && v.Block == block && v.Source != ir.NoValue && isArithmetic(f.Instrs[v.Source].Op)
	}
	return c.workSite(class, block) != 0 && slices.ContainsFunc(c.graph.Forms(class), func(n egraph.NodeID) bool {
		return isArithmetic(c.graph.Label(n).Op)
	})
}

func isArithmetic(op ir.Op) bool {
	switch op {
	case ir.Add, ir.Sub, ir.Neg, ir.And, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr:
		return true
	default:
		return false
	}
}

// isRefolded reports whether a node is a new operation on a constant, into which llc would move
// any sign from the other operand. Giving that operand a sign would only undo the rewrite.
func (c *cover) isRefolded(g *goal, n egraph.NodeID) bool {
	if !c.model.refolds[c.graph.Op(n)] || !c.isNew(n, g.block) {
		return false
	}
	operands := c.graph.Operands(n)
	isConstant := func(class egraph.ID) bool { return c.graph.ConstantNode(class) != 0 }
	// To llc an inversion is an xor with a constant, which it moves among other xors as it likes.
	return c.graph.Label(n).Op == ir.Xor || slices.ContainsFunc(operands[:min(len(operands), 2)], isConstant)
}

// isSigned reports whether a class can be had as a sign on another. A program's own graph has no views.
func (c *cover) isSigned(class egraph.ID) bool {
	return c.classes[class].involution != ir.Unknown || !c.searching && c.graph.Label(egraph.NodeID(class)).Op.IsSign()
}

// isFactor reports whether a class is one of a node's first two operands, and so not an addend.
func (c *cover) isFactor(n egraph.NodeID, class egraph.ID) bool {
	operands := c.graph.Operands(n)
	return slices.Contains(operands[:min(len(operands), 2)], class)
}

// isHeld reports whether a class is a constant that the rest of a block loads anyway.
func (c *cover) isHeld(class egraph.ID, block ir.BlockID) bool {
	return c.program.Held[code.PlacedConstant{Constant: c.graph.ConstantOf(class), Block: block}] > 0
}

// repeatsLast reports whether an option is the last one with two operands swapped to no effect.
func (c *cover) repeatsLast(o *occurrence, operands []handle) bool {
	if len(c.options) == 0 || len(operands) < 2 || o.nodes[0] == 0 {
		return false
	}
	last := c.options[len(c.options)-1]
	isNode := func(m matchedNode, n egraph.NodeID) bool { return m.node == n }
	if last.tile != o.tile || last.nodes < 0 || !slices.EqualFunc(c.matched[last.nodes:], o.nodes, isNode) {
		return false
	}
	previous := c.operands[last.operands:]
	return previous[0] == operands[1] && previous[1] == operands[0] && slices.Equal(previous[2:], operands[2:])
}

// fits reports whether a tile can cover an occurrence for a goal, and finds the block of each node.
func (c *cover) fits(g *goal, o *occurrence) bool {
	if o.Is(targets.Recombined) && !c.isAllOriginal(o, g.block) {
		return false
	}
	o.blocks[0] = g.block
	for i, n := range o.nodes {
		t := o.shape.Nodes[i]
		if i > 0 {
			o.blocks[i] = o.blocks[t.Parent]
		}
		switch {
		case t.Kind != pattern.Operation:
			if set := o.sets[i]; set != nil && !c.isMember(set, code.ConstantID(c.graph.Data(n))) {
				return false
			}
		case c.isPrintedSwapped(n, o.blocks[i]):
			return false
		case i > 0 || g.form != targets.Register && o.Is(targets.Sole):
			if !c.mayAbsorb(o, i) {
				return false
			}
		}
	}
	return !o.binds || c.binding.Bind(c.graph, o.shape, o.nodes, o.variables)
}

// isPrintedSwapped reports whether a node is a new comparison with a constant on the left. Lowering puts
// that on the right, so only the node that has it there can say what it costs.
func (c *cover) isPrintedSwapped(n egraph.NodeID, block ir.BlockID) bool {
	return comparesConstantFirst(c.graph, n) && c.isNew(n, block)
}

func comparesConstantFirst(g *code.Graph, n egraph.NodeID) bool {
	op := g.Label(n).Op
	if op != ir.ICmp && op != ir.FCmp {
		return false
	}
	return g.ConstantNode(g.Operands(n)[0]) != 0 && g.ConstantNode(g.Operands(n)[1]) == 0
}

// isAllOriginal reports whether the program has an occurrence as it stands. New code has no need of
// llc's own combines, since the rules reach what those make.
func (c *cover) isAllOriginal(o *occurrence, block ir.BlockID) bool {
	return !slices.ContainsFunc(o.nodes, func(n egraph.NodeID) bool { return c.isNew(n, block) })
}

func (c *cover) isMember(set *targets.ConstantSet, constant code.ConstantID) bool {
	key := membership{set, c.graph.Pool, int(constant)}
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

// mayAbsorb reports whether a tile may compute one of its nodes in passing, without keeping its value.
func (c *cover) mayAbsorb(o *occurrence, index int) bool {
	g, n := c.graph, o.nodes[index]
	class := g.ClassOf(n)
	if refinement := o.refinements[index]; refinement != 0 {
		if c.chooses(class) || c.makesChoices(refinement) || c.isOutside(class) || c.local[c.kin(class)].hasInput {
			return false
		}
		class = g.ClassOf(refinement)
	}
	if o.Is(targets.Crosses) && index > 0 && g.Label(n).Op.Pure() {
		o.blocks[index] = c.homeOf(class, o.blocks[index])
	}
	site := c.mayCompute(n, class, o.blocks[index])
	return site == anywhere ||
		site != forbidden && (!o.needsSoleUse(index, g.Label(n).Op) || c.sites.values[site].uses <= 1)
}

// needsSoleUse reports whether llc selects a tile only if nothing else uses one of its nodes.
func (t *tile) needsSoleUse(index int, op ir.Op) bool {
	if index == 0 {
		return t.Is(targets.Sole) && t.Form != targets.Register
	}
	return op == ir.Load || op.Pure() && !t.Is(targets.Shared) && (!op.IsSign() || t.Is(targets.Unshared))
}

// What mayCompute returns when it has no site to give.
const (
	forbidden int32 = 0
	anywhere  int32 = -1
)

// mayCompute returns the site at which a node may be computed in a block, for its class or one that it refines.
func (c *cover) mayCompute(n egraph.NodeID, class egraph.ID, block ir.BlockID) int32 {
	switch label := c.graph.Label(n); {
	case label.Op == ir.Load && c.leaf(n, block) != nil && (c.searching || len(c.graph.Users.Of(c.graph.Leaf(n))) == 1):
		return anywhere
	case c.graph.Views.IsInvolution(label) && c.mayInvolve(n, block):
		return anywhere
	case !label.Op.Pure() || c.graph.Views.IsInvolution(label):
		return forbidden
	}
	site := c.workSite(class, block)
	if site == forbidden && c.local[class].present && c.local[class].input == 0 && c.isCopyable(n) {
		return anywhere
	}
	return site
}
