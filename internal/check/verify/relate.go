package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A relation is a guess that a value equals one of the other function with a sign operator applied
// or, if sign is ir.Unknown, as it is. A wrong guess can only make a proof fail.
type relation struct {
	other ir.ValueID
	sign  ir.Op
}

func related[B, C any](m *sem.Machine[B, C], sign ir.Op, t ir.Type, x sem.Lane[B, C]) sem.Lane[B, C] {
	if sign == ir.Unknown {
		return x
	}
	return m.Scalar(&sem.Operation{Op: sign, Result: t, Operand: t}, x, x, x)
}

// An election finds the relation of one value that holds in the most runs.
type election struct {
	in         *instr
	own, other *run
	candidates []relation
	votes      []int
}

func newElection(in *instr, own, other *run, among []ir.ValueID) election {
	signs := []ir.Op{ir.Unknown, ir.Not, ir.Neg}
	if in.Result.IsFloat() {
		signs = []ir.Op{ir.Unknown, ir.FNeg}
	}
	e := election{in: in, own: own, other: other}
	for _, v := range among {
		for _, sign := range signs {
			if other.code[v].Result == in.Result {
				e.candidates, e.votes = append(e.candidates, relation{v, sign}), append(e.votes, 0)
			}
		}
	}
	return e
}

func (e *election) vote() {
	for i, c := range e.candidates {
		if slices.EqualFunc(e.own.values[e.in.id].lanes, e.other.values[c.other].lanes, func(x, y lane) bool {
			return !x.Poison && !y.Poison && x.Bits.Equal(related(e.own.m, c.sign, e.in.Result, y.Number).Bits)
		}) {
			e.votes[i]++
		}
	}
}

// relate guesses what each new phi of the target stands for, and what each lost instruction of the
// source that has open choices has become. It gives up on a change too large to prove.
func (t *tester) relate() (map[*instr]relation, bool) {
	const samples = 12
	relations, kept, size := map[*instr]relation{}, t.kept(), 0
	for _, b := range t.target.flow.Order {
		elections := t.elections(b, kept)
		if size += len(elections); size > maxQueryLanes {
			return nil, false
		}
		for n := range samples * min(len(elections), 1) {
			experiment := trial{input: input{seed: uint64(n), style: []style{ordinary, ordinary, tiny, noise}[n%4]}, lockstep: true}
			experiment.goals = []ir.BlockID{b}
			if edges := t.target.flow.Predecessors(b); len(edges) > 0 && t.target.flow.Reachable(edges[n%len(edges)]) {
				experiment.goals = []ir.BlockID{edges[n%len(edges)], b}
			}
			t.judge(&experiment, 0)
			for i := range elections {
				elections[i].vote()
			}
		}
		for _, e := range elections {
			if len(e.votes) > 0 {
				relations[e.in] = e.candidates[slices.Index(e.votes, slices.Max(e.votes))]
			}
		}
	}
	return relations, true
}

// kept returns the source values that have a twin.
func (p *pair) kept() map[ir.ValueID]bool {
	kept := map[ir.ValueID]bool{}
	for _, twin := range p.twin {
		kept[twin] = true
	}
	return kept
}

// elections offers a source instruction only values that the target has whenever it runs the block.
func (t *tester) elections(b ir.BlockID, kept map[ir.ValueID]bool) []election {
	var elections []election
	var phis, available []ir.ValueID
	for _, in := range t.source.filter(b, (*instr).isPhi) {
		phis = append(phis, in.id)
	}
	for _, in := range t.target.filter(b, func(in *instr) bool { return in.isSite() || t.twin[in.id] == ir.NoValue }) {
		if available = append(available, in.id); in.isPhi() {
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

// A script is the symbolic algebra with its open choices answered in advance: at most one of them
// other than the plain way, besides those of some kinds.
type script struct {
	*sem.Symbolic
	kinds      sem.Choice
	one, asked int
}

const scriptedKinds = sem.NaNSign | sem.Signaling

func (s *script) Choose(kind sem.Choice) sem.Term {
	if kind&scriptedKinds != 0 {
		return s.Truth(kind&s.kinds != 0)
	}
	s.asked++
	return s.Truth(s.asked == s.one)
}

// aimed returns a lane that the source can compute: the aim if some script gives it, else the plain
// result. Deciding the source's choices in this way spares the solver a quantifier.
func (q *query) aimed(aim *sem.Formula, compute func(*symbolicMachine) sem.Formula) sem.Formula {
	s := &script{Symbolic: q.s}
	m := sem.NewMachine[sem.Term, sem.Term](s, q.source.env)
	plain := compute(m)
	if aim == nil {
		return plain
	}
	reachable := q.s.Truth(false)
	for one := range s.asked + 1 {
		for _, kinds := range []sem.Choice{0, sem.NaNSign, sem.Signaling, scriptedKinds} {
			*s = script{q.s, kinds, one, 0}
			// Should this script give poison, the source could be anything.
			reachable = q.s.Or(reachable, q.s.Equal(compute(m).Bits, aim.Bits))
		}
	}
	return sem.Formula{Bits: q.s.If(reachable, aim.Bits, plain.Bits), Poison: plain.Poison}
}
