package steer

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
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
func (s *Steerer) ShareBases(offer func(cost.Extraction)) {
	p := s.whole
	if !p.Function.Attributes.ForSize() || len(p.Flow.Order) == 1 {
		return
	}
	s.takers = s.takers[:0] // each with the pointer that its address is an offset from
	for _, use := range p.Uses {
		address := &p.Values[use.Value]
		if p.IsOffset(address) && (use.Consumer == ir.Load || p.Function.Instrs[use.User].IsCall()) {
			s.takers = append(s.takers, taker{address.Args[0], use})
		}
	}
	s.eachValue(func(pointer *code.Value, takers []taker) {
		if len(takers) >= minFields && !isOnStack(p, pointer) && s.isIntact(pointer.Source) {
			s.shareBase(pointer, takers, offer)
		}
	})
}

const (
	// minFields is the fewest fields that could pay for a base.
	minFields = 4
	// smallOffset is as cheap as any offset but zero.
	smallOffset = 8
	// crowdingPrice is what a base must save for each instruction that it outlives. The more of those,
	// the likelier it is to cause a spill.
	crowdingPrice = cost.OneByte / 8
)

func (s *Steerer) shareBase(pointer *code.Value, takers []taker, offer func(cost.Extraction)) {
	reach := s.shortReach(takers[0].Use)
	fields := densest(s.farFields(takers, reach), 2*reach)
	if len(fields) < minFields {
		return
	}
	home := dominatorOf(s.whole.Flow, fields)
	// Within its own block, llc sees through the freeze.
	fields = slices.DeleteFunc(fields, func(f field) bool { return f.Block == home })
	if home == ir.NoBlock || len(fields) < minFields || s.isCrowded(home, fields) {
		return
	}
	// The base lies among its fields, and so inside their object, for the sake of conservative collectors.
	offset := min(fields[0].offset+reach, fields[len(fields)-1].offset)
	saving, price := savingOf(fields), s.offsetPrice(code.Use{Value: fields[0].Value}, offset)+savedRegisterPrice
	if price < saving {
		s.rebase(pointer, offset, home, fields)
		s.propose(saving, price, offer)
	}
}

// shortReach returns the greatest power of two whose negative costs an access no more than a small offset does.
func (s *Steerer) shortReach(like code.Use) int64 {
	like.Consumer, like.Accessed = ir.Load, s.whole.Values[like.Value].Type
	reach := int64(smallOffset)
	price := s.offsetPrice(like, -reach)
	for reach < code.MaxOffset && s.offsetPrice(like, -2*reach) <= price {
		reach *= 2
	}
	return reach
}

// farFields returns, in order, the fields whose offsets cost more than a short one.
func (s *Steerer) farFields(takers []taker, reach int64) (fields []field) {
	for _, t := range takers {
		address := &s.whole.Values[t.Value]
		offset, isKnown := s.whole.OffsetOf(address)
		if !isKnown || -reach <= offset && offset < reach || !s.isIntact(t.User) || !s.isIntact(address.Source) {
			continue
		}
		saving := s.offsetPrice(t.Use, offset) - s.offsetPrice(t.Use, -reach)
		if saving > 0 {
			fields = append(fields, field{t.Use, offset, saving})
		}
	}
	slices.SortStableFunc(fields, func(a, b field) int { return cmp.Compare(a.offset, b.offset) })
	return fields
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
		home = flow.CommonDominator(home, fields[i].Block, steps)
	}
	return home
}

// isCrowded reports whether too many instructions lie between a block and the fields that it dominates.
func (s *Steerer) isCrowded(home ir.BlockID, fields []field) bool {
	f, isVisited := s.whole.Function, map[ir.BlockID]bool{home: true}
	var pending []ir.BlockID
	for _, field := range fields {
		pending = append(pending, field.Block)
	}
	left := longestSpan(fields)
	for i := 0; i < len(pending) && left >= 0; i++ {
		if b := pending[i]; !isVisited[b] {
			isVisited[b] = true
			left -= int(f.Blocks[b].End - f.Blocks[b].First)
			pending = append(pending, s.whole.Flow.Predecessors(b)...)
		}
	}
	return left < 0
}

// offsetPrice returns what a use pays for an address like its own at another offset.
func (s *Steerer) offsetPrice(use code.Use, offset int64) float64 {
	like := &s.whole.Values[use.Value]
	s.sample.Reset(s.whole.Context)
	pointer := give(&s.sample, &s.whole.Values[like.Args[0]])
	use.Block = s.sample.Values[pointer].Block
	use.Value = s.offsetsLike(like, &s.sample).add(pointer, offset, use.Block)
	s.sample.Uses = append(s.sample.Uses, use)
	return s.price(&s.sample)
}
