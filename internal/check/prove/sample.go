package prove

import (
	"iter"
	"math"
	"math/rand/v2"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// narrowSamples multiplies the samples of a program in float8, which are cheap and often special.
const narrowSamples = 8

func sampleTrial(t *trial, least int) finding {
	var found finding
	for _, p := range t.programs {
		count := least
		if p.count(isFloat8) > 0 && p.isTabulable() {
			count *= narrowSamples
		}
		for r := range samples(p, t.settings, count) {
			if !r.try(&found) {
				return found
			}
		}
	}
	return found
}

// waysPerSample is how many ways through the open choices the samples may take, on average.
const waysPerSample = 64

// samples yields a runner set to each of some pseudo-random cases, the same ones on every run.
// The first are the plainest, so that a counterexample is easy to follow.
func samples(p *program, settings []setting, count int) iter.Seq[*runner] {
	return func(yield func(*runner) bool) {
		var seed uint64
		for _, t := range p.types {
			seed = seed<<8 ^ t.TotalBits()
		}
		s := sampler{runner: newRunner(p), random: rand.New(rand.NewPCG(1, seed))}
		for i := range count {
			progress := float64(max(i, s.ways/waysPerSample)) / float64(count)
			s.boldness, s.poisons = min(1, 4*progress), progress > 0.5
			s.use(&settings[int(s.boldness*s.random.Float64()*float64(len(settings)))])
			s.fill()
			if !yield(s.runner) || s.ways > count*waysPerSample {
				return
			}
		}
	}
}

type sampler struct {
	*runner
	random   *rand.Rand
	boldness float64 // from 0 to 1: how likely unusual settings and numbers are
	poisons  bool    // whether a lane may be poison
	drawn    []drawnLane
}

type drawnLane struct {
	typ  ir.Type
	bits sem.Bits
}

func (s *sampler) fill() {
	s.drawn = s.drawn[:0]
	for _, i := range s.folded {
		if s.steps[i].kind == literalStep {
			s.drawn = append(s.drawn, drawnLane{s.steps[i].typ.Element(), s.steps[i].literal[0].Bits})
		}
	}
	for i, in := range s.inputs {
		t := s.steps[i].typ.Element()
		for lane := range s.values[i] {
			bits := s.bits(t)
			if in.values != 0 {
				bits = sem.Uint(t.Bits, uint64(s.random.Uint32N(in.values)))
			}
			s.values[i][lane] = sem.Number{Bits: bits, Poison: s.poisons && s.dares(0.1/float64(len(s.values[i])))}
			s.drawn = append(s.drawn, drawnLane{t, bits})
		}
	}
}

func (s *sampler) dares(chance float64) bool { return s.random.Float64() < chance*s.boldness }

// bits draws a lane. Many faults need two values to be equal, opposite or adjacent, so it often
// starts from one that it has drawn, or from a number in the rule.
func (s *sampler) bits(t ir.Type) sem.Bits {
	if len(s.drawn) > 0 && s.random.IntN(4) == 0 {
		if earlier := s.drawn[s.random.IntN(len(s.drawn))]; earlier.typ == t {
			return s.near(t, earlier.bits)
		}
	}
	if t.IsFloat() {
		return s.float(t)
	}
	if t.Kind == ir.Pointer {
		return s.pointer(t)
	}
	switch s.sort(6) {
	case 1, 2:
		return sem.Random(t.Bits, s.random.Uint64)
	case 3:
		exponent := sem.Uint(t.Bits, uint64(s.random.Uint32N(t.Bits)))
		return s.near(t, s.machine.Binary(ir.Shl, sem.Uint(t.Bits, 1), exponent))
	case 4:
		return sem.Uint(t.Bits, uint64(s.random.Uint32N(t.Bits+1)))
	case 5:
		return s.near(t, sem.SignBit(t.Bits))
	default:
		return sem.Int(t.Bits, s.random.Int64N(5)-2)
	}
}

// pointer often draws one inside its object, without which inbounds would always give poison.
func (s *sampler) pointer(t ir.Type) sem.Bits {
	word := ir.IntType(sem.AddressBits(t))
	start, size, address := s.bits(word), s.bits(word), s.bits(word)
	if !s.dares(0.3) {
		address = s.machine.Binary(ir.Add, start, s.machine.Binary(ir.And, size, address))
	}
	return s.machine.Concat(size, s.machine.Concat(start, address))
}

// sort picks one of some sorts of number, of which 0 is the plainest.
func (s *sampler) sort(count int) int {
	if !s.dares(0.8) {
		return 0
	}
	return s.random.IntN(count)
}

func (s *sampler) near(t ir.Type, bits sem.Bits) sem.Bits {
	switch way := s.random.IntN(5); {
	case way < 2:
		return bits
	case t.IsFloat():
		return s.machine.Negate(t.Kind, bits)
	case way == 2:
		return s.machine.Binary(ir.Sub, sem.Uint(t.Bits, 0), bits)
	default:
		return s.machine.Binary(ir.Add, bits, sem.Int(t.Bits, int64(2*way-7)))
	}
}

var plainFloats = [...]float64{0, 0, 1, 1, 0.5, 2, 3, 1.5, math.Inf(1), math.NaN()}

func (s *sampler) float(t ir.Type) sem.Bits {
	bits := sem.FromFloat64(t.Kind, plainFloats[s.random.IntN(len(plainFloats))])
	sorts := 6
	if t.Kind == ir.X86FP80 { // not every pattern of its bits is a number
		sorts = 3
	}
	switch s.sort(sorts) {
	case 1:
		bits = sem.FromFloat64(t.Kind, math.Ldexp(s.random.Float64(), s.random.IntN(80)-10))
	case 2:
		bits = sem.FromFloat64(t.Kind, math.Ldexp(1, 1<<s.random.IntN(8)-1))
	case 3:
		bits = sem.Random(t.Bits, s.random.Uint64)
	case 4: // a NaN with any payload
		bits = s.machine.Binary(ir.Or, sem.Random(t.Bits, s.random.Uint64), sem.FromFloat64(t.Kind, math.Inf(1)))
	case 5: // reaches the denormals, the greatest number and the signaling NaNs
		bits = s.machine.Binary(ir.Add, bits, sem.Int(t.Bits, s.random.Int64N(3)-1))
	}
	if s.random.IntN(2) == 0 {
		return s.machine.Negate(t.Kind, bits)
	}
	return bits
}
