package verify

import "fmt"

// A Verdict is what was established about one function.
type Verdict uint8

// The verdicts.
const (
	Proved      Verdict = iota // right for every input without undef, poison included
	Tested                     // all the changed code was run, and no input showed a difference
	Refuted                    // an input shows a difference
	Unsupported                // none of these could be established
)

func (v Verdict) String() string { return [...]string{"proved", "tested", "refuted", "unsupported"}[v] }

// A Result is the verdict on one function.
type Result struct {
	Function string
	Verdict  Verdict
	// Detail says how it was proved or tested, what differs, or why it is unsupported.
	Detail string
	// Input has, for a refuted function, a line for each argument and for each result of an effect.
	Input []string
	// Suspect is set if it is unsupported for a difference that more trials might refute it by, or explain.
	Suspect bool
	// Unchanged is set if the two definitions are the same.
	Unchanged bool
}

// String gives a line for the verdict, and an indented one for each input.
func (r Result) String() string {
	name := fmt.Sprintf("%+q", r.Function)
	if name[1:len(name)-1] == r.Function {
		name = r.Function
	}
	text := fmt.Sprintf("@%s: %v: %s", name, r.Verdict, r.Detail)
	for _, line := range r.Input {
		text += "\n    " + line
	}
	return text
}

// A Tally counts results.
type Tally struct {
	Verdicts  [Unsupported + 1]int // of the changed functions
	Unchanged int
}

// Add counts one result.
func (t *Tally) Add(r Result) {
	if r.Unchanged {
		t.Unchanged++
	} else {
		t.Verdicts[r.Verdict]++
	}
}

// Count tallies results.
func Count(results []Result) (t Tally) {
	for _, r := range results {
		t.Add(r)
	}
	return t
}

func (t Tally) String() string {
	text := ""
	for verdict, count := range t.Verdicts {
		text += fmt.Sprintf("%d %v, ", count, Verdict(verdict))
	}
	return fmt.Sprintf("%s%d unchanged", text, t.Unchanged)
}

func unsupported(reason string) Result { return Result{Verdict: Unsupported, Detail: reason} }

func suspect(difference string) Result {
	return Result{Verdict: Unsupported, Detail: difference, Suspect: true}
}
