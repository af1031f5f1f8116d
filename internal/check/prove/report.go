package prove

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// Meaning says in a line what a method establishes.
func (m Method) Meaning() string {
	return map[Method]string{
		Exhaustive: "proved by trying every input",
		Solver:     "proved by Z3",
		Axiomatic:  "not proved, but assumed: it changes values only as the flags reassoc and arcp allow",
		StandIn:    "not proved: every input was tried, with one function that meets the axiom",
		GaveUp:     "not proved: sampled, and Z3 gave no answer there or at a smaller type",
		Sampled:    "not proved: only some inputs were tried",
		Vacuous:    "the rule never applies, or its left side is always poison",
	}[m]
}

// String gives the verdict, and under it a line for each method with its types and for each axiom.
func (r *Result) String() string {
	lines := []string{fmt.Sprintf("%s: %s", r.Rule.Name, r.Verdict)}
	add := func(label, text string) { lines = append(lines, fmt.Sprintf("  %-10s  %s", label, text)) }
	for _, method := range Methods() {
		if types := r.Types(method); len(types) > 0 {
			add(string(method), strings.Join(withRanges(types), " "))
		}
	}
	switch {
	case r.Flushed == nil || r.Flushed.Verdict == Proved || r.Flushed.Verdict == ByAxioms:
	case r.Flushed.Verdict == Refuted:
		add("denormals", "it is not applied where they are flushed: "+r.Flushed.Counterexample.String())
	case r.Verdict == Proved:
		add("denormals", "where they are flushed it was only sampled")
	}
	for _, axiom := range r.Axioms {
		add("axiom", axiom)
	}
	for _, hint := range r.Hints {
		add("hint", hint.Message+": "+hint.Text)
	}
	return strings.Join(lines, "\n")
}

// withRanges shortens runs of typings whose last integer grows by a bit: i1/i2 i1/i3 becomes i1/i2-i3.
func withRanges(labels []string) []string {
	var short []string
	for first := 0; first < len(labels); {
		last := first
		for last+1 < len(labels) && labels[last+1] == oneWider(labels[last]) {
			last++
		}
		text := labels[first]
		if last > first {
			text += "-" + labels[last][strings.LastIndex(labels[last], "/")+1:]
		}
		short, first = append(short, text), last+1
	}
	return short
}

func oneWider(label string) string {
	at := strings.LastIndex(label, "/") + 1
	width, err := strconv.Atoi(strings.TrimPrefix(label[at:], "i"))
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%si%d", label[:at], width+1)
}

// Tally counts the results with each verdict.
func Tally(results []*Result) string {
	counts := map[Verdict]int{}
	for _, result := range results {
		counts[result.Verdict]++
	}
	parts := []string{fmt.Sprintf("rules %d", len(results))}
	for _, verdict := range []Verdict{Proved, ByAxioms, PartlyProved, Tested, Unproved, NeverApplies, Refuted} {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", verdict, counts[verdict]))
		}
	}
	return strings.Join(parts, ", ")
}

// labels names each typing by the types that tell it from the others.
func labels(typings []typing) []string {
	if len(typings) == 0 {
		return nil
	}
	var shown []int
	for v := range typings[0] {
		varies := slices.ContainsFunc(typings, func(types typing) bool { return types[v] != typings[0][v] })
		repeats := slices.ContainsFunc(shown, func(earlier int) bool {
			return !slices.ContainsFunc(typings, func(types typing) bool { return types[v] != types[earlier] })
		})
		if (varies || len(typings) == 1) && !repeats && typings[0][v].Kind != ir.Pair {
			shown = append(shown, v)
		}
	}
	all := make([]string, len(typings))
	for i, types := range typings {
		names := make([]string, len(shown))
		for j, v := range shown {
			names[j] = typeWord(types[v])
		}
		all[i] = strings.Join(names, "/")
	}
	return all
}

// typeWord spells a type as one word: 2xi8, or ptr64 for a pointer with an address of 64 bits.
func typeWord(t ir.Type) string {
	word := strings.NewReplacer("<", "", ">", "", " ", "").Replace(t.String())
	if t.Kind == ir.Pointer {
		return fmt.Sprint(word, sem.AddressBits(t))
	}
	return word
}
