package cost

import (
	"math/bits"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A polarity decides which twin of each value does the work, so that few signs are applied.
//
// It is for pieces too tangled for the solver, which must weigh every instruction and loses its way
// among the many choices of equal price. This beam search runs from the inputs down and counts only
// signs. Held to its decisions, the solver has little left to choose.
type polarity struct {
	*survey
	members   []member   // by class
	decisions []decision // one for each value with its twins, in the program's order
	beam      []partial
	next      []partial
	trail     []step
	freeSlots uint64
}

// A decision is among a value's class and its twins.
type decision struct {
	classes  [1 + code.NumSigns]egraph.ID
	slot     int // of its two bits in a state while users are still to come, or -1
	lastUser int
	uses     [1 + code.NumSigns]int8 // whether an outside user needs each class
	expires  []int                   // the decisions of which it is the last user
}

// A member is a class's place in a decision.
type member struct {
	decision int32 // plus one
	index    uint8
}

// A partial is one way to make the decisions so far.
type partial struct {
	state state
	signs int
	last  step
}

// A state holds the choice of each decision that has a slot.
type state [2]uint64

func (s state) get(slot int) uint8 { return uint8(s[0]>>slot&1 | s[1]>>slot&1<<1) }

func (s state) with(slot int, choice uint8) state {
	if slot < 0 {
		return s
	}
	return state{s[0]&^(1<<slot) | uint64(choice&1)<<slot, s[1]&^(1<<slot) | uint64(choice>>1)<<slot}
}

type step struct {
	earlier int32
	choice  uint8
}

const (
	beamWidth   = 48
	maxLag      = 2  // signs
	lookThrough = 2  // classes that only rules made
	manySigns   = 32 // more than any real count
)

// narrow forbids the work of each class whose twin is to do it.
func (p *polarity) narrow(c *cover) {
	p.survey = &c.survey
	p.list()
	choices := p.search()
	for n, o := range c.options {
		d := c.demands[c.problem.ClassOf(extract.Node(n))]
		if m := p.members[d.class]; d.first && (o.nodes >= 0 || o.refines) && m.decision != 0 && choices[m.decision-1] != m.index {
			c.problem.Forbid(extract.Node(n))
		}
	}
}

func (p *polarity) list() {
	g := p.graph
	p.members, p.decisions = zeroed(p.members, g.IDLimit()), p.decisions[:0]
	for i := range p.program.Values {
		v := &p.program.Values[i]
		if g.ConstantOf(v.Class) != 0 || p.members[v.Class].decision != 0 {
			continue
		}
		d := decision{classes: [1 + code.NumSigns]egraph.ID{v.Class}, slot: -1, lastUser: len(p.decisions)}
		for k := range d.classes {
			if k > 0 {
				d.classes[k] = g.Twin(v.Class, code.Sign(k-1))
			}
			if class := d.classes[k]; class != 0 && p.members[class].decision == 0 {
				p.members[class] = member{int32(len(p.decisions) + 1), uint8(k)}
			} else {
				d.classes[k] = 0
			}
		}
		p.decisions = append(p.decisions, d)
	}
	for i := range p.program.Values {
		p.noteUser(&p.program.Values[i])
	}
	for _, use := range p.program.Uses {
		if m := p.members[p.program.Values[use.Value].Class]; m.decision != 0 && use.Consumer != ir.Br {
			p.decisions[m.decision-1].uses[m.index] = 1
		}
	}
	for i, d := range p.decisions {
		p.decisions[d.lastUser].expires = append(p.decisions[d.lastUser].expires, i)
	}
}

// noteUser keeps a value's operands in the state until the value is decided.
func (p *polarity) noteUser(v *code.Value) {
	keep := func(operand code.Ref) {
		user, used := p.members[v.Class].decision, p.members[p.program.Values[operand].Class].decision
		if user != 0 && used != 0 {
			earlier := &p.decisions[min(user, used)-1]
			earlier.lastUser = max(earlier.lastUser, int(max(user, used)-1))
		}
	}
	for _, arg := range v.Operands() {
		keep(arg)
	}
	for _, edge := range p.program.Incoming(v) {
		keep(edge.Value)
	}
}

// search returns the choice for each decision.
func (p *polarity) search() []uint8 {
	p.beam, p.trail, p.freeSlots = append(p.beam[:0], partial{last: step{earlier: -1}}), p.trail[:0], ^uint64(0)
	for i := range p.decisions {
		p.extend(i)
		p.keepBest()
		for k := range p.beam {
			p.trail = append(p.trail, p.beam[k].last)
			p.beam[k].last.earlier = int32(len(p.trail) - 1)
		}
	}
	choices := make([]uint8, len(p.decisions))
	for i, at := len(choices)-1, p.beam[0].last.earlier; i >= 0; i, at = i-1, p.trail[at].earlier {
		choices[i] = p.trail[at].choice
	}
	return choices
}

// keepBest makes the beam of the best distinct states in next, none far behind the first.
func (p *polarity) keepBest() {
	least := slices.MinFunc(p.next, func(a, b partial) int { return a.signs - b.signs }).signs
	p.beam = p.beam[:0]
	for signs := least; signs <= least+maxLag; signs++ {
		for i := 0; i < len(p.next) && len(p.beam) < beamWidth; i++ {
			next := &p.next[i]
			if next.signs == signs && !slices.ContainsFunc(p.beam, func(kept partial) bool { return kept.state == next.state }) {
				p.beam = append(p.beam, *next)
			}
		}
	}
}

// extend fills next with each way to make one more decision.
func (p *polarity) extend(index int) {
	d := &p.decisions[index]
	slot := -1
	if p.freeSlots != 0 {
		slot = bits.TrailingZeros64(p.freeSlots)
		p.freeSlots &^= 1 << slot
	}
	p.next = p.next[:0]
	for _, from := range p.beam {
		for k, class := range d.classes {
			if class == 0 {
				continue
			}
			d.slot = -1
			signs := from.signs + p.signsToCompute(from.state, class, lookThrough)
			now := from.state.with(slot, uint8(k))
			d.slot = slot
			for other, uses := range d.uses {
				if other != k {
					signs += int(uses)
				}
			}
			for _, expired := range d.expires {
				signs += p.signsRoundLoop(now, expired)
			}
			for _, expired := range d.expires {
				now = now.with(p.decisions[expired].slot, 0)
			}
			p.next = append(p.next, partial{now, signs, step{from.last.earlier, uint8(k)}})
		}
	}
	for _, expired := range d.expires {
		if e := &p.decisions[expired]; e.slot >= 0 {
			p.freeSlots, e.slot = p.freeSlots|1<<e.slot, -1
		}
	}
}

// signsToCompute counts what a class's best work needs besides the values that come for nothing.
func (p *polarity) signsToCompute(s state, class egraph.ID, depth int) int {
	g, least := p.graph, manySigns
	for n := range g.Nodes(class) {
		if label := g.Label(n); label.Op == ir.Phi {
			least = min(least, p.signsOnEdges(s, n))
		} else if !label.IsBareSign() {
			sum := 0
			for _, operand := range g.Operands(n) {
				sum += p.signsToUse(s, operand, depth, 1)
			}
			least = min(least, sum)
		}
	}
	for link := p.classes[class].refinement; link != 0; link = p.refinements[link].next {
		least = min(least, p.signsToUse(s, p.refinements[link].to, depth, 0))
	}
	return least
}

// signsToUse counts what it takes to have a class as an operand. One that only rules made takes own instructions too.
func (p *polarity) signsToUse(s state, class egraph.ID, depth, own int) int {
	switch m := p.members[class]; {
	case p.graph.ConstantOf(class) != 0:
		return 0
	case m.decision == 0 && depth == 0:
		return manySigns
	case m.decision == 0:
		return own + p.signsToCompute(s, class, depth-1)
	case p.decisions[m.decision-1].slot < 0 || s.get(p.decisions[m.decision-1].slot) != m.index:
		return 1
	default:
		return 0
	}
}

// signsOnEdges counts the inputs of a phi that are decided, and have the other sign.
func (p *polarity) signsOnEdges(s state, phi egraph.NodeID) (sum int) {
	ref, sign, flipped := p.graph.Leaf(phi)
	for _, edge := range p.program.Incoming(&p.program.Values[ref]) {
		class := p.program.Values[edge.Value].Class
		if flipped {
			class = p.graph.Twin(class, sign)
		}
		if m := p.members[class]; m.decision != 0 && p.decisions[m.decision-1].slot >= 0 {
			sum += p.signsToUse(s, class, 0, 0)
		}
	}
	return sum
}

// signsRoundLoop looks at a phi again as it leaves the state, when the values that it carries are decided.
func (p *polarity) signsRoundLoop(s state, index int) int {
	if d := &p.decisions[index]; d.slot >= 0 {
		for n := range p.graph.Nodes(d.classes[s.get(d.slot)]) {
			if p.graph.Label(n).Op == ir.Phi {
				return p.signsOnEdges(s, n)
			}
		}
	}
	return 0
}
