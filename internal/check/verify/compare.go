package verify

import (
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
	mismatch
}

// A mismatch is why one lane cannot replace another.
type mismatch uint8

const (
	noMismatch  mismatch = iota
	otherValue           // or poison
	otherObject          // the same address, with another provenance
	outOfBounds          // it is poison for a smaller object, and the other is not
	setsErrno            // it is the same, but below zero, and only the new call of sqrt says that it touches no memory
	maybeFrozen          // it may be arbitrary for a smaller object
)

func (t *tester) mismatchOf(before, after *lane, soFar []event) mismatch {
	switch {
	case before.Poison:
		return noMismatch
	case after.Poison || !before.Bits.Equal(after.Bits):
		return otherValue
	case before.object != after.object:
		return otherObject
	}
	wanted, exceeds := t.excess(before.needs, after.needs, soFar)
	switch {
	case !exceeds:
		return noMismatch
	case wanted.frozen:
		return maybeFrozen
	default:
		return outOfBounds
	}
}

// isSure reports whether a mismatch is beyond doubt. Unless the check is strict, an access elsewhere may
// vouch for an object or its bounds, and two constants may have been merged.
func (t *tester) isSure(m mismatch, before, after *lane) bool {
	if t.strict {
		return m != maybeFrozen
	}
	return m == otherValue && (before.object == after.object || (before.object|after.object)&knownContents == 0)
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
	goesOn := common < len(source.events) && (source.trap == nil || common < source.committed)
	if first.outcome == agrees && target.trap != nil && goesOn {
		return comparison{outcome: differs, events: common, lane: -1, cause: source.risk | target.risk&guessed}
	}
	return first
}

// compareEvent says whether the target's nth event refines the source's.
func (t *tester) compareEvent(n int) comparison {
	c := t.compareEvents(&t.before.events[n], &t.after.events[n], t.before.events[:n+1])
	c.events = n
	return c
}

// compareEvents compares two events, given some that the source had up to its own.
func (t *tester) compareEvents(before, after *event, soFar []event) comparison {
	risk := t.before.risk | t.after.risk&guessed
	c := comparison{outcome: differs, lane: -1, cause: risk}
	isTwin := t.twin[after.site.id] == before.site.id
	if !isTwin && (before.site.shape != after.site.shape || len(before.lanes) != len(after.lanes)) {
		if !t.aligned {
			c.outcome = otherEffect
		}
		return c
	}
	// From the last, so that a store's address comes before its value.
	for i := len(before.lanes) - 1; i >= 0; i-- {
		old, other := &before.lanes[i], &after.lanes[i]
		m := t.mismatchOf(old, other, soFar)
		if (other.Poison || m == outOfBounds) && i == len(before.lanes)-1 && accessesAreUndefined(before, soFar) {
			continue
		}
		if m == noMismatch || c.lane >= 0 && old.taint != 0 {
			continue
		}
		cause := old.taint
		if cause != 0 && cause&fragile == 0 && (other.Poison || t.differsInFixedBit(before.site, i, old, other)) {
			cause &= guessed // no choice makes it poison, or gives it that bit
		}
		if !t.isSure(m, old, other) {
			cause |= guessed
		}
		c.lane, c.mismatch, c.cause = i, m, risk|cause|other.taint&guessed
		c.slight = m == otherValue && t.isSlight(before.site, i, old, other)
		if before.site.Op == ir.Store && !t.strict && t.mayBeOtherStore(i == len(before.lanes)-1, other) {
			c.outcome = otherEffect
			break
		}
	}
	switch {
	case c.lane >= 0:
	case after.keeping == promiseBroken && before.site.root == nil:
		c.lane, c.mismatch, c.cause = 1, setsErrno, risk
	default:
		c.outcome = agrees
	}
	return c
}

// isSlight reports whether a lane of a site's operands differs only as two zeros or two NaNs do.
func (t *tester) isSlight(site *instr, i int, before, after *lane) bool {
	o, _ := site.operandAt(i)
	if !o.Type.IsFloat() || after.Poison {
		return false
	}
	m, kind := t.before.m, o.Type.Kind
	return m.IsNaN(kind, before.Bits) && m.IsNaN(kind, after.Bits) ||
		m.IsZero(kind, before.Bits) && m.IsZero(kind, after.Bits)
}

// mayBeOtherStore reports whether a store that differs in a lane may just not be the source's at this
// place: dead stores may be gone, and others may have changed places.
func (t *tester) mayBeOtherStore(isAddress bool, l *lane) bool {
	before, after := t.before.events, t.after.events
	if !t.aligned {
		sameShape := func(x, y event) bool { return x.site.shape == y.site.shape }
		if !t.before.finished || !t.after.finished || !slices.EqualFunc(before, after, sameShape) {
			return true
		}
	}
	return isAddress && slices.ContainsFunc(before, func(e event) bool {
		return e.site.Op == ir.Store && e.lanes[len(e.lanes)-1].Number == l.Number
	})
}
