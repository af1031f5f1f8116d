package verify

import (
	"cmp"
	"fmt"
	"slices"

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
	// A sweep ends after sweepPatience trials without progress, or sweepSteps steps for each instruction.
	sweepPatience, sweepSteps = 24, 1000
	// leastTrials are made however large the function is.
	leastTrials = 32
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

	coverage   []coverage // by source value
	agreed     int
	unrealized int    // how many differences on forced paths no real input was found for
	doubt      string // why the verdict cannot be "tested"
}

// A coverage counts the executions of a site that were compared.
type coverage struct {
	matched, defined int // how many agreed, and how many of those without the help of poison
	doubted          int // how many plainly differed, though an open choice might explain it
}

func newTester(p *pair, opts Options) *tester {
	opts.Trials = cmp.Or(opts.Trials, DefaultTrials)
	t := &tester{
		pair: p, opts: opts, strict: opts.Strict && p.aligned, before: newRun(p.source), after: newRun(p.target),
		constants: p.constants(), distances: map[ir.BlockID][]int32{}, answers: map[uint64]int{},
		detours:  map[ir.BlockID]bool{},
		coverage: make([]coverage, len(p.source.code)),
	}
	t.before.strict, t.before.next = t.strict, t.follow
	t.after.strict, t.after.next, t.after.isTarget = t.strict, t.steer, true
	if !p.aligned {
		t.before.unknown, t.after.unknown = guessed, guessed
	}
	t.before.answer = func(q question) int { return t.answers[q.key] }
	t.after.answer = func(q question) int {
		if d := dice(mix(t.after.seed, q.key)); t.after.whim != 0 && d.next()%t.after.whim == 0 {
			return 1 + d.roll(min(q.options, 4)-1)
		}
		return 0
	}
	return t
}

func (t *tester) steps() int { return t.before.steps + t.after.steps }

// searchSteps is the work that one search may do. A small function can then try every value of a byte.
func (t *tester) searchSteps() int { return t.opts.Trials * stepsPerTrial / 32 }

func (t *tester) trial(n int) trial {
	d := dice(mix(uint64(n), hashText(t.source.signature)))
	experiment := trial{
		input:    input{seed: d.next(), style: styles[n%len(styles)], constants: t.constants},
		lockstep: t.aligned,
	}
	if n/len(styles)%2 == 1 {
		experiment.whim, experiment.blurred = 2<<d.roll(3), experiment.style == ordinary && d.roll(2) == 0
	}
	return experiment
}

// test spends its budget on the changed sites, and then sweeps for any that it has not compared.
func (t *tester) test() Result {
	budget, n := t.opts.Trials*stepsPerTrial, 0
	for ; len(t.changed) > 0 && (n < leastTrials || n < t.opts.Trials && t.steps() < budget); n++ {
		if result, refuted := t.try(t.trialAt(n, t.changed)); refuted {
			return result
		}
	}
	sites := slices.Clone(t.changed)
	for idle, limit := 0, t.steps()+sweepSteps*len(t.source.code); idle < sweepPatience && t.steps() < limit; n++ {
		wanted := len(sites)
		if sites = slices.DeleteFunc(sites, func(v ir.ValueID) bool { return t.coverage[v].defined > 0 }); len(sites) == 0 {
			break
		}
		if idle++; len(sites) < wanted {
			idle = 0
		}
		for _, v := range sites {
			t.detours[t.source.code[v].block] = true
		}
		if result, refuted := t.try(t.trialAt(n, sites)); refuted {
			return result
		}
	}
	clear(t.detours)
	return t.summary()
}

// trialAt returns the nth trial, aimed at one of some sites.
func (t *tester) trialAt(n int, sites []ir.ValueID) trial {
	experiment := t.trial(n)
	if d := dice(experiment.seed); t.aligned && len(t.source.Blocks) > 1 {
		experiment.goals = t.goalsFor(sites[d.roll(len(sites))], &d)
	}
	return experiment
}

// try runs one trial, and keeps count of what it showed.
func (t *tester) try(experiment trial) (Result, bool) {
	c := t.judge(&experiment, t.searchSteps())
	t.cover(c, experiment.plain())
	if c.outcome == differs && experiment.lockstep {
		if t.strict {
			return t.refutation(c), true
		}
		if t.forced > 0 && t.unrealized >= maxUnrealized {
			return Result{}, false
		}
		suspicion := t.difference(c)
		confirmed, taken := t.realize(experiment)
		if c = confirmed; !taken {
			t.unrealized++
			t.doubt = suspicion + ", on a path that no input was found to take"
			return Result{}, false
		}
	}
	switch c.outcome {
	case differs:
		return t.refutation(c), true
	case agrees:
		t.agreed++
	case unmodelled:
		if t.doubt == "" {
			t.doubt = t.difference(c) + ", which fast-math flags or what is not modelled may allow"
		}
	case otherEffect:
		t.doubt = "the two have different effects, or have them in another order"
	}
	return Result{}, false
}

func (t *tester) cover(c comparison, plain bool) {
	count := c.events
	if t.before.lockstep {
		count = min(len(t.before.events), len(t.after.events))
	} else if t.before.trap != nil {
		count = min(count, t.before.committed)
	}
	for i, e := range t.before.events[:count] {
		covered, here := &t.coverage[e.site.id], comparison{outcome: agrees}
		if i >= c.events {
			here = t.compareEvent(i)
		}
		if here.outcome == agrees || here.slight {
			covered.matched++
			if !slices.ContainsFunc(e.lanes, func(l lane) bool { return l.Poison }) {
				covered.defined++
			}
		} else if plain && c.outcome == undecided {
			covered.doubted++
		}
	}
}

func (t *tester) summary() Result {
	missed := slices.IndexFunc(t.changed, func(v ir.ValueID) bool { return t.coverage[v].matched == 0 })
	doubted := slices.IndexFunc(t.changed, func(v ir.ValueID) bool { return t.coverage[v].doubted > t.coverage[v].defined })
	switch {
	case t.doubt != "":
		return Result{Verdict: Unsupported, Detail: t.doubt}
	case doubted >= 0:
		return Result{Verdict: Unsupported, Detail: t.source.quote(t.changed[doubted]) + " mostly differs, but too many open choices might explain it"}
	case missed >= 0:
		return Result{Verdict: Unsupported, Detail: "no input gets to " + t.source.quote(t.changed[missed]) + " without undefined behaviour"}
	case len(t.changed) == 0:
		return Result{Verdict: Unsupported, Detail: "it has no effect to compare"}
	default:
		return Result{Verdict: Tested, Detail: fmt.Sprintf("%d inputs", t.agreed)}
	}
}
