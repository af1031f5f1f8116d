package verify

import (
	"cmp"
	"slices"
)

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
	clear(into)
	for ; a != nil; a = a.parent {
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
	t.runTarget(experiment)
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
		causes |= c.cause
		if c.events > furthest {
			best, furthest = current, c.events
		}
		if reruns == 0 && c.slight {
			budget /= 8
		}
		queue = t.extend(queue, current, c)
		if len(queue) > 0 && (reruns < smallSearch || t.steps() < start+budget) {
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

func (t *tester) runTarget(experiment *trial) {
	t.forced, t.pending, t.lastGoal = 0, experiment.goals, 0
	t.after.execute(experiment)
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
		if failed.option+1 < failed.options {
			next := *failed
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
