package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A pair is the two functions of a check, and what corresponds to what.
type pair struct {
	source, target *program
	// aligned is set if they have the same blocks and edges, and the same sites in the same order.
	// Otherwise no value has a twin.
	aligned bool
	// changed has the source's sites that tests must reach: those whose operands may differ.
	changed []ir.ValueID

	twin    []ir.ValueID // by target value: the source value that is computed the same way, or NoValue
	origins []ir.BlockID // where differences arise
}

func newPair(source, target *program) *pair {
	p := &pair{source: source, target: target, twin: slices.Repeat([]ir.ValueID{ir.NoValue}, len(target.code))}
	p.aligned = p.align()
	if !p.aligned {
		p.twin = slices.Repeat([]ir.ValueID{ir.NoValue}, len(target.code))
		for in := range source.reachable {
			if in.exposed && in.Op != ir.Unreachable {
				p.changed = append(p.changed, in.id)
			}
		}
		return p
	}
	p.matchPure()
	for p.dropFalseTwins() {
	}
	p.findChanges()
	p.findGuards()
	return p
}

// align pairs the arguments and the sites, and for a start the phis in order.
func (p *pair) align() bool {
	s, t := p.source, p.target
	if len(s.Blocks) != len(t.Blocks) {
		return false
	}
	for v := range ir.ValueID(s.arguments) {
		p.twin[v] = v
	}
	for b := range ir.BlockID(len(s.Blocks)) {
		before, after := s.filter(b, (*instr).isSite), t.filter(b, (*instr).isSite)
		if !slices.EqualFunc(before, after, func(x, y *instr) bool { return x.shape == y.shape }) ||
			!slices.Equal(s.Blocks[b].Successors, t.Blocks[b].Successors) && !p.swapped(b) {
			return false
		}
		for i, in := range after {
			p.twin[in.id] = before[i].id
		}
		before, after = s.filter(b, (*instr).isPhi), t.filter(b, (*instr).isPhi)
		for i := range min(len(before), len(after)) {
			if before[i].Operation == after[i].Operation && before[i].sort == after[i].sort {
				p.twin[after[i].id] = before[i].id
			}
		}
	}
	return true
}

// swapped reports whether a block ends in a branch whose two targets have changed places.
func (p *pair) swapped(b ir.BlockID) bool {
	before, after := p.source.Blocks[b].Successors, p.target.Blocks[b].Successors
	return p.source.Instrs[p.source.Blocks[b].End-1].Op == ir.Br && len(before) == 2 &&
		before[0] != before[1] && slices.Equal(after, []ir.BlockID{before[1], before[0]})
}

// A fingerprint is equal for pure instructions that do the same to the same source values.
type fingerprint struct {
	sem.Operation
	shape    string
	place    ir.ValueID // the source's next site if the instruction may trap, and otherwise its block's last
	operands [3]operandName
}

type operandName struct {
	value ir.ValueID
	text  string
	ir.Type
}

// nextSite returns the first site at or after v.
func (p *program) nextSite(v ir.ValueID) ir.ValueID {
	for !p.code[v].isSite() {
		v++
	}
	return v
}

// fingerprint names values by what inSource makes of them.
func (p *program) fingerprint(in *instr, inSource func(ir.ValueID) ir.ValueID) fingerprint {
	f := fingerprint{Operation: in.Operation, shape: in.shape, place: inSource(p.Blocks[in.block].End - 1)}
	if in.mayTrap() {
		f.place = inSource(p.nextSite(in.id))
	}
	for i := range in.operands {
		o := &in.operands[i]
		f.operands[i] = operandName{o.Value, o.text, o.Type}
		if o.Value != ir.NoValue {
			f.operands[i].value = inSource(o.Value)
		}
	}
	return f
}

// matchPure finds twins for the target's pure instructions, given those of the rest. No two share a
// twin: a copy of an instruction makes its own open choices.
func (p *pair) matchPure() {
	unclaimed := make(map[fingerprint][]ir.ValueID, len(p.source.code))
	for in := range p.source.reachable {
		if in.Op.Pure() {
			f := p.source.fingerprint(in, func(v ir.ValueID) ir.ValueID { return v })
			unclaimed[f] = append(unclaimed[f], in.id)
		}
	}
	for in := range p.target.reachable {
		if in.Op.Pure() {
			f := p.target.fingerprint(in, func(v ir.ValueID) ir.ValueID { return p.twin[v] })
			p.twin[in.id] = ir.NoValue
			if len(unclaimed[f]) > 0 {
				p.twin[in.id], unclaimed[f] = unclaimed[f][0], unclaimed[f][1:]
			}
		}
	}
}

func (p *pair) sameOperand(before, after *operand) bool {
	if after.Value == ir.NoValue {
		return before.Value == ir.NoValue && before.text == after.text
	}
	return before.Value != ir.NoValue && p.twin[after.Value] == before.Value
}

// sameOperands reports whether a target instruction and its twin get the same values.
func (p *pair) sameOperands(in *instr) bool {
	twin := &p.source.code[p.twin[in.id]]
	for i := range in.operands {
		before, after := &twin.operands[i], &in.operands[i]
		if in.isPhi() {
			before = twin.incoming(after.From)
		}
		if !p.sameOperand(before, after) {
			return false
		}
	}
	return in.Op != ir.Br || !p.swapped(in.block)
}

// dropFalseTwins parts phis whose inputs differ, and what is computed from them. It reports whether it found any.
func (p *pair) dropFalseTwins() (found bool) {
	for in := range p.target.reachable {
		if !in.isSite() && p.twin[in.id] != ir.NoValue && !p.sameOperands(in) {
			p.twin[in.id], found = ir.NoValue, true
		}
	}
	return found
}

func (p *pair) findChanges() {
	newTrap := false
	for in := range p.target.reachable {
		switch {
		case in.isSite():
			if newTrap || !p.sameOperands(in) || p.promisesMore(in) {
				p.changed = append(p.changed, p.twin[in.id])
			}
			newTrap = false
		case p.twin[in.id] != ir.NoValue:
		case in.isPhi():
			p.origins = append(p.origins, p.target.flow.Predecessors(in.block)...)
		default:
			p.origins, newTrap = append(p.origins, in.block), newTrap || in.mayTrap()
		}
	}
	slices.Sort(p.origins)
	p.origins = slices.Compact(p.origins)
}

// kept returns, by source value, whether it has a twin.
func (p *pair) kept() []bool {
	kept := make([]bool, len(p.source.code))
	for _, twin := range p.twin {
		if twin != ir.NoValue {
			kept[twin] = true
		}
	}
	return kept
}
