package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/eqsat-go/eqsat/internal/lab/matches"
)

// Matches writes each site, unless onlyTotals is set, then the counts by rule, and the net effects.
func Matches(w io.Writer, r matches.Result, onlyTotals bool) error {
	var t table
	if !onlyTotals && len(r.Sites) > 0 {
		t.addSites(r.Sites)
		t.add("")
	}
	t.addTallies(r.Tallies)
	t.add("")
	t.add(fmt.Sprintf("Net effect on %d functions at -effort %s, against the output without the rule:",
		r.Functions, r.Effort))
	t.add("rule", "target", "functions", "model cost", "llc instructions", "shorter", "longer")
	for _, e := range r.Effects {
		row := []string{printable(e.Rule), printable(e.Target), strconv.Itoa(e.Functions), signed(-e.Saving)}
		byLLC := []string{signed(float64(e.Instructions)), strconv.Itoa(e.Shorter), strconv.Itoa(e.Longer)}
		if e.Counted == 0 && e.Functions > 0 {
			byLLC = []string{"-", "-", "-"}
		}
		t.add(append(row, byLLC...)...)
	}
	return t.write(w)
}

// sitesInSummary is how many matches are listed for a module that does not change.
const sitesInSummary = 10

// Unchanged writes why no function of a module changes.
func Unchanged(w io.Writer, r matches.Result) error {
	if len(r.Sites) == 0 {
		_, err := fmt.Fprintln(w, "No function changes, and no match was found.")
		return err
	}
	t := table{{"No function changes. This is what came of the matches:"}, {""}}
	t.addSites(r.Sites[:min(len(r.Sites), sitesInSummary)])
	if more := len(r.Sites) - sitesInSummary; more > 0 {
		t.add(fmt.Sprintf("... and %d more, which \"eqsat rules matches\" lists", more))
	}
	t.add("")
	t.addTallies(slices.DeleteFunc(slices.Clone(r.Tallies), func(t matches.Tally) bool { return len(t.Counts) == 0 }))
	return t.write(w)
}

func signed(n float64) string {
	switch {
	case n > 0:
		return "+" + number(n)
	case n == 0: // which may be -0
		return "0"
	default:
		return number(n)
	}
}

// addSites gives each site the form of a compiler's message, which editors can follow.
func (t *table) addSites(sites []matches.Site) {
	severalTargets := slices.ContainsFunc(sites, func(s matches.Site) bool { return s.Target != sites[0].Target })
	for _, s := range sites {
		line := fmt.Sprintf("%s:%d: %s", printable(s.File), s.Line, ruleName(s.Rule, s.Reversed))
		line += " in @" + printable(s.Function)
		if s.Source != "" {
			line += " (" + printable(s.Source) + ")"
		}
		if severalTargets {
			line += " on " + printable(s.Target)
		}
		line += ": " + string(s.Outcome)
		if s.Prices != nil {
			line += fmt.Sprintf(", cost %s -> %s", number(s.Prices.Before), number(s.Prices.After))
		}
		if s.Detail != "" {
			line += ", " + printable(s.Detail)
		}
		t.add(line)
		t.add("  " + printable(s.Instruction))
	}
}

// addTallies has a column for each outcome that occurred.
func (t *table) addTallies(tallies []matches.Tally) {
	heading := []string{"rule", "matches"}
	outcomes := slices.DeleteFunc(matches.Outcomes(), func(o matches.Outcome) bool {
		return !slices.ContainsFunc(tallies, func(t matches.Tally) bool { return t.Counts[o] > 0 })
	})
	for _, outcome := range outcomes {
		heading = append(heading, string(outcome))
	}
	t.add(heading...)
	for _, tally := range tallies {
		var counts []string
		total := -tally.Counts[matches.NearMiss]
		for _, outcome := range outcomes {
			counts = append(counts, strconv.Itoa(tally.Counts[outcome]))
			total += tally.Counts[outcome]
		}
		t.add(append([]string{printable(tally.Rule), strconv.Itoa(total)}, counts...)...)
	}
}
