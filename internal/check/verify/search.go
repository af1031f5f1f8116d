package verify

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// An outcome is what one trial showed.
type outcome uint8

const (
	agrees      outcome = iota // the source can do what the target did, or has undefined behaviour
	differs                    // it cannot, whatever its open choices
	undecided                  // the search for its choices was cut short
	unmodelled                 // they differ in something that rests on a guess
	otherEffect                // they differ in which effects they have
)

// A comparison is how far a run of the source kept up with the target's.
type comparison struct {
	outcome
	events int   // how many agree
	lane   int   // the first that differs in the next event, or -1 if the difference is not in a lane
	cause  taint // what the difference depends on
	slight bool  // it is between two zeros or two NaNs
}

// compare finds the first difference, unless a later one is beyond every open choice.
func (t *tester) compare() comparison {
	source, target := t.before, t.after
	common := min(len(source.events), len(target.events))
	first := comparison{outcome: agrees, events: common}
	for i := range common {
		c := t.compareEvent(i)
		switch {
		case c.outcome == agrees:
		case source.trap != nil && i >= source.committed:
			first.events = min(first.events, i)
			return first
		case c.cause == 0 || !source.lockstep:
			return c
		case first.outcome == agrees:
			first = c
		}
	}
	// The target may have no undefined behaviour where the source goes on without.
	if first.outcome == agrees && target.trap != nil && common < len(source.events) && (source.trap == nil || common < source.committed) {
		return comparison{outcome: differs, events: common, lane: -1, cause: source.risk | target.risk&guessed}
	}
	return first
}

// compareEvent says whether the target's nth event refines the source's.
func (t *tester) compareEvent(n int) comparison {
	before, after, m := t.before.events[n], t.after.events[n], t.before.m
	c := comparison{outcome: differs, events: n, lane: -1, cause: t.before.risk | t.after.risk&guessed}
	if before.site.shape != after.site.shape || len(before.lanes) != len(after.lanes) {
		if !t.aligned {
			c.outcome = otherEffect
		}
		return c
	}
	risk := c.cause
	// From the last, so that a store's address comes before its value.
	for i, l := range slices.Backward(before.lanes) {
		other := after.lanes[i]
		if m.Refines(l.Number, other.Number) || c.lane >= 0 && l.taint != 0 {
			continue
		}
		if other.Poison && l.taint&fragile == 0 {
			l.taint &= guessed // no choice makes it poison
		}
		c.lane, c.cause, c.slight = i, risk|l.taint|other.taint&guessed, false
		if o, _ := before.site.operandAt(i); o.Type.IsFloat() && !other.Poison {
			kind := o.Type.Kind
			c.slight = m.IsNaN(kind, l.Bits) && m.IsNaN(kind, other.Bits) || m.IsZero(kind, l.Bits) && m.IsZero(kind, other.Bits)
		}
		if before.site.Op == ir.Store && i == len(before.lanes)-1 && !t.strict && t.before.storesTo(other) {
			c.outcome = otherEffect // the stores may only have changed places
			break
		}
	}
	if c.lane < 0 {
		c.outcome = agrees
	}
	return c
}

func (r *run) storesTo(address lane) bool {
	return slices.ContainsFunc(r.events, func(e event) bool {
		return e.site.Op == ir.Store && e.lanes[len(e.lanes)-1].Number == address.Number
	})
}

// An attempt is a set of answers for the source: its parent's, and one more.
type attempt struct {
	parent *attempt
	question
	option int
	// plain are questions that keep their plain answers, as earlier siblings try the others.
	plain []question
	// progress is how many events the parent matched, and cost how far the answers are from plain.
	progress, cost int
}

func (a *attempt) answers(into map[uint64]int) {
	for clear(into); a != nil; a = a.parent {
		into[a.key] = a.option
		for _, q := range a.plain {
			into[q.key] = 0
		}
	}
}

// judge runs the target, and then looks for answers to the source's open choices that match it.
// Any that do must differ from the last ones in a question that the difference depends on, so only
// those are varied, the attempts that got furthest first. The budget is in steps; a
// difference between two zeros or two NaNs, which is seldom a fault, gets a small part of it.
func (t *tester) judge(experiment *trial, budget int) comparison {
	t.forced, t.pending, t.lastGoal = 0, experiment.goals, 0
	t.after.execute(experiment)
	var queue []*attempt // the most promising last
	var current, best *attempt
	var causes taint
	furthest := -1
	for start, reruns := t.steps(), 0; ; reruns++ {
		c := t.runSource(experiment, current)
		if c.outcome == agrees {
			return c
		}
		if c.cause == 0 && current == nil {
			return c
		}
		if causes |= c.cause; c.events > furthest {
			best, furthest = current, c.events
		}
		if reruns == 0 && c.slight {
			budget /= 8
		}
		if queue = t.extend(queue, current, c); len(queue) > 0 && (reruns < smallSearch || t.steps() < start+budget) {
			current, queue = queue[len(queue)-1], queue[:len(queue)-1]
			continue
		}
		if best != current {
			c = t.runSource(experiment, best)
		}
		switch cutShort := len(queue) > 0 || causes&unexplored != 0; {
		case c.outcome == differs && causes&guessed != 0 && (!cutShort || experiment.plain() && !c.slight):
			c.outcome = unmodelled
		case cutShort:
			c.outcome = undecided
		}
		return c
	}
}

func (t *tester) runSource(experiment *trial, a *attempt) comparison {
	a.answers(t.answers)
	t.before.execute(experiment)
	return t.compare()
}

// extend queues what is left to try after an attempt has failed.
func (t *tester) extend(queue []*attempt, failed *attempt, c comparison) []*attempt {
	push := func(a attempt) {
		at, _ := slices.BinarySearchFunc(queue, &a, func(x, y *attempt) int {
			return cmp.Or(cmp.Compare(x.progress, y.progress), cmp.Compare(y.cost, x.cost))
		})
		queue = slices.Insert(queue, at, &a)
	}
	cost := 0
	if failed != nil {
		if next := *failed; next.option+1 < next.options {
			next.option, next.cost = next.option+1, next.cost+1
			push(next)
		}
		cost = failed.cost
	}
	var open []question
	for i, q := range slices.Backward(t.before.questions) {
		if _, answered := t.answers[q.key]; !answered && c.cause&(1<<(i%questionBits)) != 0 {
			push(attempt{failed, q, 1, open, c.events, cost + 1})
			open = append(open, q)
			t.before.steps++
		}
	}
	return queue
}
