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

// directly returns the demand for a class in a form, made by an instruction that covers its operation.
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
	if len(chains) == 0 {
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

// isRegisterOnly reports whether the one chain that leads to a goal's form is a free one from a register.
func (c *cover) isRegisterOnly(g *goal) (found bool) {
	for _, in := range c.model.chains[g.form] {
		switch price := c.chainPrice(in, g.class); {
		case math.IsNaN(price):
		case in.forms[0] == targets.Register && price == 0:
			found = true
		case in.forms[0] == targets.Register || c.directly(g.class, g.block, in.forms[0]) != impossible:
			return false
		}
	}
	return found
}

// chainPrice is NaN if a chain does not apply to a class.
func (c *cover) chainPrice(in *instruction, class egraph.ID) float64 {
	if !in.Scope.Types[0].Allows(c.graph.Pool.Type(c.graph.TypeOf(class))) {
		return math.NaN()
	}
	return c.priceOf(in, c.splitOf(class))
}

func (c *cover) expandDirect(g *goal) handle {
	if n := c.graph.ConstantNode(g.class); n != 0 {
		c.addInstructions(g, n)
		return g.result()
	}
	if c.model.Target.Forms[g.form].Crosses && !c.isFloatingSign(g.class) && c.workSite(g.class, g.block) == 0 {
		if above := c.workAbove(c.family(g.class), g.block); above != 0 {
			return c.directly(g.class, c.sites.values[above].block, g.form)
		}
	}
	for n := range c.graph.Nodes(g.class) {
		if len(c.model.byRoot[g.form][c.graph.Op(n)]) > 0 && c.mayCompute(n, g.block) != forbidden {
			c.addInstructions(g, n)
		}
	}
	return g.result()
}

// isFloatingSign reports whether a class is a float that the search may sign in its user's block.
func (c *cover) isFloatingSign(class egraph.ID) bool {
	return c.classes[class].signs != 0 && c.isFloat(class)
}

// addChains offers the instructions that make a goal's form from another form of the same class.
func (c *cover) addChains(g *goal) {
	for _, in := range c.model.chains[g.form] {
		price := c.chainPrice(in, g.class)
		if math.IsNaN(price) {
			continue
		}
		var source handle
		if in.forms[0] == targets.Register {
			source = c.value(g.class, g.block, targets.Register)
		} else {
			source = c.directly(g.class, g.block, in.forms[0])
		}
		if source != impossible {
			h := c.open(g)
			g.chained = true
			c.operands = append(c.operands, source)
			c.addOption(h, option{instruction: in, price: price, nodes: -1, operands: int32(len(c.operands) - 1), demand: h}, c.weigh(in, price, g.block))
		}
	}
}
