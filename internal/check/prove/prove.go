// Package prove establishes what a rule claims, or finds a counterexample.
//
// A rule stands for many statements: one for each typing of its terms, and each setting of its
// predicates and optional flags. Under one typing it is lowered to straight-line programs, which
// are run on every input if there are few enough, and are otherwise sampled and given to Z3.
// [Prover.Prove] does that at types of every sort, and a [Gate] at those that a module really has.
//
// What an operator computes comes from package sem alone. Every counterexample has been confirmed
// by running both sides on it. Limits count steps, so a result depends only on the rule, the
// options and the release of Z3.
package prove

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/rules"
)

// An effort is how much work one rule may take without the solver.
type effort struct {
	tabulated float64 // cases tried through tables
	direct    float64 // cases tried one by one
	samples   int     // for each trial that is not exhausted
}

var (
	// quick takes milliseconds, and tries every input where there are at most two of 8 bits.
	quick = effort{tabulated: 1 << 22, direct: 1 << 13, samples: 256}
	// thorough takes up to seconds, and tries three of 8 bits. It is spent only on what Z3 leaves.
	thorough = effort{tabulated: 1 << 29, direct: 1 << 18, samples: 1024}
)

// Z3's resource units for one query. A match is proved at one type and only once, so it may take more.
const (
	usualLimit = 2_000_000
	matchLimit = 6_000_000
)

// A Prover checks rules, and remembers what it has worked out. The zero value uses no solver and
// no cache. Goroutines may share one.
type Prover struct {
	Z3    llvmtool.Tool // or empty
	Cache *Cache        // for what a [Gate] asks; or nil
	// OnProof, if set, is told as each piece of work starts, and returns what to call when it ends.
	OnProof func(what string) (done func())

	tables tables
	memos  sync.Map // a *memo for each *rules.Rule
}

// New returns a prover that uses Z3 if it is installed, and the user's cache.
func New() *Prover {
	z3, _ := llvmtool.Find("z3") // without it, results say that the wide types were only sampled
	return &Prover{Z3: z3, Cache: UserCache(z3)}
}

// Prove checks a rule at types of every sort. An error means that Z3 failed or the context ended,
// never that the rule is wrong.
func (p *Prover) Prove(ctx context.Context, rule *rules.Rule) (*Result, error) {
	defer p.announce(rule.Name)()
	result, err := p.establish(ctx, rule, usualSituations(rule), usualLimit)
	if err != nil || !result.Passed() || rule.NeedsDenormals || !dependsOnDenormalMode(rule) {
		return result, err
	}
	flushed, err := p.establish(ctx, rule, flushingSituations(rule), usualLimit)
	if err == nil {
		result.noteFlushed(flushed)
	}
	return result, err
}

// Check runs a rule on the smallest types and on samples of the others, for sifting many candidates.
func (p *Prover) Check(rule *rules.Rule) *Result {
	return p.check(context.Background(), rule, usualSituations(rule), quick)
}

func (p *Prover) check(ctx context.Context, rule *rules.Rule, situations []situation, e effort) *Result {
	result, all := newResult(rule, situations)
	p.run(ctx, result, all, e)
	result.conclude(all)
	return result
}

func (p *Prover) announce(what string) (done func()) {
	if p.OnProof == nil {
		return func() {}
	}
	return p.OnProof(what)
}

// establish does all that it can for a rule in some situations, the cheapest first.
func (p *Prover) establish(ctx context.Context, rule *rules.Rule, situations []situation, limit int) (*Result, error) {
	result, all := newResult(rule, situations)
	p.run(ctx, result, all, quick)
	if open := result.open(all); p.Z3 != "" && len(open) > 0 {
		if err := newSolver(p.Z3, limit, result).solve(ctx, open); err != nil {
			return nil, err
		}
	}
	p.run(ctx, result, result.open(all), thorough)
	result.conclude(all)
	return result, ctx.Err()
}

// A trial is a rule in one situation.
type trial struct {
	index    int // in Result.Checks
	label    string
	programs []*program
	settings []setting
	applies  bool // in some case that was run
}

// cases is how many inputs and settings there are to try.
func (t *trial) cases() float64 {
	total := 0.0
	for _, p := range t.programs {
		total += p.inputCount() * float64(len(t.settings))
	}
	return total
}

func (t *trial) isExact() bool {
	return !slices.ContainsFunc(t.programs, func(p *program) bool { return !p.isExact() })
}

// size is the widest lane and the longest vector among a trial's types.
func (t *trial) size() (bits, lanes uint32) {
	for _, typ := range t.programs[0].types {
		bits, lanes = max(bits, typ.Bits), max(lanes, typ.Lanes)
	}
	return bits, lanes
}

// A rule with fewer typings to sample than this gets as many samples in all.
const fewTypings = 12

// run tries every input of the trials that an effort is enough for, and samples of the others.
func (p *Prover) run(ctx context.Context, result *Result, all []*trial, e effort) {
	exhausted, sampled := plan(all, e)
	// Samples come first: they find most faults at once, and in a type that is easy to read.
	for _, t := range sampled {
		count := max(e.samples, fewTypings*e.samples/len(sampled))
		if ctx.Err() != nil || !result.record(t, Sampled, sampleTrial(t, count)) {
			return
		}
	}
	for _, t := range exhausted {
		method := Exhaustive
		if !t.isExact() {
			method = StandIn
		}
		if ctx.Err() != nil || !result.record(t, method, p.exhaust(t)) {
			return
		}
	}
}

// newResult lowers a rule in each situation, and gives each trial a place in the result.
func newResult(rule *rules.Rule, situations []situation) (*Result, []*trial) {
	result := &Result{Rule: rule, Axioms: libraryAxioms(rule), Reason: cmp.Or(beyondLimits(rule), objection(rule))}
	typings := make([]typing, len(situations))
	for i, s := range situations {
		typings[i] = s.types
	}
	var all []*trial
	for i, label := range labels(typings) {
		if programs := lower(rule, situations[i]); len(programs) > 0 {
			all = append(all, &trial{index: len(all), label: label, programs: programs, settings: settingsOf(programs)})
			result.Checks = append(result.Checks, Check{Types: label})
		}
	}
	return result, all
}

// maxInputs allows three of 8 bits, and a condition.
const maxInputs = 1 << 26

// plan spends an effort on the trials with the fewest cases.
func plan(all []*trial, e effort) (exhausted, sampled []*trial) {
	for _, t := range sortedBy(all, (*trial).cases) {
		budget := &e.direct
		if t.isTabulable() {
			budget = &e.tabulated
		}
		if cases := t.cases(); cases <= *budget && t.programs[0].inputCount() <= maxInputs {
			*budget -= cases
			exhausted = append(exhausted, t)
		} else {
			sampled = append(sampled, t)
		}
	}
	// Float8 is no type of LLVM's, so a counterexample in any other is more useful.
	return exhausted, sortedBy(sampled, func(t *trial) int { return t.programs[0].count(isFloat8) })
}

func (t *trial) isTabulable() bool {
	return !slices.ContainsFunc(t.programs, func(p *program) bool { return !p.isTabulable() })
}

// A finding is what trying some cases showed.
type finding struct {
	counterexample *Counterexample
	applies        bool // in some case the conditions held and a side had a value
	incomplete     bool // in some case there were too many open choices to follow
}

func (p *Prover) exhaust(t *trial) finding {
	var found finding
	for _, program := range t.programs {
		if program.isTabulable() {
			p.tables.sweep(program, t.settings, &found)
		} else {
			tryAll(program, t.settings, &found)
		}
		if found.counterexample != nil {
			break
		}
	}
	return found
}
