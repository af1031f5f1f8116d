package main

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/eqsat-go/eqsat/internal/tool/llccheck"
)

// printStats prints in one write, so that the lines of a parallel build do not mix.
func printStats(out io.Writer, label string, result outcome) error {
	var lifted, changed, saturated, optimal int
	var before, after, bound float64
	for _, f := range result.Functions {
		if f.Pieces == 0 && f.Changes == 0 {
			continue
		}
		lifted, changed = lifted+1, changed+min(f.Changes, 1)
		before, after, bound = before+f.Before, after+f.After, bound+f.Bound
		if f.Saturated {
			saturated++
		}
		if f.Saturated && f.Optimal { // a form that was held back might be cheaper
			optimal++
		}
	}
	share := func(count int) string {
		if lifted == 0 {
			return "0"
		}
		return fmt.Sprintf("%d (%.1f%%)", count, 100*float64(count)/float64(lifted))
	}
	w := new(bytes.Buffer)
	fmt.Fprintf(w, "file            %s\n", label)
	fmt.Fprintf(w, "functions       %d\n", len(result.Functions))
	fmt.Fprintf(w, "extracted       %d\n", lifted)
	fmt.Fprintf(w, "saturated       %s\n", share(saturated))
	fmt.Fprintf(w, "proved optimal  %s\n", share(optimal))
	fmt.Fprintf(w, "changed         %s\n", share(changed))
	fmt.Fprintf(w, "model cost      %.0f -> %.0f (lower bound %.0f)\n", before, after, bound)
	if result.verdicts != nil {
		printTally(w, llccheck.Sum(result.verdicts))
	}
	_, err := w.WriteTo(out)
	return err
}

func printTally(w io.Writer, tally llccheck.Tally) {
	fmt.Fprintf(w, "llc's code      %d -> %d in the changed functions\n",
		tally.Before.Instructions, tally.After.Instructions)
	if tally.Before.Bytes > 0 {
		fmt.Fprintf(w, "its bytes       %d -> %d\n", tally.Before.Bytes, tally.After.Bytes)
	}
	fmt.Fprintf(w, "longer, undone  %d\n", tally.Longer)
	if tally.Slower > 0 {
		fmt.Fprintf(w, "slower, undone  %d\n", tally.Slower)
	}
}

// A bisection numbers changes as -bisect-limit counts them.
type bisection struct {
	out   io.Writer
	count int
}

func (o *optimizer) newBisection() *bisection {
	if !o.flags.isSet("bisect-limit") {
		return &bisection{out: io.Discard}
	}
	return &bisection{out: os.Stderr}
}

func (b *bisection) add(function string, changes int) {
	for range changes {
		b.count++
		fmt.Fprintf(b.out, "BISECT: running change (%d) on function (%s)\n", b.count, function)
	}
}
