package lift

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// An arrival is a sign that has reached a value, and is yet to be followed further.
type arrival struct {
	value   ir.ValueID
	sign    code.Sign
	travels bool // on to the users, rather than into the definition
}

// spread follows each seed's signs as far as the rules could carry them. There is no depth limit.
func (l *Lifter) spread() {
	for _, s := range l.seeds {
		l.plant(s)
	}
	for len(l.arrivals) > 0 {
		next := l.arrivals[len(l.arrivals)-1]
		l.arrivals = l.arrivals[:len(l.arrivals)-1]
		if next.travels {
			l.visitUsers(next.value, next.sign)
		} else {
			l.enter(next.value, 0, next.sign)
		}
	}
}

func (l *Lifter) visitUsers(v ir.ValueID, sign code.Sign) {
	for _, u := range l.usesOf(v) {
		if l.f.Instrs[u.user].Op.Pure() && l.absorbs(u.user, sign) {
			l.join(u.user)
		} else {
			l.enter(u.user, 1+int(u.operand), sign)
		}
		// A sum takes one sign as it is, but two must leave by its result.
		if op := l.f.Instrs[u.user].Op; op == ir.Add || op == ir.FAdd {
			if other := l.f.Operands(u.user)[1-u.operand].Value; other != ir.NoValue && l.values[other].travels.Has(sign) {
				l.offer(u.user, sign.Set())
			}
		}
	}
}

// flip records that a member can be computed with other signs, which its users must then take.
// A value that is merely offered a sign stays as it is, so its other users are unaffected.
func (l *Lifter) flip(v ir.ValueID, signs code.Signs) {
	l.offer(v, signs)
	info := &l.values[v]
	for sign := range code.NumSigns {
		if (signs & info.offers &^ info.travels).Has(sign) {
			info.travels |= sign.Set()
			l.arrivals = append(l.arrivals, arrival{v, sign, true})
		}
	}
}

func (l *Lifter) plant(s seed) {
	switch {
	case s.kind == signSeed && l.isFree(s.value),
		s.kind == constantSeed && !l.hasCheaperOpposite(s.value, int(s.other)),
		s.kind == compareSeed && !l.hasCheaperInverse(s.value),
		s.kind == matchSeed && s.other != ir.NoValue && len(l.usesOf(s.other)) < 2:
		return
	case s.kind == constantSeed:
		l.enter(s.value, 1+int(s.other), code.FNeg)
	case s.joins:
		l.join(s.value)
	}
	l.offer(s.value, s.signs)
	if s.kind != signSeed || s.signs != code.FNeg.Set() || l.isDoubleSign(s.value) {
		l.values[s.value].prompted = true
	}
}

func (l *Lifter) offer(v ir.ValueID, signs code.Signs) {
	if v == ir.NoValue {
		return
	}
	t := l.f.Instrs[v].Type
	for sign := range code.NumSigns {
		suits := t.IsInt() && sign != code.FNeg || t.IsFloat() && sign == code.FNeg
		if suits && signs.Has(sign) && !l.values[v].offers.Has(sign) {
			l.values[v].offers |= sign.Set()
			l.arrivals = append(l.arrivals, arrival{v, sign, false})
		}
	}
}

// enter brings a sign to an instruction's result or to one of its operands.
func (l *Lifter) enter(v ir.ValueID, port int, sign code.Sign) {
	in, operands := &l.f.Instrs[v], l.f.Operands(v)
	switch {
	case in.Op == sign.Op(), in.Op == ir.Phi && l.guide.Rules.Has(rules.FlipPhi[sign]) && !l.isCounter(v):
		if l.join(v) {
			l.flip(v, sign.Set())
			for i := 0; i < len(operands) && port == 0; i++ {
				l.offer(operands[i].Value, sign.Set())
			}
		}
	case in.Op.Pure():
		for i := range l.guide.passages[in.Op] {
			if p := &l.guide.passages[in.Op][i]; p.triggers[port].Has(sign) && l.opens(p, v) && l.join(v) {
				l.flip(v, p.reaches[0])
				for i, operand := range operands {
					l.offer(operand.Value, p.reaches[1+i])
				}
			}
		}
	}
}

// isCounter reports whether a phi steps by a constant. llc rewrites such counters to suit its
// addressing modes, whatever form they come in, so no price of theirs would hold.
func (l *Lifter) isCounter(phi ir.ValueID) bool {
	inputs := l.f.Operands(phi)
	return len(inputs) <= maxCounterEdges && slices.ContainsFunc(inputs, func(input ir.Operand) bool {
		if input.Value == ir.NoValue || l.f.Instrs[input.Value].Op != ir.Add {
			return false
		}
		step := l.f.Operands(input.Value)
		return step[0].Value == phi && step[1].Value == ir.NoValue
	})
}

const maxCounterEdges = 4

func (l *Lifter) opens(p *passage, v ir.ValueID) bool {
	if !l.f.Instrs[v].Flags.Has(p.needs) {
		return false
	}
	for i, operand := range l.f.Operands(v) {
		if !l.passes(p.operands[i], operand) {
			return false
		}
	}
	return true
}

// haloDepth is how far past the signs a piece extends, to hold whole patterns.
const haloDepth = 2

// surround adds the neighbours that a rule or a machine instruction could cover with a member.
func (l *Lifter) surround() {
	together := func(user, operand ir.ValueID) bool {
		a, b := &l.f.Instrs[user], &l.f.Instrs[operand]
		return a.Op.Pure() && b.Op.Pure() && (l.model.Fuses(a.Op, b.Op) || l.guide.nests[a.Op][b.Op])
	}
	done := 0
	for range haloDepth {
		frontier := l.members[done:]
		done = len(l.members)
		for _, v := range frontier {
			for _, operand := range l.f.Operands(v) {
				if operand.Value != ir.NoValue && together(v, operand.Value) {
					l.join(operand.Value)
				}
			}
			for _, u := range l.usesOf(v) {
				if together(u.user, v) {
					l.join(u.user)
				}
			}
		}
	}
}

// connect groups the members into pieces, and lists each piece in an order that follows dominance.
func (l *Lifter) connect() {
	for _, v := range l.members {
		for _, operand := range l.f.Operands(v) {
			if o := operand.Value; o != ir.NoValue && (l.values[o].member || l.values[o].offers != 0) {
				l.values[l.pieceOf(v)].piece = l.pieceOf(o)
			}
		}
	}
	for _, pair := range l.pairs {
		l.values[l.pieceOf(pair[0])].piece = l.pieceOf(pair[1])
	}
	for _, b := range l.flow.Order {
		for v := l.f.Blocks[b].First; v < l.f.Blocks[b].End; v++ {
			if !l.values[v].member {
				continue
			}
			root := &l.values[l.pieceOf(v)]
			if root.last == ir.NoValue {
				l.pieces = append(l.pieces, v)
			} else {
				l.values[root.last].next = v
			}
			root.last = v
		}
	}
}

func (l *Lifter) pieceOf(v ir.ValueID) ir.ValueID {
	for l.values[v].piece != v {
		parent := &l.values[v].piece
		*parent = l.values[*parent].piece
		v = *parent
	}
	return v
}
