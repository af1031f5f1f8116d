package prove

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

const maxOperands = 3

// A program is a rule under one typing, as steps that each use earlier ones.
//
// A subterm that a side repeats is one instruction, and makes its choices once.
type program struct {
	rule *rules.Rule
	situation
	flush   flushing
	assumed []rules.Condition // one of the rule's alternatives
	// observations is how many times the result is used, in a program that tests undef. If it is not 0,
	// each use of a variable in the side that is built is an input of its own.
	observations int
	// correlated is set if two operands of a step can depend on one choice.
	correlated bool

	inputs     []input // input i is step i
	steps      []step
	folded     []int // the steps that compute constants; if one fails, the rule does not fire
	conditions []condition
	sides      [2]side // left, right
	claims     []claim
}

type side struct {
	steps []int
	root  int
}

// A claim is that one side, by its index, may replace the other.
type claim struct{ from, to int }

var forward, backward = claim{0, 1}, claim{1, 0}

type input struct {
	variable int
	values   uint32 // for a shuffle's mask, how many lanes it can name; otherwise 0
}

type stepKind uint8

const (
	inputStep     stepKind = iota
	literalStep            // a constant
	operationStep          // an instruction
	foldedStep             // an operator on constants
	eitherStep             // one of two values, as undef may give
	fusionStep             // in each lane the first operand, or under contract the second
	flushStep              // its operand, or in place of a denormal the zero of its sign
	repeatStep             // the second of two copies of an instruction, unless the first had the same operands
	joinStep               // the lanes of its two operands
	flagsStep              // its operand, under fast-math flags; only in tables
)

type step struct {
	kind    stepKind
	typ     ir.Type
	args    []int
	literal value // with one lane if they are all the same
	// For a repeatStep, each operand of the first copy with that of the second.
	pairs [][2]int

	op             ir.Op
	predicate      *pattern.Predicate
	flags, carried ir.Flags
}

// chooses reports whether an instruction may have several results for the same operands.
func chooses(op ir.Op, flags ir.Flags) bool {
	return op.Is(ir.Arithmetic) || op.Is(ir.Nondeterministic) || flags.Has(ir.NSZ)
}

func (s *step) chooses() bool { return chooses(s.op, s.flags|s.carried) }

// meansPoison reports whether the rule says that its left side is poison, so that it need have no value.
func (p *program) meansPoison() bool { return p.rule.Right.Literal.IsPoison() }

// operation returns what a step computes under a setting.
func (p *program) operation(s *step, set *setting) sem.Operation {
	o := sem.Operation{Op: s.op, Flags: s.flags | s.carried&set.carried, Result: s.typ}
	if len(s.args) > 0 {
		o.Operand = p.steps[s.args[0]].typ
	}
	if s.op == ir.ICmp || s.op == ir.FCmp {
		o.Predicate = set.predicates.Value(s.predicate, s.op)
	}
	return o
}

// laneValues is how many values a lane of an input can have, poison aside.
func (p *program) laneValues(i int) float64 {
	if values := p.inputs[i].values; values != 0 {
		return float64(values)
	}
	return math.Exp2(float64(p.steps[i].typ.Bits))
}

func (p *program) inputCount() float64 {
	count := 1.0
	for i := range p.inputs {
		count *= math.Pow(p.laneValues(i)+1, float64(sem.LaneCount(p.steps[i].typ)))
	}
	return count
}

// count returns how many steps have a sort of type.
func (p *program) count(is func(ir.Type) bool) int {
	count := 0
	for i := range p.steps {
		if is(p.steps[i].typ) {
			count++
		}
	}
	return count
}

// isExact reports whether running p computes what LLVM defines, and no stand-in.
func (p *program) isExact() bool {
	return !slices.ContainsFunc(p.steps, func(s step) bool {
		o := p.operation(&s, &setting{})
		return s.kind == operationStep && !o.Exact()
	})
}

// plainInteger returns the value of a number that is the same at every width.
func plainInteger(t *pattern.Term) (sem.Bits, bool) {
	if t.Kind != pattern.Number || t.Literal.IsPoison() {
		return sem.Bits{}, false
	}
	const width = 128
	wide, ok := t.Literal.Constant(ir.IntType(width))
	narrow, _ := t.Literal.Constant(ir.IntType(width - 1))
	if !ok {
		return sem.Bits{}, false
	}
	value := sem.FromBig(width, wide.Lane(0).Bits)
	return value, value.Big(true).Cmp(sem.FromBig(width-1, narrow.Lane(0).Bits).Big(true)) == 0
}
