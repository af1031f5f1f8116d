package prove

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/rules"
)

// A Verdict sums up the checks of a rule.
type Verdict string

// The verdicts. The first four pass.
const (
	Proved       Verdict = "proved"        // at every typing that was tried
	ByAxioms     Verdict = "by the axioms" // it changes values, but only as reassoc and arcp allow
	PartlyProved Verdict = "partly proved" // at some, and the others were sampled
	Tested       Verdict = "tested"        // on every input at some typing, but with a stand-in for a libm function
	Unproved     Verdict = "unproved"      // see the reason
	NeverApplies Verdict = "vacuous"       // at no typing that was tried
	Refuted      Verdict = "refuted"       // see the counterexample
)

// A Method is how a rule was checked at one typing.
type Method string

// The methods. Only the first two are proofs.
const (
	Exhaustive Method = "exhaustive"
	Solver     Method = "z3"
	Axiomatic  Method = "axioms"   // see package axiom
	StandIn    Method = "stand-in" // every input, with one function that meets the axiom
	GaveUp     Method = "gave-up"  // sampled, and Z3 gave no answer here or at a narrower type
	Sampled    Method = "sampled"
	Vacuous    Method = "vacuous" // no input meets the conditions and gives a value
)

// Methods returns every method, the strongest first.
func Methods() []Method {
	return []Method{Exhaustive, Solver, Axiomatic, StandIn, GaveUp, Sampled, Vacuous}
}

// A Check is what was established at one typing.
type Check struct {
	Types  string `json:"types"` // those that vary between typings, joined by slashes
	Method Method `json:"method"`
}

// A Result is what is known of a rule.
type Result struct {
	Rule           *rules.Rule     `json:"-"`
	Verdict        Verdict         `json:"verdict"`
	Checks         []Check         `json:"checks,omitempty"`
	Axioms         []string        `json:"axioms,omitempty"`
	Reason         string          `json:"reason,omitempty"`
	Counterexample *Counterexample `json:"counterexample,omitempty"`
	// Flushed is the verdict where denormals are flushed to zero, if that could make a difference.
	Flushed *Result `json:"flushed,omitempty"`
	Hints   []Hint  `json:"hints,omitempty"` // left for the caller to ask for

	applies bool // in some case that was run
}

// Passed reports whether the rule held on every input at some type, and failed nowhere.
func (r *Result) Passed() bool { return r.Err() == nil }

// Err describes a rule that did not pass, at its place in its file.
func (r *Result) Err() error {
	switch r.Verdict {
	case Refuted:
		return r.Rule.Errorf("%s is wrong: %v", r.Rule.Name, r.Counterexample).WithHelp(r.Counterexample.Remedy)
	case Unproved:
		return r.Rule.Errorf("%s cannot be proved: %s", r.Rule.Name, r.Reason)
	case NeverApplies:
		return r.Rule.Errorf("%s is vacuous: %s", r.Rule.Name, r.Reason)
	default:
		return nil
	}
}

// Types returns the typings that were checked by a method.
func (r *Result) Types(method Method) []string {
	var types []string
	for _, c := range r.Checks {
		if c.Method == method {
			types = append(types, c.Types)
		}
	}
	return types
}

// record notes a finding, and reports whether the rule survived it.
func (r *Result) record(t *trial, method Method, found finding) bool {
	switch {
	case found.incomplete || method == Sampled || method == StandIn && !found.applies: // the real libm may differ
		method = cmp.Or(r.Checks[t.index].Method, Sampled)
	case !found.applies:
		method = Vacuous
	}
	t.applies = t.applies || found.applies
	r.applies = r.applies || found.applies
	r.Checks[t.index].Method, r.Counterexample = method, found.counterexample
	return found.counterexample == nil
}

// open returns the trials that are still to be proved: none, if the rule has already failed.
func (r *Result) open(all []*trial) []*trial {
	return slices.DeleteFunc(slices.Clone(all), func(t *trial) bool {
		isSettled := slices.Contains([]Method{Exhaustive, Solver, Vacuous}, r.Checks[t.index].Method)
		return isSettled || r.Counterexample != nil || r.Reason != ""
	})
}

// noteFlushed takes the result where denormals are flushed. A gate keeps a user's rule from where it is
// wrong, but a built-in one must say so itself.
func (r *Result) noteFlushed(flushed *Result) {
	r.Flushed = flushed
	if flushed.Verdict == Refuted && r.Rule.Builtin {
		*r = *flushed
		r.Counterexample.Remedy = "keep it to functions that do not flush denormals: add if ieee-denormals"
	}
}

func (r *Result) conclude(all []*trial) {
	count := func(method Method) int { return len(r.Types(method)) }
	switch proofs := count(Exhaustive) + count(Solver); {
	case r.Counterexample != nil:
		r.Verdict, r.Checks, r.Axioms = Refuted, nil, nil
	case r.Reason != "":
		r.Verdict = Unproved
	case proofs > 0 && proofs+count(Vacuous) == len(r.Checks):
		r.Verdict = Proved
	case proofs > 0:
		r.Verdict = PartlyProved
	case count(StandIn) > 0:
		r.Verdict = Tested
	case count(GaveUp) > 0:
		r.Verdict, r.Reason = Unproved, "it has too many inputs to try them all, and Z3 gave no answer within its limit"
	case count(Sampled) > 0 && !r.applies:
		r.Verdict, r.Reason = Unproved, "it applied in no test, and needs Z3 to tell whether it is vacuous"
	case count(Sampled) > 0:
		r.Verdict, r.Reason = Unproved, "it has too many inputs to try them all, so it needs Z3"
	case len(r.Checks) == 0:
		r.Verdict, r.Reason = NeverApplies, "no types suit both of its sides"
	default:
		r.Verdict, r.Reason = NeverApplies, "its conditions never hold where its left side has a value"
	}
	r.appealToAxioms(all)
}

// A Counterexample is one case in which a side of a rule may not replace the other.
type Counterexample struct {
	Inputs  []Binding `json:"inputs"`
	Flags   string    `json:"flags,omitempty"`    // the optional ones that are on
	LateNSZ bool      `json:"late_nsz,omitempty"` // nsz has the meaning that follows LLVM 22
	Big     bool      `json:"big_endian,omitempty"`
	Flushed string    `json:"flushed,omitempty"` // which denormals become zeros
	// UsedTwice says that each result below is what two uses of the value see.
	UsedTwice bool `json:"used_twice,omitempty"`
	// Reversed says that the left side may not replace the right.
	Reversed bool `json:"reversed,omitempty"`
	// Allowed has the results of the side that is replaced, and Wrong is one of the other that none allows.
	Allowed []string `json:"allowed"`
	Wrong   string   `json:"wrong"`
	Remedy  string   `json:"remedy,omitempty"`
}

// A Binding gives a variable its value, with its type, or a predicate variable its predicate.
type Binding struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (c *Counterexample) String() string {
	var given []string
	for _, b := range c.Inputs {
		given = append(given, b.Name+" = "+b.Value)
	}
	if c.Flags != "" {
		given = append(given, "flags "+c.Flags)
	}
	if c.LateNSZ {
		given = append(given, "nsz as after LLVM 22")
	}
	if c.Big {
		given = append(given, "big-endian")
	}
	if c.Flushed != "" {
		given = append(given, c.Flushed)
	}
	if c.UsedTwice {
		given = append(given, "and the result used twice")
	}
	from, to := "left", "right"
	if c.Reversed {
		from, to = to, from
	}
	return "with " + strings.Join(given, ", ") + ", the " + from + " side is " + strings.Join(c.Allowed, " or ") +
		", but the " + to + " side can be " + c.Wrong
}

// sortedBy returns the items in order of a key, and equal ones as they came.
func sortedBy[T any, K cmp.Ordered](items []T, key func(T) K) []T {
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}
