package prove

import (
	"math/bits"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A goal is one claim of a program, under some settings that share an environment.
type goal struct {
	*program
	claim     claim
	settings  []setting
	witnesses *[]witness // shared with the same goal at other typings
}

// A query asks the solver for a case of a goal.
type query struct {
	goal
	terms    *sem.Symbolic
	algebra  *scripted[sem.Term, sem.Term]
	machine  *sem.Machine[sem.Term, sem.Term]
	selector []sem.Term // the bits of the setting's index, modulo the count of settings
	values   [][]sem.Formula
	free     map[choice]sem.Term // the choices that the solver makes
	frozenAs freezing
	wanted   sem.Term
}

// A behaviour is what a step or a side does.
type behaviour struct {
	lanes []sem.Formula
	traps sem.Term
}

// startQuery asks for a case in which the rule fires. It takes whether float arithmetic is to be left
// uninterpreted but for its signs.
func startQuery(g goal, abstract bool) *query {
	q := &query{goal: g, terms: sem.NewSymbolic(), values: make([][]sem.Formula, len(g.steps))}
	q.terms.Abstract, q.free = abstract, map[choice]sem.Term{}
	q.algebra = &scripted[sem.Term, sem.Term]{Algebra: q.terms, answer: func(c choice) sem.Term {
		if q.free[c] == 0 {
			q.free[c] = q.terms.Variable(0)
		}
		return q.free[c]
	}}
	if g.count(ir.Type.IsFloat) > 0 {
		q.algebra.Algebra = topBitApart{q.terms, map[sem.Term]parts{}}
	} else {
		q.algebra.Algebra = newRing(q.terms)
	}
	q.machine = sem.NewMachine[sem.Term, sem.Term](q.algebra, g.settings[0].environment)
	q.wanted = q.machine.And(q.declareInputs(), q.fires())
	return q
}

// newQuery asks for a case in which no witness meets a goal.
func newQuery(g goal, abstract bool) *query {
	q := startQuery(g, abstract)
	m, after := q.machine, q.evaluate(g.sides[g.claim.to])
	for _, w := range *g.witnesses {
		q.algebra.answer = answers(m, w, g.partners(g.claim), q.free)
		for _, frozenAs := range g.freezings(g.claim) {
			q.frozenAs = frozenAs
			before := q.evaluate(g.sides[g.claim.from])
			allowed := m.Not(after.traps)
			for i := range after.lanes {
				allowed = m.And(allowed, m.Refines(before.lanes[i], after.lanes[i]))
			}
			q.wanted = m.And(q.wanted, m.Not(m.Or(before.traps, allowed)))
		}
	}
	return q
}

// newPremise asks for a case in which a goal says anything: the side that it replaces has a value,
// or is poison where the other traps.
func newPremise(g goal) *query {
	q := startQuery(g, false)
	m, before := q.machine, q.evaluate(g.sides[g.claim.from])
	matters := q.evaluate(g.sides[g.claim.to]).traps
	for _, lane := range before.lanes {
		matters = m.Or(matters, m.Not(lane.Poison))
	}
	if !g.meansPoison() {
		q.wanted = m.And(q.wanted, m.And(m.Not(before.traps), matters))
	}
	return q
}

// declareInputs returns the condition that the inputs are in range.
func (q *query) declareInputs() sem.Term {
	for range bits.Len(uint(len(q.settings) - 1)) {
		q.selector = append(q.selector, q.terms.Variable(0))
	}
	m, inRange := q.machine, q.machine.Truth(true)
	for i, in := range q.inputs {
		t := q.steps[i].typ
		for range sem.LaneCount(t) {
			lane := sem.Formula{Bits: q.terms.Variable(t.Bits), Poison: q.terms.Variable(0)}
			q.values[i] = append(q.values[i], lane)
			if in.values != 0 {
				inRange = m.And(inRange, m.Less(lane.Bits, m.Literal(sem.Uint(t.Bits, uint64(in.values))), false))
			}
		}
	}
	return inRange
}

// fires returns what must hold for the rule to fire. A constant with an open choice does not
// fold; here it may be any of its values, which only asks more of the rule.
func (q *query) fires() sem.Term {
	m := q.machine
	holds := m.Not(q.evaluate(side{steps: q.folded}).traps)
	for _, c := range q.conditions {
		holds = m.And(holds, isMet(m, &c, q.evaluate(c.side).traps, q.values))
	}
	return holds
}

func (q *query) evaluate(s side) behaviour {
	traps := q.machine.Truth(false)
	for _, i := range s.steps {
		b := q.selected(i, len(q.selector), 0, map[sem.Operation]behaviour{})
		q.values[i], traps = b.lanes, q.machine.Or(traps, b.traps)
	}
	return behaviour{q.values[s.root], traps}
}

// selected returns what a step does under the setting that the selector names, given the value of
// all but its low bits. The variants of a step can share its choices, as only one of them counts.
func (q *query) selected(i, lowBits, index int, variants map[sem.Operation]behaviour) behaviour {
	if lowBits == 0 {
		return q.variant(i, q.operation(&q.steps[i], &q.settings[index%len(q.settings)]), variants)
	}
	bit := q.selector[lowBits-1]
	off, on := q.selected(i, lowBits-1, index, variants), q.selected(i, lowBits-1, index|1<<(lowBits-1), variants)
	lanes := make([]sem.Formula, len(off.lanes))
	for n := range lanes {
		lanes[n].Bits = q.machine.If(bit, on.lanes[n].Bits, off.lanes[n].Bits)
		lanes[n].Poison = q.terms.If(bit, on.lanes[n].Poison, off.lanes[n].Poison)
	}
	return behaviour{lanes, q.terms.If(bit, on.traps, off.traps)}
}

func (q *query) variant(i int, o sem.Operation, variants map[sem.Operation]behaviour) behaviour {
	b, done := variants[o]
	if !done {
		m := q.machine
		m.UB, b.lanes = m.Truth(false), make([]sem.Formula, sem.LaneCount(o.Result))
		q.algebra.begin(i)
		execute(m, &q.steps[i], &o, b.lanes, q.values)
		if source, ok := q.frozenAs[i]; ok {
			for lane, x := range q.values[q.steps[i].args[0]] {
				b.lanes[lane].Bits = m.If(x.Poison, q.values[source][lane].Bits, x.Bits)
			}
		}
		b.traps = m.UB
		variants[o] = b
	}
	return b
}

// unknowns returns the terms whose values make a case.
func (q *query) unknowns() []sem.Term {
	all := slices.Clone(q.selector)
	for i := range q.inputs {
		for _, lane := range q.values[i] {
			all = append(all, lane.Bits, lane.Poison)
		}
	}
	return all
}

// load returns a runner that is set to the case in a model, which has a value for each unknown.
func (q *query) load(model []sem.Bits) *runner {
	r, index := newRunner(q.program), 0
	for bit := range q.selector {
		index, model = index|int(model[0].Uint64())<<bit, model[1:]
	}
	r.use(&q.settings[index%len(q.settings)])
	for i := range q.inputs {
		for lane := range r.values[i] {
			r.values[i][lane], model = sem.Number{Bits: model[0], Poison: model[1].Uint64() != 0}, model[2:]
		}
	}
	return r
}
