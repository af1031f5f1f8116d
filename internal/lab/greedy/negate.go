package greedy

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

type signed struct {
	value ref
	sign  ir.Op
}

// negate returns the best move that gives a sign applied to a value, or nil. As in LLVM, a sign
// cancels at any depth and with any number of users, and anything else must have just one.
func (c *Combiner) negate(v ref, sign ir.Op, depth int) *move {
	n := &c.dag.nodes[v]
	shared := len(n.users) > 1
	if !n.IsInstruction() || n.Op != sign && (shared || depth <= 0) || shared && n.IsNondeterministic() {
		return nil
	}
	key := signed{v, sign}
	if known, ok := c.negations[key]; ok {
		return known
	}
	c.negations[key] = nil // a phi may lead back here
	best := c.negateWhole(v, sign, depth)
	if best != nil && shared {
		best.saves = signUseEffort
	}
	c.negations[key] = best
	return best
}

// negateWhole is like negate for a caller that sees to all the value's users.
func (c *Combiner) negateWhole(v ref, sign ir.Op, depth int) *move {
	if c.dag.nodes[v].Op == ir.Phi {
		return c.negatePhi(v, sign, depth)
	}
	moves := c.matchUnderSign(v, sign)
	if len(moves) == 0 {
		return nil
	}
	for _, m := range moves {
		c.absorbSigns(m.result, depth-1)
	}
	return slices.MinFunc(moves, func(a, b *move) int { return cmp.Or(c.effort(a)-c.effort(b), a.rank-b.rank) })
}

func (c *Combiner) negatePhi(phi ref, sign ir.Op, depth int) *move {
	step, n := c.step(rules.Cross, sign), &c.dag.nodes[phi]
	if step == "" {
		return nil
	}
	result := &term{value: none, label: code.Label{Op: ir.Phi}}
	for _, edge := range n.edges {
		input := c.dag.nodes[edge].Args[0]
		negation := c.opposite(input, sign)
		if negation == nil {
			negation = signedTerm(existing(input), sign, n.Type)
			c.absorbSigns(negation, depth-1)
		}
		result.args = append(result.args, negation)
	}
	return &move{name: step, rank: c.ranks[step], result: result, place: phi, bypassed: []ref{phi}}
}

func signedTerm(operand *term, sign ir.Op, t code.TypeID) *term {
	return &term{value: none, label: code.NewLabel(sign, t, 0, 0, 0), typ: t, args: []*term{operand}}
}

// opposite returns a constant with a sign applied, and nil for any other value.
func (c *Combiner) opposite(v ref, sign ir.Op) *term {
	if n := &c.dag.nodes[v]; n.Op == code.Constant {
		if id := c.dag.source.Pool.Opposite(code.ConstantID(n.Data), sign); id != 0 {
			return &term{value: none, label: code.Label{Op: code.Constant, Data: uint32(id)}, typ: n.Type}
		}
	}
	return nil
}

// absorbSigns replaces each sign that a term puts on a value by that value's negation, if it takes less effort.
func (c *Combiner) absorbSigns(t *term, depth int) {
	if t.move != nil || t.value != none {
		return
	}
	if isBareSign(t.label) && t.args[0].move == nil && t.args[0].value != none {
		if m := c.negate(t.args[0].value, t.label.Op, depth); m != nil && c.effort(m) < c.termEffort(t) {
			t.move = m
		}
		return
	}
	for _, arg := range t.args {
		c.absorbSigns(arg, depth)
	}
}

// disguises returns the ways to see a value's operands as signs at no extra effort.
func (c *Combiner) disguises(v ref) []disguise {
	var found []disguise
	for slot, arg := range c.dag.nodes[v].Operands() {
		for _, sign := range c.signsOf(arg) {
			negation := c.opposite(arg, sign)
			if negation == nil && c.settings.Style == Recursive && c.dag.nodes[arg].Op != sign {
				if m := c.negate(arg, sign, c.settings.Depth); m != nil && c.effort(m) <= 0 {
					negation = &term{move: m}
				}
			}
			if negation != nil {
				found = append(found, disguise{slot: slot, sign: sign, negation: negation})
			}
		}
	}
	return found
}

// movesAt returns the moves that replace a pure instruction, in the order of their rules.
func (c *Combiner) movesAt(v ref) []*move {
	clear(c.negations)
	n, depth := c.dag.nodes[v].Value, c.settings.Depth
	var moves []*move
	if n.Op.IsSign() {
		moves, depth = c.matchAt(v, nil), depth-1
	} else {
		moves = c.matchAt(v, c.disguises(v))
	}
	if c.settings.Style == Recursive {
		for _, m := range moves {
			c.absorbSigns(m.result, depth)
		}
	}
	// A sign may also be taken into the block of its operand, or into a phi.
	if isBareSign(n.Label) && (c.dag.nodes[n.Args[0]].Block != n.Block || c.dag.nodes[n.Args[0]].Op == ir.Phi) {
		if m := c.negate(n.Args[0], n.Op, c.depth()); m != nil {
			inPlace := *m
			inPlace.saves += signEffort
			moves = append(moves, &inPlace)
		}
	}
	moves = slices.DeleteFunc(moves, c.needsOneUse)
	slices.SortStableFunc(moves, func(a, b *move) int { return a.rank - b.rank })
	return moves
}

// depth is how far a negation reaches. Without recursion it is one rule.
func (c *Combiner) depth() int {
	if c.settings.Style == Worklist {
		return 1
	}
	return c.settings.Depth
}

// needsOneUse is the one-use check: it reports whether a move adds instructions beside a shared one
// that it looks through.
func (c *Combiner) needsOneUse(m *move) bool {
	return c.effort(m) > 0 && slices.ContainsFunc(m.bypassed[1:], func(v ref) bool {
		return len(c.dag.nodes[v].users) > 1 && !c.dag.nodes[v].Op.IsSign()
	})
}
