package prove

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A value has a number for each lane.
type value = []sem.Number

// A runner tries single cases of a program, following every open choice.
type runner struct {
	*program
	values  []value // by step; the caller fills in the inputs
	setting *setting
	ops     []sem.Operation // by step

	choices sem.Choices
	machine *sem.Evaluator
	results [2]outcomes
	ways    int // how often a side has been run
}

// The outcomes of a side are all that it may do on one input.
type outcomes struct {
	traps bool
	froze bool         // some poison
	lanes []sem.Number // of each distinct result, end to end
}

// maxWays is the most ways through the open choices of one side that are followed. Where poison is
// frozen in more bits than maxFrozenBits they are sure to be too many, and a few serve as well.
const (
	maxWays        = 1 << 10
	maxFrozenBits  = 8
	wideFreezeWays = 4
)

func (p *program) frozenBits(side int) (sum uint64) {
	for _, i := range p.sides[side].steps {
		if p.steps[i].op == ir.Freeze {
			sum += p.steps[i].typ.TotalBits()
		}
	}
	return sum
}

func newRunner(p *program) *runner {
	r := &runner{program: p, values: make([]value, len(p.steps)), ops: make([]sem.Operation, len(p.steps))}
	r.machine = sem.NewEvaluator(sem.Environment{}, r.choices.Decide)
	for i, s := range p.steps {
		r.values[i] = make(value, sem.LaneCount(s.typ))
		if s.kind == literalStep {
			execute(r.machine, &s, nil, r.values[i], r.values)
		}
	}
	return r
}

func (r *runner) use(set *setting) {
	r.setting, r.machine.Environment = set, set.environment
	for i := range r.steps {
		r.ops[i] = r.operation(&r.steps[i], set)
	}
}

// try checks the claims on the present inputs, and reports whether they survive.
func (r *runner) try(found *finding) bool {
	if !r.fires() {
		return true
	}
	complete := [2]bool{r.collect(0), r.collect(1)}
	found.incomplete = found.incomplete || !complete[0] || !complete[1]
	left := &r.results[0]
	hasValue := !left.traps && slices.ContainsFunc(left.lanes, func(n sem.Number) bool { return !n.Poison })
	found.applies = found.applies || hasValue || r.meansPoison()
	for _, c := range r.claims {
		if !complete[c.from] {
			continue
		}
		if wrong, refuted := r.violation(c); refuted {
			found.counterexample = r.describe(c, wrong)
			return false
		}
	}
	return true
}

// fires computes the constants, and reports whether they all fold and the conditions hold.
func (r *runner) fires() bool {
	for _, i := range r.folded {
		if r.steps[i].kind == foldedStep && !fold(&r.ops[i], r.values[i], r.operandTypes(i), r.operands(i)) {
			return false
		}
	}
	for _, c := range r.conditions {
		r.choices.Reset()
		r.run(c.steps)
		if !isMet(r.machine, &c, r.machine.UB, r.values) {
			return false
		}
	}
	return true
}

func (r *runner) run(steps []int) {
	r.machine.UB = false
	for _, i := range steps {
		execute(r.machine, &r.steps[i], &r.ops[i], r.values[i], r.values)
	}
}

func (r *runner) operands(i int) (operands [maxOperands]value) {
	for j, arg := range r.steps[i].args {
		operands[j] = r.values[arg]
	}
	return operands
}

func (p *program) operandTypes(i int) []ir.Type {
	types := make([]ir.Type, len(p.steps[i].args))
	for j, arg := range p.steps[i].args {
		types[j] = p.steps[arg].typ
	}
	return types
}

// fold computes a constant as the optimizer does, and reports whether it could.
func fold(o *sem.Operation, result value, types []ir.Type, operands [maxOperands]value) bool {
	constants := make([]ir.Constant, len(types))
	for i, t := range types {
		constants[i] = constantOf(t, operands[i])
	}
	folded, ok := sem.Fold(o.Op, o.Predicate, o.Flags, o.Result, constants...)
	if ok {
		copy(result, sem.Numbers(folded, len(result)))
	}
	return ok
}

func constantOf(t ir.Type, v value) ir.Constant {
	lanes := make([]ir.Lane, len(v))
	for i, n := range v {
		lanes[i].Bits = n.Bits.Big(false)
		if n.Poison {
			lanes[i] = ir.Lane{State: ir.Poison}
		}
	}
	return ir.NewConstant(t, lanes...)
}

// collect gathers the outcomes of a side, and reports whether it could follow all its choices.
func (r *runner) collect(side int) bool {
	results, root := &r.results[side], r.values[r.sides[side].root]
	*results = outcomes{lanes: results.lanes[:0]}
	r.choices.Reset()
	r.choices.Met = 0
	for way := range maxWays {
		if way == wideFreezeWays && results.froze && r.frozenBits(side) > maxFrozenBits {
			break
		}
		r.ways++
		r.run(r.sides[side].steps)
		results.traps, results.froze = r.machine.UB, r.choices.Met&sem.Frozen != 0
		if results.traps {
			return true
		}
		if !r.allows(results, root) {
			results.lanes = append(results.lanes, root...)
		}
		if !r.choices.Next() {
			return true
		}
	}
	return false
}

// allows reports whether a value refines one of the results.
func (r *runner) allows(results *outcomes, v value) bool {
	for result := range slices.Chunk(results.lanes, len(v)) {
		if slices.EqualFunc(result, v, r.machine.Refines) {
			return true
		}
	}
	return false
}

// violation returns a result that breaks a claim; nil stands for undefined behaviour.
func (r *runner) violation(c claim) (wrong value, refuted bool) {
	from, to := &r.results[c.from], &r.results[c.to]
	if from.traps || to.traps {
		return nil, !from.traps
	}
	for result := range slices.Chunk(to.lanes, len(r.values[r.sides[c.to].root])) {
		if !r.allows(from, result) {
			return result, true
		}
	}
	return nil, false
}

// tryAll runs a program on every input under every setting.
func tryAll(p *program, settings []setting, found *finding) {
	r := newRunner(p)
	var each func(input, lane int) bool
	each = func(input, lane int) bool {
		switch {
		case input == len(p.inputs):
			return r.try(found) && !found.incomplete
		case lane == len(r.values[input]):
			return each(input+1, 0)
		}
		count := uint64(p.laneValues(input))
		for n := range count + 1 {
			r.values[input][lane] = sem.Number{Bits: sem.Uint(p.steps[input].typ.Bits, n%count), Poison: n == count}
			if !each(input, lane+1) {
				return false
			}
		}
		return true
	}
	for i := range settings {
		r.use(&settings[i])
		if !each(0, 0) {
			return
		}
	}
}
