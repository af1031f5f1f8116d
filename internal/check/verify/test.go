package verify

import (
	"cmp"
	"iter"
	"maps"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

const (
	// stepsPerTrial is the work that a trial is allowed on average: about one for each lane computed.
	stepsPerTrial = 200
	// smallSearch is how many other answers are always tried for the source.
	smallSearch = 4
	// maxUnrealized is how often a real input is sought for a difference on a forced path.
	maxUnrealized = 3
)

// A tester runs the trials of one pair.
type tester struct {
	*pair
	opts          Options
	strict        bool
	before, after *run
	constants     map[ir.Type][]sem.Bits
	distances     map[ir.BlockID][]int32

	// The state of one trial.
	answers  map[uint64]int      // the source's, by question
	pending  []ir.BlockID        // the goals still ahead
	detours  map[ir.BlockID]bool // blocks to visit in passing, once each
	lastGoal int                 // how many blocks had been walked at the last one
	forced   int                 // how many branches did not go their own way

	firstDivisions map[uint64]int // scratch space

	findings
}

// findings are what the trials so far have shown.
type findings struct {
	coverage   []coverage             // by source value
	travelled  map[[2]ir.BlockID]bool // the target's edges that a run took and agreed on
	agreed     int
	unrealized int    // how many differences in lockstep no real input was found for
	doubt      string // why the verdict cannot be "tested"
	undefDoubt string // the same, if it has to do with undef
}

func newTester(p *pair, opts Options) *tester {
	opts.Trials = cmp.Or(opts.Trials, DefaultTrials)
	t := &tester{
		pair: p, opts: opts, strict: opts.Strict && p.aligned,
		before: newRun(p.source), after: newRun(p.target),
		constants: p.constants(), distances: map[ir.BlockID][]int32{},
		answers: map[uint64]int{}, detours: map[ir.BlockID]bool{}, firstDivisions: map[uint64]int{},
	}
	t.forgetFindings()
	t.markRegroupable()
	t.before.strict, t.before.other, t.before.next = t.strict, t.after, t.follow
	t.after.strict, t.after.other, t.after.next, t.after.isTarget = t.strict, t.before, t.steer, true
	if !p.aligned {
		t.before.unknown, t.after.unknown = guessed, guessed
		t.before.readsDiffer = !maps.Equal(p.source.loadShapes(), p.target.loadShapes())
		t.after.readsDiffer = t.before.readsDiffer
	}
	if !p.aligned || !t.strict && p.losesUseOfAddress() {
		t.before.madeUpOffsets, t.after.madeUpOffsets = guessed, guessed
	}
	t.before.answer = func(q question) int { return t.answers[q.key] }
	t.after.answer = func(q question) int {
		d := dice(mix(t.after.seed+t.after.answerSeed, q.key))
		mayVary := t.after.unusualOdds != 0 && (t.after.freezing || !t.after.onlyFreezes)
		if mayVary && d.next()%t.after.unusualOdds == 0 {
			return unusualOption(&d, q.options)
		}
		return 0
	}
	return t
}

// unusualOption picks any option but the plain one. It favours the first few, which the source's search
// finds soonest, and the last, which for a number is the sign bit.
func unusualOption(d *dice, options int) int {
	switch d.roll(8) {
	case 0:
		return options - 1
	case 1:
		return 1 + d.roll(options-1)
	default:
		return 1 + d.roll(min(options, 4)-1)
	}
}

func (t *tester) forgetFindings() {
	t.findings = findings{coverage: make([]coverage, len(t.source.code)), travelled: map[[2]ir.BlockID]bool{}}
}

func (t *tester) steps() int { return t.before.steps + t.after.steps }

// searchSteps is the work that one search may do. A small function can then try every value of a byte.
func (t *tester) searchSteps() int { return t.opts.Trials * stepsPerTrial / 32 }

// test spends its budget on the changed sites, and then sweeps for what it has not compared.
func (t *tester) test() Result {
	for _, trials := range []iter.Seq[trial]{t.randomTrials, t.sweepSites, t.sweepPhis} {
		for experiment := range trials {
			if result, refuted := t.try(experiment); refuted {
				return result
			}
		}
	}
	return t.summary()
}

// try runs one trial, and reports whether it refutes. If the target computes something from more uses of
// undef than the source, or a change sees a frozen poison, it is run again with other values for them.
func (t *tester) try(experiment trial) (Result, bool) {
	const answerSeeds = 8
	result, refuted := t.tryOnce(experiment)
	if refuted || t.undefDoubt != "" {
		return result, refuted
	}
	switch {
	case t.usesMoreUndefs():
	case t.changeSeesArbitrary():
		experiment.onlyFreezes, experiment.blurred = true, false
	default:
		return result, false
	}
	experiment.unusualOdds = 2
	for experiment.answerSeed = 1; experiment.answerSeed <= answerSeeds && !refuted; experiment.answerSeed++ {
		result, refuted = t.tryOnce(experiment)
	}
	return result, refuted
}

func (t *tester) tryOnce(experiment trial) (Result, bool) {
	c := t.judge(&experiment, t.searchSteps())
	t.cover(c, experiment.plain())
	if c.outcome == differs && experiment.lockstep && !t.strict {
		c = t.confirm(experiment, c)
	}
	switch c.outcome {
	case differs:
		return t.refutation(c), true
	case agrees:
		t.agreed++
		if experiment.style != hostile && t.before.trap == nil && t.doubt == "" {
			t.doubt = t.moved()
			t.coverEdges()
		}
	case undecided:
		t.noteUndefs(c, experiment.style)
		if t.doubt == "" && experiment.onlyFreezes && c.cause&(arbitrary|guessed) == arbitrary && !c.slight {
			t.doubt = t.difference(c) + ", unless a freeze gives a value that was not tried"
		}
	case unmodelled:
		t.noteUndefs(c, experiment.style)
		if t.doubt == "" {
			t.doubt = t.difference(c) + ", which fast-math flags or what is not modelled may allow"
		}
	case otherEffect:
		t.doubt = "the two have different effects, or have them in another order"
	}
	return Result{}, false
}

// confirm looks for a real run that shows a difference seen in lockstep.
func (t *tester) confirm(experiment trial, seen comparison) comparison {
	unconfirmed := comparison{outcome: undecided, lane: -1}
	if t.forced > 0 && t.unrealized >= maxUnrealized {
		return unconfirmed
	}
	suspicion := t.difference(seen)
	c, taken := t.realize(experiment)
	switch {
	case !taken:
		t.unrealized++
		t.doubt = suspicion + ", on a path that no input was found to take"
		return unconfirmed
	case c.outcome == agrees && t.before.trap == nil:
		t.doubt = suspicion + ", which no run showed to matter"
		return unconfirmed
	default:
		return c
	}
}
