package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A coverage counts the executions of a site that were compared.
type coverage struct {
	matched, defined int // how many agreed, and how many of those without the help of poison
	unforced         int // how many agreed on a path that the branches took by themselves
	doubted          int // how many plainly differed, though an open choice might explain it
}

// cover counts the events of the last runs.
func (t *tester) cover(c comparison, plain bool) {
	count := c.events
	if t.before.lockstep {
		count = min(len(t.before.events), len(t.after.events))
	} else if t.before.trap != nil {
		count = min(count, t.before.committed)
	}
	for i := range count {
		e := &t.before.events[i]
		if t.after.events[i].keeping == promiseMoot && e.site.root == nil {
			continue
		}
		covered, here := &t.coverage[e.site.id], comparison{outcome: agrees}
		if i >= c.events {
			here = t.compareEvent(i)
		}
		if here.outcome == agrees || here.slight {
			covered.matched++
			if t.forced == 0 {
				covered.unforced++
			}
			if t.isDefined(e, t.after.events[i].site) {
				covered.defined++
			}
		} else if plain && c.outcome == undecided {
			covered.doubted++
		}
	}
}

// isDefined reports whether each operand of an event that may have changed has a lane that is not poison.
func (t *tester) isDefined(e *event, now *instr) bool {
	lanes := e.lanes
	for i := 0; i < len(e.site.operands) && len(lanes) > 0; i++ {
		o := &e.site.operands[i]
		count := sem.LaneCount(o.Type)
		isSame := t.aligned && t.sameOperand(o, &now.operands[i])
		hasValue := slices.ContainsFunc(lanes[:count], func(l lane) bool { return !l.Poison })
		if !isSame && o.Value != ir.NoValue && !hasValue {
			return false
		}
		lanes = lanes[count:]
	}
	return true
}

// coverEdges notes the path of the target's last run.
func (t *tester) coverEdges() {
	if t.aligned || t.before.finished {
		for i, to := range t.after.path[1:] {
			t.travelled[[2]ir.BlockID{t.after.path[i], to}] = true
		}
	}
}

// untravelled returns a terminator of the target that has an edge which no run took, or NoValue.
// Without alignment, any edge may hide a change.
func (t *tester) untravelled() ir.ValueID {
	for _, from := range t.target.flow.Order {
		for _, to := range t.target.Blocks[from].Successors {
			isDeadEnd := t.target.code[t.target.Blocks[to].End-1].Op == ir.Unreachable
			if !t.aligned && !isDeadEnd && !t.travelled[[2]ir.BlockID{from, to}] {
				return t.target.Blocks[from].End - 1
			}
		}
	}
	return ir.NoValue
}

// usesMoreUndefs reports whether some lane of the last runs owes more to undef in the target than in the source.
func (t *tester) usesMoreUndefs() bool {
	if len(t.after.questions) == 0 {
		return false
	}
	for n := range min(len(t.before.events), len(t.after.events)) {
		before, after := t.before.events[n].lanes, t.after.events[n].lanes
		for i := range min(len(before), len(after)) {
			if !before[i].Poison && after[i].undefs > before[i].undefs {
				return true
			}
		}
	}
	return false
}

// changeSeesArbitrary reports whether, in the last runs, a changed site of either function got something that
// was frozen from poison, and there is no doubt yet.
func (t *tester) changeSeesArbitrary() bool {
	if t.doubt != "" || len(t.before.freezes)+len(t.after.freezes) == 0 {
		return false
	}
	for n := range min(len(t.before.events), len(t.after.events)) {
		before, after := &t.before.events[n], &t.after.events[n]
		isChanged := !t.aligned || !t.sameOperands(after.site)
		if isChanged && (taintOf(before.lanes)|taintOf(after.lanes))&arbitrary != 0 {
			return true
		}
	}
	return false
}

// noteUndefs looks at a difference that was not decided. A wide undef has too many values to search, so
// the two usual ways to misuse one are never passed: to use it more often, and to make it poison.
func (t *tester) noteUndefs(c comparison, s style) {
	if c.lane < 0 || t.undefDoubt != "" {
		return
	}
	before, after := t.before.events[c.events].lanes[c.lane], t.after.events[c.events].lanes[c.lane]
	switch {
	case after.undefs > before.undefs:
		t.undefDoubt = t.difference(c) + ", from more uses of a value that may be undef"
	case after.Poison && before.undefs > 0 && after.undefs < before.undefs && s != hostile:
		t.undefDoubt = t.difference(c) + ", where the old one has undef"
	}
}

func (t *tester) summary() Result {
	if t.doubt != "" || t.undefDoubt != "" {
		return suspect(cmp.Or(t.doubt, t.undefDoubt))
	}
	for _, v := range t.changed {
		switch covered := t.coverage[v]; {
		case covered.doubted > covered.defined:
			return suspect(t.source.quote(v) + " mostly differs, but too many open choices might explain it")
		case covered.matched == 0 && t.source.code[v].routine == ir.SqrtRoutine:
			return unsupported("no input gets past the guards of " + t.source.quote(v))
		case covered.matched == 0:
			return unsupported("no input gets to " + t.source.quote(v) + " without undefined behaviour")
		case covered.defined == 0 && covered.unforced == 0: // the poison may come from forcing the path
			return unsupported("every run that gets to " + t.source.quote(v) + " gives it poison")
		}
	}
	if len(t.changed) == 0 {
		return unsupported("it has no effect to compare")
	}
	if v := t.untravelled(); v != ir.NoValue {
		return unsupported("no input takes every edge of " + t.target.quote(v))
	}
	return Result{Verdict: Tested, Detail: fmt.Sprintf("%d inputs", t.agreed)}
}
