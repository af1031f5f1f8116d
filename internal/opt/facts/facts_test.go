package facts

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

func (f Fact) admits(value uint64) bool {
	return value&f.Zeros == 0 && value&f.Ones == f.Ones && f.UMin <= value && value <= f.UMax &&
		f.SMin <= f.signed(value) && f.signed(value) <= f.SMax
}

func constant(t ir.Type, value uint64) Fact {
	return OfConstant(ir.Splat(t, new(big.Int).SetUint64(value)))
}

// An operand is a fact with some of the values that it admits.
type operand struct {
	fact   Fact
	values []uint64
}

func operandOf(t ir.Type, values ...uint64) operand {
	o := operand{fact: constant(t, values[0])}
	for _, value := range values {
		o.fact = Union(o.fact, constant(t, value))
		o.values = append(o.values, value&lowMask(int(t.Bits)))
	}
	return o
}

// everyOperand returns the best fact of each set of values of a narrow type, with all that it admits.
func everyOperand(t ir.Type) (all []operand) {
	count := uint64(1) << t.Bits
	for set := uint64(1); set < 1<<count; set++ {
		var values []uint64
		for value := range count {
			if set>>value&1 != 0 {
				values = append(values, value)
			}
		}
		o := operandOf(t, values...)
		admitted := 0
		for value := range count {
			if o.fact.admits(value) {
				admitted++
			}
		}
		if admitted == len(values) {
			all = append(all, o)
		}
	}
	return all
}

// randomOperand returns a few values that lie close together, often about an edge of the type.
func randomOperand(t ir.Type, random *rand.Rand) operand {
	centre := []uint64{0, 1 << (t.Bits - 1), 1 << random.Uint32N(t.Bits), random.Uint64()}[random.IntN(4)]
	spread := []uint32{0, 2, 5, random.Uint32N(t.Bits + 1)}[random.IntN(4)]
	values := make([]uint64, 1+random.IntN(3))
	for i := range values {
		offset := random.Uint64() & lowMask(int(spread))
		values[i] = centre + []uint64{offset, offset, -offset}[random.IntN(3)]
	}
	return operandOf(t, values...)
}

// An instance is an operator at some types.
type instance struct {
	sem.Operation
	types []ir.Type
}

// instances returns every scalar integer operator whose operands have a type, or are conditions.
func instances(t ir.Type) (all []instance) {
	results := []ir.Type{t, ir.Bool, ir.IntType(t.Bits/2 + 1), ir.IntType(min(t.Bits+2, maxWidth)), ir.PairOf(t)}
	for op := range ir.NumOps {
		if !op.Pure() {
			continue
		}
		types := slices.Repeat([]ir.Type{t}, op.Arity())
		if op == ir.Select {
			types[0] = ir.Bool
		}
		predicates := ir.Predicates(op)
		if predicates == nil {
			predicates = []ir.Predicate{0}
		}
		for i, result := range results {
			if slices.Index(results, result) < i || !op.Info().Signature.Accepts(result, types...) {
				continue
			}
			for _, predicate := range predicates {
				all = append(all, instance{sem.Operation{Op: op, Predicate: predicate, Result: result, Operand: types[0]}, types})
			}
		}
	}
	return all
}

// An oracle asks the semantics, and remembers the answers.
type oracle struct {
	instance
	answers map[[3]uint64]answer
}

type answer struct {
	value                        uint64
	overflows, poison, undefined bool
}

func (o *oracle) ask(values [3]uint64) answer {
	known, ok := o.answers[values]
	if !ok {
		operands := make([][]sem.Number, len(o.types))
		for i, t := range o.types {
			operands[i] = []sem.Number{{Bits: sem.Uint(t.Bits, values[i])}}
		}
		result := make([]sem.Number, 1)
		evaluator := sem.NewEvaluator(sem.Environment{}, func(sem.Choice) bool { return false })
		evaluator.Apply(&o.Operation, result, operands...)
		known = answer{poison: result[0].Poison, undefined: evaluator.UB}
		if o.Result.Kind == ir.Pair {
			pair, flag := slices.Clone(result), make([]sem.Number, 1)
			evaluator.Apply(&sem.Operation{Op: ir.PairResult, Result: o.Operand, Operand: o.Result}, result, pair)
			evaluator.Apply(&sem.Operation{Op: ir.PairOverflow, Result: ir.Bool, Operand: o.Result}, flag, pair)
			known.overflows = flag[0].Bits.Big(false).Sign() != 0
		}
		known.value = result[0].Bits.Big(false).Uint64()
		o.answers[values] = known
	}
	return known
}

// check holds Apply to the semantics on every combination of the operands' values.
func (o *oracle) check(t *testing.T, operands []operand) {
	facts := make([]Fact, 0, 3)
	values := [3][]uint64{{0}, {0}, {0}}
	for i := range operands {
		facts, values[i] = append(facts, operands[i].fact), operands[i].values
	}
	fact := Apply(o.Op, o.Predicate, 0, o.Result, o.Operand, facts...)
	for _, x := range values[0] {
		for _, y := range values[1] {
			for _, z := range values[2] {
				got := o.ask([3]uint64{x, y, z})
				admitted := fact.admits(got.value) && (!got.overflows || !fact.neverOverflows)
				if !got.undefined && (got.poison && fact.Defined || !got.poison && !admitted) {
					t.Fatalf("%+v of %d, %d, %d is %+v\noperands %+v\nresult %+v", o.instance, x, y, z, got, facts, fact)
				}
			}
		}
	}
}

func TestApplyIsSoundOnEveryNarrowFact(t *testing.T) {
	for width := uint32(1); width <= 3; width++ {
		choices := map[ir.Type][]operand{ir.Bool: everyOperand(ir.Bool), ir.IntType(width): everyOperand(ir.IntType(width))}
		for _, in := range instances(ir.IntType(width)) {
			if width == 3 && len(in.types) == 3 {
				continue
			}
			o := oracle{in, map[[3]uint64]answer{}}
			var extend func(operands []operand)
			extend = func(operands []operand) {
				if len(operands) == len(in.types) {
					o.check(t, operands)
					return
				}
				for _, next := range choices[in.types[len(operands)]] {
					extend(append(operands, next))
				}
			}
			extend(make([]operand, 0, 3))
		}
	}
}

func TestApplyIsSoundOnWideFacts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, width := range []uint32{5, 16, 32, 63, 64} {
		for _, in := range instances(ir.IntType(width)) {
			o := oracle{in, map[[3]uint64]answer{}}
			for range 500 {
				var operands []operand
				for _, operandType := range in.types {
					operands = append(operands, randomOperand(operandType, random))
				}
				o.check(t, operands)
			}
		}
	}
}

func TestMeetKeepsJustWhatBothAdmit(t *testing.T) {
	all := everyOperand(ir.IntType(3))
	for _, a := range all {
		for _, b := range all {
			both := Meet(a.fact, b.fact)
			require.Equal(t, both, Meet(both, b.fact))
			shared := slices.ContainsFunc(a.values, b.fact.admits)
			for value := range uint64(8) {
				want := a.fact.admits(value) && b.fact.admits(value)
				if both.admits(value) != want && (shared || !a.fact.admits(value)) {
					t.Fatalf("%+v and %+v give %+v, which is wrong about %d", a.fact, b.fact, both, value)
				}
			}
		}
	}
}

// Poison equals itself plus one, and each turn of that cycle would raise the lower bound by one.
func TestMeetEndsACycle(t *testing.T) {
	i64 := ir.IntType(64)
	x := operandOf(i64, 0, 1<<40).fact
	for range 2 * maxNarrowings {
		x = Meet(x, Apply(ir.Add, 0, 0, i64, i64, x, constant(i64, 1)))
	}
	assert.Equal(t, x, Meet(x, Apply(ir.Add, 0, 0, i64, i64, x, constant(i64, 1))))
}

func BenchmarkApply(b *testing.B) {
	i32 := ir.IntType(32)
	x, y := operandOf(i32, 0, 255).fact, constant(i32, 3)
	for _, op := range []ir.Op{ir.Add, ir.Mul, ir.And, ir.Shl} {
		b.Run(op.String(), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Apply(op, 0, 0, i32, i32, x, y)
			}
		})
	}
}
