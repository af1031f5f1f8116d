package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

const (
	// leastTrials are made however large the function is.
	leastTrials = 32
	// A sweep ends after sweepPatience trials without progress, or sweepSteps steps for each instruction.
	sweepPatience, sweepSteps = 24, 1000
)

func (t *tester) trial(n int) trial {
	d := dice(mix(uint64(n), hashText(t.source.signature)))
	experiment := trial{
		input:    input{seed: d.next(), style: styles[n%len(styles)], constants: t.constants},
		lockstep: t.aligned,
		// Real memory lets a difference be confirmed by a real run, which a strict check does not need.
		clobbering: t.strict || d.roll(4) == 0,
		flushing:   t.source.Attributes.FlushesDenormals && d.roll(2) == 0,
	}
	if n/len(styles)%2 == 1 {
		experiment.unusualOdds = 2 << d.roll(3)
		experiment.blurred = experiment.style == ordinary && d.roll(2) == 0
	}
	return experiment
}

// trialAt returns the nth trial, aimed at one of some sites.
func (t *tester) trialAt(n int, sites []ir.ValueID) trial {
	experiment := t.trial(n)
	if t.aligned && len(t.source.Blocks) > 1 {
		d := dice(experiment.seed)
		experiment.goals = t.goalsFor(sites[d.roll(len(sites))], &d)
	}
	return experiment
}

// trialThrough returns the nth of some plain trials that come to a block by each of its edges in turn.
func (t *tester) trialThrough(b ir.BlockID, n int, s style) trial {
	experiment := trial{input: input{seed: uint64(n), style: s}, lockstep: true, clobbering: true}
	experiment.goals = []ir.BlockID{b}
	edges := t.target.flow.Predecessors(b)
	if len(edges) > 0 && t.target.flow.Reachable(edges[n%len(edges)]) {
		experiment.goals = []ir.BlockID{edges[n%len(edges)], b}
	}
	return experiment
}

func (t *tester) randomTrials(yield func(trial) bool) {
	limit := t.steps() + t.opts.Trials*stepsPerTrial
	for n := 0; len(t.changed) > 0 && (n < leastTrials || n < t.opts.Trials && t.steps() < limit); n++ {
		if !yield(t.trialAt(n, t.changed)) {
			return
		}
	}
}

// sweepSites aims at the sites that have not yet had a defined operand, while that makes progress.
func (t *tester) sweepSites(yield func(trial) bool) {
	defer clear(t.detours)
	sites, limit := slices.Clone(t.changed), t.steps()+sweepSteps*len(t.source.code)
	for n, idle := max(t.opts.Trials, leastTrials), 0; idle < sweepPatience && t.steps() < limit; n++ {
		wanted := len(sites)
		sites = slices.DeleteFunc(sites, func(v ir.ValueID) bool { return t.coverage[v].defined > 0 })
		idle++
		if len(sites) < wanted {
			idle = 0
		}
		for _, v := range sites {
			t.detours[t.source.code[v].block] = true
		}
		if len(sites) == 0 || !yield(t.trialAt(n, sites)) {
			return
		}
	}
}

// sweepPhis takes each edge into a new phi that no run has taken.
func (t *tester) sweepPhis(yield func(trial) bool) {
	limit := t.steps() + sweepSteps*len(t.source.code)
	for in := range t.target.reachable {
		if !t.aligned || !in.isPhi() || t.twin[in.id] != ir.NoValue {
			continue
		}
		for n, from := range t.target.flow.Predecessors(in.block) {
			isNew := t.target.flow.Reachable(from) && !t.travelled[[2]ir.BlockID{from, in.block}]
			if isNew && (t.steps() > limit || !yield(t.trialThrough(in.block, n, ordinary))) {
				return
			}
		}
	}
}
