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
	extended     map[ir.ValueID]relation      // by source phi: the relation that says it is an extension
	constants    map[string][]sem.Formula     // by text, those whose value is not known
	shared       []bool                       // by source value: whether it has a twin, and chooses as that does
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
		extended: map[ir.ValueID]relation{}, constants: map[string][]sem.Formula{},
	}
	q.s.Abstract, q.m, q.hopeless = abstract, q.s.Machine(p.source.env), p.source.env.FlushDenormals
	// A phi that is only fed differently is a twin again, and so is the code after it.
	taken := q.kept()
	for in := range q.target.reachable {
		r, ok := relations[in]
		if ok && r.op == ir.Unknown && !taken[r.other] && in.Flags == q.source.code[r.other].Flags {
			q.twin[in.id], taken[r.other] = r.other, true
		}
		if ok && r.undo != ir.Unknown {
			q.extended[r.other] = r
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
		case q.hopeless, in.isSite() && q.promisesMore(in):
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
	holds, twin := q.s.Truth(true), &q.source.code[q.twin[in.id]]
	var r relation
	if in.Op == ir.Br && q.swapped(in.block) {
		r = relation{op: ir.Not, from: ir.Bool, to: ir.Bool}
	}
	for i := range in.operands {
		holds = q.s.And(holds, q.refines(&twin.operands[i], &in.operands[i], r))
	}
	return holds
}

func (q *query) phiHolds(in *instr) sem.Term {
	holds := q.s.Truth(true)
	r, ok := q.relations[in]
	for i := range in.operands {
		edge := &in.operands[i]
		if !ok || !q.target.flow.Reachable(edge.From) {
			continue
		}
		old := q.source.code[r.other].incoming(edge.From)
		holds = q.s.And(holds, q.refines(old, edge, r))
		if r.undo != ir.Unknown {
			for _, l := range q.operand(q.source, old).lanes {
				holds = q.s.And(holds, q.m.Refines(l, restored(q.m, r, related(q.m, r, l))))
			}
		}
	}
	return holds
}

// trapsOnlyWithSource requires undefined behaviour of the source between the same two sites.
func (q *query) trapsOnlyWithSource(in *instr) sem.Term {
	holds := q.s.Not(q.value(q.target, in.id).traps)
	first := q.source.Blocks[in.block].First
	for v := q.twin[q.target.nextSite(in.id)] - 1; v >= first && !q.source.code[v].isSite(); v-- {
		if q.source.code[v].mayTrap() {
			holds = q.s.Or(holds, q.value(q.source, v).traps)
		}
	}
	return holds
}

func (q *query) refines(before, after *operand, r relation) sem.Term {
	holds := q.s.Truth(true)
	if r.op == ir.Unknown && q.sameOperand(before, after) {
		return holds
	}
	x, y := q.operand(q.source, before), q.operand(q.target, after)
	for i, l := range x.lanes {
		holds = q.s.And(holds, q.m.Refines(related(q.m, r, l), y.lanes[i]))
	}
	return holds
}
