package prove

import (
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A choice names one open decision of a program, in the same way for numbers and for formulas.
type choice struct {
	step    int
	kind    sem.Choice
	ordinal int
}

// A witness is one way for the replaced side to make its choices, given those of the built side.
//
// A claim says that some way matches the built side, and solvers are slow to find such things. So a
// query lists some ways, and asks for a case that none of them matches. If there is none the claim
// is proved, however the ways were found.
type witness struct {
	copies  bool     // it starts from the answers of the built side, and not from false
	differs []choice // where it gives the other answer
}

// answers returns a witness's answers. The built side's are in built, and partners pairs the steps.
func answers[B, C any](m *sem.Machine[B, C], w witness, partners []int, built map[choice]C) func(choice) C {
	return func(c choice) C {
		differs := m.Truth(slices.Contains(w.differs, c))
		if copied, ok := built[choice{partners[c.step], c.kind, c.ordinal}]; ok && w.copies {
			return m.Xor(copied, differs)
		}
		return differs
	}
}

// partners guesses which step of the built side each step of the replaced side should copy, by
// pairing in order those that make choices. A bad guess costs time, and never gives a wrong proof.
func (p *program) partners(c claim) []int {
	choosers := func(s side) []int {
		return slices.DeleteFunc(slices.Clone(s.steps), func(i int) bool {
			s := &p.steps[i]
			return s.kind != eitherStep && s.kind != fusionStep && !s.chooses()
		})
	}
	partners, built := make([]int, len(p.steps)), choosers(p.sides[c.to])
	for rank, i := range choosers(p.sides[c.from]) {
		switch s := &p.steps[i]; {
		case rank < len(built):
			partners[i] = built[rank]
		case len(built) > 0 && (s.op == ir.FMA || s.kind == fusionStep): // a pair that is fused into the last
			partners[i] = built[len(built)-1]
		}
	}
	return partners
}

// A freezing says, for some of the freezes in the side that is replaced, which step of the built side
// gives the value that they take for poison.
type freezing map[int]int

const maxFreezings = 32

// freezings returns those that a query tries with each witness. A witness cannot express them:
// it gives only yes-or-no answers, and a freeze takes a whole value.
func (p *program) freezings(c claim) []freezing {
	all, built := []freezing{{}}, p.sides[c.to].steps
	for _, i := range p.sides[c.from].steps {
		if p.steps[i].op != ir.Freeze {
			continue
		}
		for _, earlier := range all {
			for _, source := range slices.Backward(built) {
				if p.steps[source].typ == p.steps[i].typ && len(all) < maxFreezings {
					more := maps.Clone(earlier)
					more[i] = source
					all = append(all, more)
				}
			}
		}
	}
	return all
}

// A scripted algebra puts every choice to a function, even one that cannot matter, so that the
// choices of a step come in one order whatever its operands are.
type scripted[B, C any] struct {
	sem.Algebra[B, C]
	answer func(choice) C

	step  int
	asked [8]int // by kind
}

func (s *scripted[B, C]) begin(step int) { s.step, s.asked = step, [8]int{} }

func (s *scripted[B, C]) Never(C) bool { return false }

func (s *scripted[B, C]) Choose(kind sem.Choice) C {
	asked := &s.asked[bits.TrailingZeros8(uint8(kind))]
	*asked++
	return s.answer(choice{s.step, kind, *asked})
}

// Limits on the search for a witness, and on how many one goal may have.
const (
	maxDifferences  = 4
	maxWitnessTries = 1 << 12
	maxWitnesses    = 48
)

// A learner finds witnesses by running cases.
type learner struct {
	*runner
	claim    claim
	partners []int
	algebra  scripted[sem.Bits, bool]
	script   *sem.Evaluator
	built    map[choice]bool
	wanted   value
	asked    []choice // by the replaced side
}

// learn lets the built side make random choices in the case that r is set to, some number of times,
// and adds a witness whenever none of the known ones matches it.
func learn(r *runner, c claim, known []witness, random *rand.Rand, times int) []witness {
	l := &learner{runner: r, claim: c, partners: r.partners(c), built: map[choice]bool{}}
	l.algebra.Algebra = &sem.Concrete{}
	l.script = sem.NewMachine[sem.Bits, bool](&l.algebra, r.setting.environment)
	for ; times > 0 && len(known) < maxWitnesses; times-- {
		l.algebra.answer = func(c choice) bool {
			l.built[c] = random.IntN(3) == 0
			return l.built[c]
		}
		l.wanted = append(l.wanted[:0], l.run(r.sides[c.to])...)
		if slices.ContainsFunc(known, l.matches) {
			continue
		}
		w, ok := l.search()
		if !ok {
			break
		}
		known = append(known, w)
	}
	return known
}

func (l *learner) run(s side) value {
	l.script.UB = false
	for _, i := range s.steps {
		l.algebra.begin(i)
		execute(l.script, &l.steps[i], &l.ops[i], l.values[i], l.values)
	}
	return l.values[s.root]
}

func (l *learner) matches(w witness) bool {
	answer := answers(l.script, w, l.partners, l.built)
	l.asked, l.algebra.answer = l.asked[:0], func(c choice) bool {
		l.asked = append(l.asked, c)
		return answer(c)
	}
	result := l.run(l.sides[l.claim.from])
	return l.script.UB || slices.EqualFunc(result, l.wanted, l.script.Refines)
}

// search returns a witness with few differences. One that copies comes first, as it matches more
// cases; but not if a NaN's payload has to differ, when the operands are in another order.
func (l *learner) search() (witness, bool) {
	all := slices.DeleteFunc(slices.Clone(l.asked), func(c choice) bool { return c.kind == sem.Frozen })
	butPayloads := slices.DeleteFunc(slices.Clone(all), func(c choice) bool { return c.kind == sem.NaNPayload })
	if w, ok := l.smallest(true, butPayloads); ok {
		return w, true
	}
	return l.smallest(false, all)
}

func (l *learner) smallest(copies bool, choices []choice) (witness, bool) {
	tries := 0
	for size := range min(maxDifferences, len(choices)) + 1 {
		w, chosen := witness{copies, make([]choice, size)}, make([]int, size)
		subsets := combin.NewCombinationGenerator(len(choices), size)
		for ; subsets.Next() && tries < maxWitnessTries; tries++ {
			for i, at := range subsets.Combination(chosen) {
				w.differs[i] = choices[at]
			}
			if l.matches(w) {
				return w, true
			}
		}
	}
	return witness{}, false
}
