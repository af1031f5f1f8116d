package cost

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A field is an address at a constant offset from a pointer, where an access or a call takes it.
type field struct {
	code.Use
	offset int64
	saving float64 // if the offset were short
}

// ShareBases offers to reach the far fields of an object from a second pointer into it, with offsets that
// take fewer bytes. A freeze keeps llc from folding that pointer's own offset back into each access.
// It takes a register, so it is offered only where size counts.
func (c *Carrier) ShareBases(offer func(Extraction)) {
	p := c.whole
	if !isForSize(p.Function) || len(p.Flow.Order) == 1 {
		return
	}
	c.takers = c.takers[:0] // each with the pointer that its address is an offset from
	for _, use := range p.Uses {
		address := &p.Values[use.Value]
		if isOffset(p, address) && (use.Consumer == ir.Load || isCall(p.Function.Instrs[use.User])) {
			c.takers = append(c.takers, taker{address.Args[0], use})
		}
	}
	c.eachValue(func(pointer *code.Value, takers []taker) {
		if len(takers) >= minFields && !isOnStack(p, pointer) && c.isIntact(pointer.Source) {
			c.shareBase(pointer, takers, offer)
		}
	})
}

const (
	// minFields is the fewest fields that could pay for a base.
	minFields = 4
	// maxFieldOffset keeps sums of offsets from overflowing on any machine.
	maxFieldOffset = 1 << 28
	// smallOffset is as cheap as any offset but zero.
	smallOffset = 8
	// crowdingPrice is what a base must save for each instruction that it outlives. The more of those,
	// the likelier it is to cause a spill.
	crowdingPrice = oneByte / 8
)

func (c *Carrier) shareBase(pointer *code.Value, takers []taker, offer func(Extraction)) {
	reach := c.shortReach(takers[0].Use)
	fields := densest(c.farFields(takers, reach), 2*reach)
	if len(fields) < minFields {
		return
	}
	home := dominatorOf(c.whole.Flow, fields)
	// Within its own block, llc sees through the freeze.
	fields = slices.DeleteFunc(fields, func(f field) bool { return f.Block == home })
	if home == ir.NoBlock || len(fields) < minFields || c.isCrowded(home, fields) {
		return
	}
	// The base lies among its fields, and so inside their object, for the sake of conservative collectors.
	offset := min(fields[0].offset+reach, fields[len(fields)-1].offset)
	saving, price := savingOf(fields), c.offsetPrice(code.Use{Value: fields[0].Value}, offset)+savedRegisterPrice
	if price < saving {
		c.rebase(pointer, offset, home, fields)
		c.propose(saving, price, offer)
	}
}

// shortReach returns the greatest power of two whose negative costs an access no more than a small offset does.
func (c *Carrier) shortReach(like code.Use) int64 {
	like.Consumer, like.Accessed = ir.Load, c.whole.Values[like.Value].Type
	reach := int64(smallOffset)
	price := c.offsetPrice(like, -reach)
	for reach < maxFieldOffset && c.offsetPrice(like, -2*reach) <= price {
		reach *= 2
	}
	return reach
}

// farFields returns, in order, the fields whose offsets cost more than a short one.
func (c *Carrier) farFields(takers []taker, reach int64) (fields []field) {
	for _, t := range takers {
		address := &c.whole.Values[t.Value]
		offset, isKnown := offsetOf(c.whole, address)
		if !isKnown || -reach <= offset && offset < reach || !c.isIntact(t.User) || !c.isIntact(address.Source) {
			continue
		}
		saving := c.offsetPrice(t.Use, offset) - c.offsetPrice(t.Use, -reach)
		if saving > 0 {
			fields = append(fields, field{t.Use, offset, saving})
		}
	}
	slices.SortStableFunc(fields, func(a, b field) int { return cmp.Compare(a.offset, b.offset) })
	return fields
}

// offsetOf returns the bytes that an address adds to a scalar pointer, if they are from 0 to maxFieldOffset.
func offsetOf(p *code.Program, address *code.Value) (offset int64, isKnown bool) {
	product := big.NewInt(1)
	for _, arg := range address.Args[1:] {
		if p.Values[arg].Op != code.Constant {
			return 0, false
		}
		factor := p.Pool.Constant(code.ConstantID(p.Values[arg].Data))
		if factor.Type.Bits < 32 || !factor.IsSplat() {
			return 0, false
		}
		product.Mul(product, factor.Lanes[0].Bits)
	}
	return product.Int64(), !p.Pool.Type(address.Type).IsVector() && product.Cmp(big.NewInt(maxFieldOffset)) <= 0
}

// densest returns the run of sorted fields that saves most, among those that are less than a width apart.
func densest(fields []field, width int64) (best []field) {
	var first int
	var saving, bestSaving float64
	for last, f := range fields {
		saving += f.saving
		for ; f.offset-fields[first].offset >= width; first++ {
			saving -= fields[first].saving
		}
		if saving > bestSaving {
			best, bestSaving = fields[first:last+1], saving
		}
	}
	return best
}

func savingOf(fields []field) (sum float64) {
	for _, f := range fields {
		sum += f.saving
	}
	return sum
}

// longestSpan is the most instructions that a base may outlive for the sake of some fields.
func longestSpan(fields []field) int { return int(savingOf(fields) / crowdingPrice) }

// dominatorOf returns the nearest block that dominates some fields, or none if that is too far from them.
func dominatorOf(flow *ir.Flow, fields []field) ir.BlockID {
	home, steps := fields[0].Block, longestSpan(fields)
	for i := 1; i < len(fields) && home != ir.NoBlock; i++ {
		home = commonDominator(flow, home, fields[i].Block, steps)
	}
	return home
}

// isCrowded reports whether too many instructions lie between a block and the fields that it dominates.
func (c *Carrier) isCrowded(home ir.BlockID, fields []field) bool {
	f, isVisited := c.whole.Function, map[ir.BlockID]bool{home: true}
	var pending []ir.BlockID
	for _, field := range fields {
		pending = append(pending, field.Block)
	}
	left := longestSpan(fields)
	for i := 0; i < len(pending) && left >= 0; i++ {
		if b := pending[i]; !isVisited[b] {
			isVisited[b] = true
			left -= int(f.Blocks[b].End - f.Blocks[b].First)
			pending = append(pending, c.whole.Flow.Predecessors(b)...)
		}
	}
	return left < 0
}

// offsetPrice returns what a use pays for an address like its own at another offset.
func (c *Carrier) offsetPrice(use code.Use, offset int64) float64 {
	like := &c.whole.Values[use.Value]
	c.sample.Reset(c.whole.Context)
	pointer := give(&c.sample, &c.whole.Values[like.Args[0]])
	use.Block = c.sample.Values[pointer].Block
	use.Value = c.offsetsLike(like, &c.sample).add(pointer, offset, use.Block)
	c.sample.Uses = append(c.sample.Uses, use)
	return c.price(&c.sample)
}
