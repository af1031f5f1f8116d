package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

const (
	// maxQueryLanes bounds the lanes that one query computes: more would not be quick.
	maxQueryLanes = 100
	// sharedDepth is how far a query looks into code that both functions have.
	sharedDepth = 3
)

type symbolicMachine = sem.Machine[sem.Term, sem.Term]

// A query builds the condition that the target refines the source. Arguments, results of sites, phis
// and the target's open choices are variables, and so is unchanged code beyond a depth.
type query struct {
	*pair
	s            *sem.Symbolic
	m            *symbolicMachine
	relations    map[*instr]relation
	formulas     map[*instr]formula
	incoming     map[ir.ValueID][]sem.Formula // by source phi: its value before its flags
	shared       map[ir.ValueID]bool          // the source values that have a twin, and choose as it does
	lanes, depth int
	hopeless     bool
}

// A formula is a value as terms.
type formula struct {
	lanes []sem.Formula
	traps sem.Term
}

func newQuery(p *pair, relations map[*instr]relation, abstract bool) *query {
	q := &query{
		pair: &pair{source: p.source, target: p.target, twin: slices.Clone(p.twin)},
		s:    sem.NewSymbolic(), relations: relations,
		formulas: map[*instr]formula{}, incoming: map[ir.ValueID][]sem.Formula{},
	}
	q.s.Abstract, q.m, q.hopeless = abstract, q.s.Machine(p.source.env), p.source.env.FlushDenormals
	// A phi that is only fed differently is a twin again, and so is the code after it.
	taken := q.kept()
	for in := range q.target.reachable {
		if r, ok := relations[in]; ok && r.sign == ir.Unknown && !taken[r.other] && in.Flags == q.source.code[r.other].Flags {
			q.twin[in.id], taken[r.other] = r.other, true
		}
	}
	q.matchPure()
	q.shared = q.kept()
	return q
}

// refinement returns the condition, or false if the change is beyond a proof.
func (q *query) refinement() (sem.Term, bool) {
	goal := q.s.Truth(true)
	for in := range q.target.reachable {
		switch {
		case q.hopeless:
			return goal, false
		case in.isPhi():
			goal = q.s.And(goal, q.phiHolds(in))
		case in.isSite() && !q.sameOperands(in):
			goal = q.s.And(goal, q.siteHolds(in))
		case in.mayTrap() && q.twin[in.id] == ir.NoValue:
			goal = q.s.And(goal, q.trapsOnlyWithSource(in))
		}
	}
	return goal, !q.hopeless
}

func (q *query) siteHolds(in *instr) sem.Term {
	holds, twin, sign := q.s.Truth(true), &q.source.code[q.twin[in.id]], ir.Unknown
	if in.Op == ir.Br && q.swapped(in.block) {
		sign = ir.Not
	}
	for i := range in.operands {
		holds = q.s.And(holds, q.refines(&twin.operands[i], &in.operands[i], sign))
	}
	return holds
}

func (q *query) phiHolds(in *instr) sem.Term {
	holds := q.s.Truth(true)
	r, ok := q.relations[in]
	for i := range in.operands {
		if edge := &in.operands[i]; ok && q.target.flow.Reachable(edge.From) {
			holds = q.s.And(holds, q.refines(q.source.code[r.other].incoming(edge.From), edge, r.sign))
		}
	}
	return holds
}

// trapsOnlyWithSource requires undefined behaviour of the source between the same two sites.
func (q *query) trapsOnlyWithSource(in *instr) sem.Term {
	holds := q.s.Not(q.value(q.target, in.id).traps)
	for v := q.twin[q.target.nextSite(in.id)] - 1; v >= q.source.Blocks[in.block].First && !q.source.code[v].isSite(); v-- {
		if q.source.code[v].mayTrap() {
			holds = q.s.Or(holds, q.value(q.source, v).traps)
		}
	}
	return holds
}

func (q *query) refines(before, after *operand, sign ir.Op) sem.Term {
	holds := q.s.Truth(true)
	if sign == ir.Unknown && q.sameOperand(before, after) {
		return holds
	}
	x, y := q.operand(q.source, before), q.operand(q.target, after)
	for i, l := range x.lanes {
		holds = q.s.And(holds, q.m.Refines(related(q.m, sign, before.Type, l), y.lanes[i]))
	}
	return holds
}

func (q *query) variables(t ir.Type, noundef bool) []sem.Formula {
	lanes := make([]sem.Formula, sem.LaneCount(t))
	for i := range lanes {
		lanes[i] = sem.Formula{Bits: q.s.Variable(t.Bits), Poison: q.s.And(q.s.Truth(!noundef), q.s.Variable(0))}
	}
	return lanes
}

func (q *query) operand(side *program, o *operand) formula {
	q.hopeless = q.hopeless || o.Type.Scalable
	if o.Value != ir.NoValue {
		return q.value(side, o.Value)
	}
	var f formula
	for _, l := range o.constant.lanes {
		q.hopeless = q.hopeless || l.undef || o.token && o.text != "null" && o.text != "poison"
		f.lanes = append(f.lanes, sem.Formula{Bits: q.s.Literal(l.Bits), Poison: q.s.Truth(l.Poison)})
	}
	return f
}

func (q *query) value(side *program, v ir.ValueID) formula {
	if side == q.target && q.twin[v] != ir.NoValue {
		side, v = q.source, q.twin[v]
	}
	in := &side.code[v]
	f, known := q.formulas[in]
	if !known {
		f = q.define(side, in)
		q.formulas[in] = f
	}
	return f
}

func (q *query) define(side *program, in *instr) formula {
	shared := side == q.source && q.shared[in.id]
	if shared {
		q.depth++
		defer func() { q.depth-- }()
	}
	own := side == q.source && !shared
	if in.isPhi() {
		return formula{lanes: q.phi(side, in, own)}
	}
	opaque := !in.isPure() || shared && (q.depth > sharedDepth || in.Op.Is(ir.Arithmetic) || !in.modelled())
	if !opaque {
		q.lanes += sem.LaneCount(in.Result)
		q.hopeless = q.hopeless || q.lanes > maxQueryLanes || !in.modelled() && !in.onlyLibrary()
	}
	if opaque || q.hopeless {
		return formula{q.variables(in.Result, in.promise.noundef || in.Op == ir.Freeze), q.s.Truth(false)}
	}
	return q.apply(side, in, own)
}

// onlyLibrary reports whether the instruction would be modelled if it were not a libm function. A
// proof may treat that as any function with its symmetry.
func (in *instr) onlyLibrary() bool {
	exact := *in
	exact.Op = ir.Sqrt
	return in.Op.Is(ir.Library) && exact.modelled()
}

// choose computes a value. The target's open choices are free. The source's own are aimed, lane by
// lane, at the target's value that it was seen to be related to.
func (q *query) choose(in *instr, own bool, compute func(m *symbolicMachine, lane int) sem.Formula) []sem.Formula {
	lanes := make([]sem.Formula, sem.LaneCount(in.Result))
	for i := range lanes {
		if !own {
			lanes[i] = compute(q.m, i)
			continue
		}
		var aim *sem.Formula
		if r, ok := q.relations[in]; ok {
			aim = new(related(q.m, r.sign, in.Result, q.value(q.target, r.other).lanes[i]))
		}
		lanes[i] = q.aimed(aim, func(m *symbolicMachine) sem.Formula { return compute(m, i) })
	}
	return lanes
}

func (q *query) phi(side *program, in *instr, own bool) []sem.Formula {
	r, ok := relation{other: in.id}, true
	if side == q.target {
		r, ok = q.relations[in]
	}
	if !ok {
		return q.variables(in.Result, false)
	}
	if q.incoming[r.other] == nil {
		q.incoming[r.other] = q.variables(in.Result, false)
	}
	return q.choose(in, own, func(m *symbolicMachine, i int) sem.Formula {
		return m.Flagged(in.Flags, in.Result.Kind, related(m, r.sign, in.Result, q.incoming[r.other][i]))
	})
}

// apply computes a pure instruction. After undefined behaviour of the source anything is allowed, so
// its result is then poison.
func (q *query) apply(side *program, in *instr, own bool) formula {
	f := formula{traps: q.s.Truth(false)}
	promised := func(lanes []sem.Formula, p *promise, t ir.Type) []sem.Formula {
		lanes = slices.Clone(lanes)
		for i := range lanes {
			lanes[i] = keep(q.m, p, t, lanes[i])
			f.traps = q.s.Or(f.traps, q.s.And(q.s.Truth(p.noundef), lanes[i].Poison))
		}
		return lanes
	}
	operands := make([][]sem.Formula, len(in.operands))
	for i := range in.operands {
		o := &in.operands[i]
		operands[i] = promised(q.operand(side, o).lanes, &o.promise, o.Type)
	}
	f.lanes = promised(q.choose(in, own, func(m *symbolicMachine, i int) sem.Formula {
		m.UB = q.s.Truth(false)
		result := applyToLane(m, in, operands, i)
		f.traps = q.s.Or(f.traps, m.UB)
		return result
	}), &in.promise, in.Result)
	for i := range f.lanes {
		f.lanes[i].Poison = q.s.Or(f.lanes[i].Poison, q.s.And(q.s.Truth(own), f.traps))
	}
	return f
}

// applyToLane gives one lane of a result. Of the operators that work across lanes, only reductions
// have open choices, and they have one lane.
func applyToLane(m *symbolicMachine, in *instr, operands [][]sem.Formula, i int) sem.Formula {
	if !in.Op.Info().Signature.Lanewise() {
		result := make([]sem.Formula, sem.LaneCount(in.Result))
		m.Apply(&in.Operation, result, operands...)
		return result[i]
	}
	var x [3]sem.Formula
	for j, operand := range operands {
		x[j] = operand[min(i, len(operand)-1)]
	}
	return m.Scalar(&in.Operation, x[0], x[1], x[2])
}
