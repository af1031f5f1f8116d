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

// A Function is what became of one definition.
type Function struct {
	Name string
	File string // where it was written, if the module has debug information
	Line int

	Changes              int
	Before, After, Bound float64 // by the cost model
	// Unsaturated and Unproved say that the rules, or the search, were stopped at their budget.
	Unsaturated, Unproved bool
	Verdict               llccheck.Verdict
}

// Write prints the remarks on each function.
func Write(w io.Writer, functions []Function) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	for _, f := range functions {
		for _, r := range about(f) {
			fmt.Fprintf(out, "--- !%s\nPass:            eqsat\nName:            %s\n", r.kind, r.name)
			if f.File != "" {
				fmt.Fprintf(out, "DebugLoc:        { File: %s, Line: %d, Column: 0 }\n", quote(f.File), f.Line)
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

func about(f Function) (all []remark) {
	switch {
	case f.Changes > 0:
		verb := "lowered"
		if f.After >= f.Before { // the code generator found a gain that the model cannot see
			verb = "changed"
		}
		all = append(all, remark{"Passed", "Rewritten", []argument{
			words(verb + " the cost from "), number("CostBefore", f.Before),
			words(" to "), number("CostAfter", f.After),
			words("; changes: "), number("Changes", f.Changes),
		}})
	case f.Verdict.Outcome == llccheck.Longer:
		all = append(all, longer(f.Verdict))
	case f.Verdict.Outcome == llccheck.Slower:
		all = append(all, remark{"Missed", "SlowerInLLC", []argument{words("not rewritten: its code would be slower")}})
	case f.Verdict.Outcome == llccheck.Uncounted:
		all = append(all, remark{"Missed", "NotCountedByLLC", []argument{
			words("not rewritten: its code was not found in llc's output"),
		}})
	}
	if f.Unsaturated {
		all = append(all, remark{"Analysis", "NotSaturated", []argument{
			words("the rules were stopped at their budget"),
		}})
	}
	if f.Unproved {
		all = append(all, remark{"Analysis", "NotProvedOptimal", []argument{
			words("the search was stopped at its budget; no form that it had costs less than "),
			number("Bound", f.Bound),
		}})
	}
	return all
}

func longer(v llccheck.Verdict) remark {
	key, before, after := "Instructions", v.Before.Instructions, v.After.Instructions
	if v.ByBytes {
		key, before, after = "Bytes", v.Before.Bytes, v.After.Bytes
	}
	return remark{"Missed", "LongerInLLC", []argument{
		words("not rewritten: llc would emit "), number(key+"After", after),
		words(" " + strings.ToLower(key) + " instead of "), number(key+"Before", before),
	}}
}

// quote prefers single quotes, which are the only ones that LLVM's reader of remarks takes off.
func quote(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text) // Go's escapes are YAML's too
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
