package sem

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/eqsat-go/eqsat/ir"
)

// A sample is one operation with operands.
type sample struct {
	Operation
	types    []ir.Type
	operands [][]Number
}

func (s sample) String() string {
	return fmt.Sprintf("%v %v predicate %d: %v %v to %v", s.Op, s.Flags, s.Predicate, s.types, s.operands, s.Result)
}

// typings returns every way to give op a result and operands from a list of types, the result first.
func typings(op ir.Op, types []ir.Type) [][]ir.Type {
	var found [][]ir.Type
	signature := op.Info().Signature
	var extend func(chosen []ir.Type)
	extend = func(chosen []ir.Type) {
		roles := signature.Roles()
		if len(chosen) == len(roles) {
			if signature.Accepts(chosen[0], chosen[1:]...) {
				found = append(found, chosen)
			}
			return
		}
		options := types
		for i := range chosen {
			if roles[i] == roles[len(chosen)] {
				options = chosen[i : i+1]
			}
		}
		for _, t := range options {
			extend(append(chosen[:len(chosen):len(chosen)], t))
		}
	}
	extend(nil)
	return found
}

// samples returns some of every pure operator, going round its typings, with flags from a set.
func samples(perOperator int, flags ir.Flags, types ...ir.Type) []sample {
	random := rand.New(rand.NewPCG(1, 2))
	var all []sample
	for op := ir.Not; op.Pure(); op++ {
		options := typings(op, types)
		random.Shuffle(len(options), func(i, j int) { options[i], options[j] = options[j], options[i] })
		for i := range perOperator * min(len(options), 1) {
			typing := options[i%len(options)]
			s := sample{Operation: Operation{Op: op, Result: typing[0], Operand: typing[1]}, types: typing[1:]}
			if op != ir.Select || s.Result.IsFloat() {
				s.Flags = ir.Flags(random.Uint32()&random.Uint32()) & flags & op.Info().Flags
			}
			if predicates := ir.Predicates(op); predicates != nil {
				s.Predicate = predicates[random.IntN(len(predicates))]
			}
			for _, t := range s.types {
				s.operands = append(s.operands, randomValue(random, t))
			}
			if op == ir.Shuffle {
				for i := range s.operands[2] {
					s.operands[2][i].Bits = Uint(32, random.Uint64N(2*uint64(s.Operand.Lanes)))
				}
			}
			all = append(all, s)
		}
	}
	return all
}

func randomValue(random *rand.Rand, t ir.Type) []Number {
	value := make([]Number, LaneCount(t))
	for i := range value {
		value[i].Bits = randomBits(random, t)
	}
	return value
}

func randomBits(random *rand.Rand, t ir.Type) Bits {
	next := func() big.Word { return big.Word(random.Uint64()) }
	noise := new(big.Int).SetBits([]big.Word{next(), next(), next()})
	switch kind := random.IntN(4); {
	case t.IsInt() && kind == 0:
		return Int(t.Bits, random.Int64N(12)-3)
	case t.IsInt() && kind == 1:
		return new(Concrete).Binary(ir.Sub, SignBit(t.Bits), Int(t.Bits, random.Int64N(2)))
	case kind == 0:
		special := []float64{0, 0, 1, math.Inf(1), math.NaN()}[random.IntN(5)]
		return FromFloat64(t.Kind, math.Copysign(special, random.NormFloat64()))
	case kind == 1:
		return FromFloat64(t.Kind, float64(random.IntN(25)-12)/2)
	case t.IsFloat() && (kind == 2 || t.Kind == ir.X86FP80):
		value := new(big.Float).SetInt(noise.Sub(noise, powerOfTwo(191)))
		return formats[t.Kind].fromBig(value.SetMantExp(value, random.IntN(24)-200))
	default:
		return FromBig(t.Bits, noise)
	}
}

// outcomes returns the value under every answer to the open choices, or nil for undefined behaviour.
func (s sample) outcomes() [][]Number {
	var choices Choices
	var all [][]Number
	m := NewEvaluator(Environment{}, choices.Decide)
	for more := true; more; more = choices.Next() {
		result := make([]Number, LaneCount(s.Result))
		m.Apply(&s.Operation, result, s.operands...)
		if m.UB {
			return nil
		}
		all = append(all, result)
	}
	return all
}
