package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A relation is a guess that a value is an operator applied to a value of the other function or, if op
// is ir.Unknown, that value itself. A wrong guess can only make a proof fail.
type relation struct {
	other    ir.ValueID
	op       ir.Op
	from, to ir.Type
	addend   sem.Bits // if op is ir.Add
	undo     ir.Op    // if op is ir.Trunc, the extension that gives the other value back, if one does
}

func related[B, C any](m *sem.Machine[B, C], r relation, x sem.Lane[B, C]) sem.Lane[B, C] {
	if r.op == ir.Unknown {
		return x
	}
	y := x
	if r.op == ir.Add {
		y = m.Defined(m.Literal(r.addend))
	}
	return m.Scalar(&sem.Operation{Op: r.op, Result: r.to, Operand: r.from}, x, y, x)
}

// restored undoes a truncation.
func restored[B, C any](m *sem.Machine[B, C], r relation, x sem.Lane[B, C]) sem.Lane[B, C] {
	return related(m, relation{op: r.undo, from: r.to, to: r.from}, x)
}

// An election finds the relation of one value that holds in the most runs. The first wins a tie.
type election struct {
	in         *instr
	own, other *run
	candidates []relation
	votes      []int
}

func newElection(in *instr, own, other *run, among []ir.ValueID) election {
	e := election{in: in, own: own, other: other}
	for _, v := range among {
		e.candidates = append(e.candidates, possibleRelations(in, &other.code[v])...)
	}
	// Of small values, a wider one often looks like an extension by chance.
	slices.SortStableFunc(e.candidates, func(a, b relation) int { return a.resizes() - b.resizes() })
	e.votes = make([]int, len(e.candidates))
	return e
}

// resizes is 1 for an extension or a truncation, and otherwise 0.
func (r relation) resizes() int {
	if r.from == r.to {
		return 0
	}
	return 1
}

func possibleRelations(in, other *instr) []relation {
	from, to := other.Result, in.Result
	with := func(op, undo ir.Op) relation {
		return relation{other: other.id, op: op, from: from, to: to, undo: undo}
	}
	same := with(ir.Unknown, ir.Unknown)
	switch {
	case in.sort != other.sort || from.WithElement(to) != to:
		return nil
	case from == to && in.sort != numeric:
		return []relation{same}
	case from == to && to.IsFloat():
		return []relation{same, with(ir.FNeg, ir.Unknown)}
	case from == to:
		return []relation{same, with(ir.Not, ir.Unknown), with(ir.Neg, ir.Unknown), with(ir.Add, ir.Unknown)}
	case in.sort != numeric || !from.IsInt() || !to.IsInt():
		return nil
	case from.Bits < to.Bits:
		return []relation{with(ir.ZExt, ir.Unknown), with(ir.SExt, ir.Unknown)}
	default:
		return []relation{with(ir.Trunc, ir.ZExt), with(ir.Trunc, ir.SExt), with(ir.Trunc, ir.Unknown)}
	}
}

func (e *election) vote() {
	m, own := e.own.m, e.own.values[e.in.id].lanes
	for i := range e.candidates {
		c := &e.candidates[i]
		other := e.other.values[c.other].lanes
		if own == nil || other == nil || own[0].Poison || other[0].Poison {
			continue
		}
		if c.op == ir.Add && c.addend.Width() == 0 { // the first run suggests it, and so has no vote
			c.addend = m.Binary(ir.Sub, own[0].Bits, other[0].Bits)
			continue
		}
		holds := slices.EqualFunc(own, other, func(x, y lane) bool {
			return !x.Poison && !y.Poison && x.Bits.Equal(related(m, *c, y.Number).Bits) &&
				(c.undo == ir.Unknown || y.Bits.Equal(restored(m, *c, x.Number).Bits))
		})
		if holds {
			e.votes[i]++
		}
	}
}

// relate guesses what each new phi of the target stands for, and what each lost instruction of the
// source that has open choices has become. It gives up on a change too large to prove.
func (t *tester) relate() (map[*instr]relation, bool) {
	relations, kept, size := map[*instr]relation{}, t.kept(), 0
	for _, b := range t.target.flow.Order {
		elections := t.elections(b, kept)
		size += len(elections)
		if size > maxQueryLanes {
			return nil, false
		}
		t.hold(elections, b, relations)
	}
	return relations, true
}

// hold runs some elections among the values of a block, and adds their winners to relations.
func (t *tester) hold(elections []election, b ir.BlockID, relations map[*instr]relation) {
	const samples = 12
	for n := 0; n < samples && len(elections) > 0; n++ {
		experiment := t.trialThrough(b, n, []style{ordinary, noise, tiny, noise}[n%4])
		t.judge(&experiment, 0)
		for i := range elections {
			elections[i].vote()
		}
	}
	for _, e := range elections {
		if len(e.votes) > 0 && slices.Max(e.votes) > 0 {
			relations[e.in] = e.candidates[slices.Index(e.votes, slices.Max(e.votes))]
		}
	}
}

// elections offers a source instruction only values that the target has whenever it runs the block.
func (t *tester) elections(b ir.BlockID, kept []bool) []election {
	var elections []election
	var available []ir.ValueID
	phis := t.source.phis(b)
	for _, in := range t.target.filter(b, func(in *instr) bool { return in.isSite() || t.twin[in.id] == ir.NoValue }) {
		available = append(available, in.id)
		if in.isPhi() {
			elections = append(elections, newElection(in, t.after, t.before, phis))
			continue
		}
		for _, o := range in.operands {
			if o.Value != ir.NoValue {
				available = append(available, o.Value)
			}
		}
	}
	for _, in := range t.source.filter(b, func(in *instr) bool { return !kept[in.id] && in.Result.IsFloat() }) {
		if len(elections) <= maxQueryLanes && (in.Op.Is(ir.Arithmetic) || in.Flags.Has(ir.NSZ)) {
			elections = append(elections, newElection(in, t.before, t.after, available))
		}
	}
	return elections
}

func (p *program) phis(b ir.BlockID) []ir.ValueID {
	var phis []ir.ValueID
	for v := p.Blocks[b].First; p.code[v].isPhi(); v++ {
		phis = append(phis, v)
	}
	return phis
}
