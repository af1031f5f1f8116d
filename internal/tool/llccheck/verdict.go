package llccheck

// An Outcome says what became of a function's changes.
type Outcome uint8

// The outcomes. After the last three the function is as it was.
const (
	Unchanged Outcome = iota // no candidate changed it
	Kept
	Longer
	Slower    // no longer, but perhaps slower
	Uncounted // the assembly does not show the function
)

// A Size is that of some machine code. Bytes is 0 if they were not counted.
type Size struct {
	Instructions int `json:"instructions"`
	Bytes        int `json:"bytes"`
}

// Plus returns the sum of two sizes.
func (s Size) Plus(other Size) Size {
	return Size{s.Instructions + other.Instructions, s.Bytes + other.Bytes}
}

// A Verdict is the code generator's on one function.
type Verdict struct {
	Outcome       Outcome
	Before, After Size
	ByBytes       bool // bytes decided, and not instructions
}

// growth is the change in the measure that decides.
func (v Verdict) growth() int {
	if v.ByBytes {
		return v.After.Bytes - v.Before.Bytes
	}
	return v.After.Instructions - v.Before.Instructions
}

// A Tally sums verdicts.
type Tally struct {
	Longer, Slower, Uncounted int  // functions that are as they were
	Before, After             Size // of those that changed
}

// Sum returns the tally of a module's verdicts.
func Sum(verdicts []Verdict) (t Tally) {
	for _, v := range verdicts {
		switch v.Outcome {
		case Unchanged:
		case Kept:
			t.Before, t.After = t.Before.Plus(v.Before), t.After.Plus(v.After)
		case Longer:
			t.Longer++
		case Slower:
			t.Slower++
		case Uncounted:
			t.Uncounted++
		}
	}
	return t
}
