// Package remarks tells what the optimizer did, in the YAML format of LLVM's optimization remarks.
package remarks

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/tool/llccheck"
)

// A remark's message is the values of its arguments, joined.
type remark struct {
	kind, name string
	arguments  []argument
}

type argument struct{ key, value string }

func words(text string) argument { return argument{"String", text} }

// number keeps two decimals, as weights make a cost a fraction.
func number[N int | float64](key string, n N) argument {
	return argument{key, strconv.FormatFloat(math.Round(100*float64(n))/100, 'f', -1, 64)}
}

// Write prints the remarks on each function. Verdicts is nil unless llc has checked the result.
func Write(w io.Writer, result *eqsat.Result, verdicts map[int]llccheck.Verdict) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	for i, f := range result.Functions {
		verdict, checked := verdicts[i]
		for _, r := range about(f, verdict, checked) {
			fmt.Fprintf(out, "--- !%s\nPass:            eqsat\nName:            %s\n", r.kind, r.name)
			if file, line := result.Source(i); file != "" {
				fmt.Fprintf(out, "DebugLoc:        { File: %s, Line: %d, Column: 0 }\n", quote(file), line)
			}
			fmt.Fprintf(out, "Function:        %s\nArgs:\n", quote(f.Name))
			for _, a := range r.arguments {
				fmt.Fprintf(out, "  - %-16s %s\n", a.key+":", quote(a.value))
			}
			fmt.Fprintln(out, "...")
		}
	}
	return out.Flush()
}

func about(f eqsat.Function, verdict llccheck.Verdict, checked bool) (all []remark) {
	switch {
	case f.Changes > 0:
		all = append(all, remark{"Passed", "Rewritten", []argument{
			words("lowered the cost from "), number("CostBefore", f.Before), words(" to "), number("CostAfter", f.After),
			words("; changes: "), number("Changes", f.Changes),
		}})
	case verdict.Counted:
		all = append(all, remark{"Missed", "LongerInLLC", []argument{
			words("not rewritten: llc would emit "), number("InstructionsAfter", verdict.After),
			words(" instructions instead of "), number("InstructionsBefore", verdict.Before),
		}})
	case checked:
		all = append(all, remark{"Missed", "NotCountedByLLC", []argument{words("not rewritten: its code was not found in llc's output")}})
	}
	if f.Pieces > 0 && !f.Saturated {
		all = append(all, remark{"Analysis", "NotSaturated", []argument{words("the rules were stopped at their budget")}})
	}
	if f.Pieces > 0 && !f.Optimal {
		all = append(all, remark{"Analysis", "NotProvedOptimal", []argument{
			words("the search was stopped at its budget; no form that it had costs less than "), number("Bound", f.Bound),
		}})
	}
	return all
}

// quote prefers single quotes, which are the only ones that LLVM's reader of remarks takes off.
func quote(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text) // Go's escapes are YAML's too
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
