package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/loops"
)

// Loops writes a row for each cycle of steps, with its smallest function and the other rules that can
// carry its signs. Loops with the same drivers must be together, the smallest first.
func Loops(w io.Writer, all []loops.Loop) error {
	var t table
	t.add("cycle", "steps", "on")
	for rest := all; len(rest) > 0; {
		first := rest[0]
		count := slices.IndexFunc(rest, func(l loops.Loop) bool {
			return l.Added != first.Added || !slices.Equal(l.Drivers(), first.Drivers())
		})
		if count < 0 {
			count = len(rest)
		}
		t.addCycle(rest[:count])
		rest = rest[count:]
	}
	t.add()
	t.add(fmt.Sprintf("%d sets of rules loop. -with RULE,RULE shows the functions of those that have the rules.",
		len(all)))
	return t.write(w)
}

const carriersPerLine = 5

func (t *table) addCycle(variants []loops.Loop) {
	first := variants[0]
	cycle := strings.Join(first.Drivers(), ", ")
	if first.Drifts {
		cycle += " (never repeats)"
	}
	t.add(cycle, string(first.Accept), first.Term)
	var carriers []string
	for _, variant := range variants {
		carriers = append(carriers, variant.Carriers()...)
	}
	slices.Sort(carriers)
	carriers = slices.Compact(carriers)
	label := "through"
	if len(first.Drivers()) == 1 && len(carriers) > carriersPerLine { // these lists are all much the same
		t.add("", label, fmt.Sprintf("%d rules", len(carriers)))
		return
	}
	for line := range slices.Chunk(carriers, carriersPerLine) {
		t.add("", label, strings.Join(line, " "))
		label = ""
	}
}

// LoopFunctions writes each loop as a module, with the command that runs it given the extra flags.
func LoopFunctions(w io.Writer, all []loops.Loop, extraFlags string) error {
	var text strings.Builder
	for _, l := range all {
		fmt.Fprintf(&text, "; %s\n; eqsat optimize -engine greedy -target %s%s", l.Loop, loops.Target, extraFlags)
		fmt.Fprintf(&text, " -greedy-accept %s -greedy-order %s\n", l.Accept, strings.Join(l.Rules, ","))
		fmt.Fprintln(&text, l.Function)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
