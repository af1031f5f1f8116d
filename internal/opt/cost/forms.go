package cost

import (
	"math"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// inForm returns the demand for a class in a form other than a register. Most values have no other
// way into a form than through a register, and then no demand is made.
func (c *cover) inForm(class egraph.ID, block ir.BlockID, form uint8) handle {
	return c.stage(goal{demand: demand{class, block, false}, form: form})
}

// directly returns the demand for a class in a form, made by a tile that covers its operation.
func (c *cover) directly(class egraph.ID, block ir.BlockID, form uint8) handle {
	return c.stage(goal{demand: demand{class, block, true}, form: form})
}

// stage expands a demand for a form at once, and remembers it.
func (c *cover) stage(g goal) handle {
	index, _ := c.known.ensure(uint32(g.class), g.block)
	switch known := *c.slot(index, g.form, g.first); known {
	case visiting: // a form that is made from itself, round a cycle
		return impossible
	case unvisited:
	default:
		return known
	}
	*c.slot(index, g.form, g.first) = visiting
	var result handle
	if g.first {
		result = c.expandDirect(&g)
	} else {
		result = c.expandForm(&g)
	}
	*c.slot(index, g.form, g.first) = result
	return result
}

func (c *cover) expandForm(g *goal) handle {
	direct, chains := c.directly(g.class, g.block, g.form), c.model.chains[g.form]
	if len(chains) == 0 || c.isImmediate(g.class, direct) {
		return direct
	}
	if direct != impossible {
		c.addCopy(c.open(g), direct, 0)
	} else if c.isRegisterOnly(g) {
		return c.value(g.class, g.block, targets.Register)
	}
	c.addChains(g)
	return g.result()
}

// isImmediate reports whether a demand is for a constant that has just been offered for nothing.
func (c *cover) isImmediate(class egraph.ID, h handle) bool {
	if h == impossible || c.graph.ConstantNode(class) == 0 {
		return false
	}
	last := &c.options[len(c.options)-1]
	return last.demand == h && last.price == 0
}

// isRegisterOnly reports whether the one chain that leads to a goal's form is a free one from a register.
func (c *cover) isRegisterOnly(g *goal) (found bool) {
	for _, t := range c.model.chains[g.form] {
		switch price := c.chainPrice(t, g.class); {
		case math.IsNaN(price):
		case t.forms[0] == targets.Register && price == 0:
			found = true
		case t.forms[0] == targets.Register || c.directly(g.class, g.block, t.forms[0]) != impossible:
			return false
		}
	}
	return found
}

// chainPrice is NaN if a chain does not apply to a class.
func (c *cover) chainPrice(t *tile, class egraph.ID) float64 {
	if !t.Scope.Types[0].Allows(c.graph.Pool.Type(c.graph.TypeOf(class))) {
		return math.NaN()
	}
	return c.splitOf(c.graph.TypeOf(class)).price(t)
}

func (c *cover) expandDirect(g *goal) handle {
	if n := c.graph.ConstantNode(g.class); n != 0 {
		c.addTiles(g, n)
		return g.result()
	}
	if c.model.Target.Forms[g.form].Crosses && !c.isPlacedFloat(g.class) {
		if home := c.homeOf(g.class, g.block); home != g.block {
			return c.directly(g.class, home, g.form)
		}
	}
	for _, n := range c.graph.Forms(g.class) {
		switch {
		case c.graph.IsRefinement(n):
			if c.workSite(g.class, g.block) != 0 && c.mayRefine(n, g.block) {
				c.addRefinement(g, n, c.directly(c.graph.Operands(n)[0], g.block, g.form))
			}
		case len(c.model.byRoot[g.form][c.graph.Op(n)]) > 0 && c.mayCompute(n, g.class, g.block) != forbidden:
			c.addTiles(g, n)
		}
	}
	return g.result()
}

// isPlacedFloat reports whether a class is a float that the search may negate in its user's block.
func (c *cover) isPlacedFloat(class egraph.ID) bool {
	return c.classes[class].involution != ir.Unknown && c.graph.Pool.Type(c.graph.TypeOf(class)).IsFloat()
}

// addChains offers the tiles that make a goal's form from another form of the same class.
func (c *cover) addChains(g *goal) {
	for _, t := range c.model.chains[g.form] {
		price := c.chainPrice(t, g.class)
		if math.IsNaN(price) {
			continue
		}
		var source handle
		if t.forms[0] == targets.Register {
			source = c.value(g.class, g.block, targets.Register)
		} else {
			source = c.directly(g.class, g.block, t.forms[0])
		}
		if source != impossible {
			h := c.open(g)
			g.chained = true
			c.operands = append(c.operands, source)
			conversion := option{tile: t, price: price, nodes: -1, operands: int32(len(c.operands) - 1)}
			c.addOption(h, conversion, c.weigh(t, price, g.block))
		}
	}
}
