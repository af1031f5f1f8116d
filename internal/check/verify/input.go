package verify

import (
	"math"
	"math/big"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A style is a way to draw numbers.
type style uint8

const (
	ordinary style = iota // floats without coincidences, and small positive integers, which break few flags
	tiny                  // a handful of values, so that they collide and cancel
	noise                 // any bits
	edges                 // the ends of each type and the function's own constants, among the others
	hostile               // the same, with poison and undef
)

// styles is the order in which trials take them.
var styles = []style{ordinary, edges, tiny, hostile, edges, noise, ordinary, edges}

// An input decides the arguments, the contents of memory and the results of effects. Each is drawn
// from a key, so that both functions see the same.
type input struct {
	seed      uint64
	style     style
	constants map[ir.Type][]sem.Bits // by type of lane
	salts     map[uint64]uint64      // by key: draws it again
	given     []value                // if set, the arguments
}

// mix combines two numbers into one that looks random.
func mix(a, b uint64) uint64 {
	x := (a ^ a>>29 + b + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>31) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// dice is a stream of random numbers that costs nothing to start.
type dice uint64

func (d *dice) next() uint64 {
	*d = dice(mix(uint64(*d), 0))
	return uint64(*d)
}

func (d *dice) roll(sides int) int { return int(d.next() % uint64(sides)) }

func (d *dice) sign() float64 { return float64(1 - 2*d.roll(2)) }

// A draw is a value that a run took from its input.
type draw struct {
	key uint64
	in  *instr
	value
}

// draw makes up the result of an argument or an effect, keeping what was promised of it.
func (r *run) draw(key uint64, in *instr) value {
	v := value{lanes: r.allocate(sem.LaneCount(in.Result))}
	d := dice(mix(mix(r.seed, key), r.salts[key]))
	s := r.style
	if r.salts[key] != 0 { // it is meant to get past a branch
		s = edges
	}
	for i := range v.lanes {
		l := &v.lanes[i]
		l.Number = r.promisedNumber(&d, in, s)
		if in.sort == pointer && l.Bits.Uint64() != 0 {
			l.object = newObject(mix(key, uint64(i)))
		}
		if s == hostile && !in.promise.noundef {
			state := d.roll(8)
			l.Poison, l.undef = l.Poison || state == 0, state == 1 && !in.promise.restricts()
		}
		if l.undef {
			v.recipe = undefLanes
		}
	}
	r.drawn = append(r.drawn, draw{key, in, v})
	return v
}

// promisedNumber draws until the promise is kept. It gives poison if that seems impossible.
func (r *run) promisedNumber(d *dice, in *instr, s style) sem.Number {
	const attempts = 24
	var number sem.Number
	for attempt := range attempts {
		switch {
		case in.sort == pointer:
			number.Bits = sem.Uint(in.Result.Bits, r.drawAddress(d, in, s))
		case in.sort == opaque:
			number.Bits = sem.Uint(in.Result.Bits, d.next())
		case attempt > 0 && in.promise.ranges != nil:
			number.Bits = drawWithin(d, in.Result.Bits, in.promise.ranges[d.roll(len(in.promise.ranges))])
		default:
			number.Bits = r.number(d, in.Result.Element(), max(s, style(min(attempt, int(edges)))))
		}
		number.Poison = false
		if in.promise.restricts() {
			number = keep(r.m, &in.promise, in.Result, number)
		}
		if !number.Poison {
			break
		}
	}
	return number
}

// drawWithin returns a number of a range, often one at an end.
func drawWithin(d *dice, width uint32, bounds []*big.Int) sem.Bits {
	var a sem.Concrete
	pair := bounds[2*d.roll(len(bounds)/2):]
	low, end := sem.FromBig(width, pair[0]), sem.FromBig(width, pair[1])
	switch d.roll(3) {
	case 0:
		return low
	case 1:
		return a.Binary(ir.Sub, end, sem.Uint(width, 1))
	default:
		return a.Binary(ir.Add, low, a.Binary(ir.URem, sem.Random(width, d.next), a.Binary(ir.Sub, end, low)))
	}
}

func (in *input) number(d *dice, t ir.Type, s style) sem.Bits {
	if s >= edges {
		if known := in.constants[t]; len(known) > 0 && d.roll(4) == 0 {
			return nearby(d, t, known[d.roll(len(known))])
		}
		s = [...]style{ordinary, tiny, noise, edges, edges}[d.roll(5)]
	}
	switch {
	case t.IsFloat():
		return drawFloat(d, t, s)
	case s == ordinary:
		return sem.Int(t.Bits, int64(d.roll(8)))
	case s == tiny:
		return sem.Int(t.Bits, int64(d.roll(5)-2))
	case s == edges:
		return nearby(d, t, [...]sem.Bits{sem.SignBit(t.Bits), sem.Uint(t.Bits, 0)}[d.roll(2)])
	default:
		return sem.Random(t.Bits, d.next)
	}
}

// everyPatternCounts reports whether any bits are a valid value of a type.
func everyPatternCounts(t ir.Type) bool { return t.Kind != ir.X86FP80 && t.Kind != ir.PPCFP128 }

// nearby returns x, its negative or a neighbour of either.
func nearby(d *dice, t ir.Type, x sem.Bits) sem.Bits {
	var a sem.Concrete
	if !everyPatternCounts(t) {
		return sem.FromFloat64(t.Kind, d.sign()*sem.ToFloat64(t.Kind, x))
	}
	switch negate := d.roll(3) == 0; {
	case negate && t.IsFloat():
		x = a.Binary(ir.Xor, x, sem.SignBit(t.Bits))
	case negate:
		x = a.Binary(ir.Sub, sem.Uint(t.Bits, 0), x)
	}
	return a.Binary(ir.Add, x, sem.Int(t.Bits, [...]int64{0, 0, 1, -1}[d.roll(4)]))
}

func drawFloat(d *dice, t ir.Type, s style) sem.Bits {
	switch {
	case s == tiny:
		return sem.FromFloat64(t.Kind, d.sign()*[...]float64{0, 0.5, 1, 1, 2, 3}[d.roll(6)])
	case s == edges && everyPatternCounts(t) && d.roll(6) == 0:
		return nearby(d, t, leastNormal(t))
	case s == edges: // the neighbours of these are denormals, the greatest numbers and both kinds of NaN
		special := [...]float64{0, 0, 1, math.Inf(1), math.Inf(1), math.NaN()}[d.roll(6)]
		return nearby(d, t, sem.FromFloat64(t.Kind, special))
	case s == noise && everyPatternCounts(t) && d.roll(2) == 0:
		return sem.Random(t.Bits, d.next)
	case s == noise: // around the limits of the integer types
		return sem.FromFloat64(t.Kind, math.Ldexp(d.sign()*(1+float64(d.roll(4))/4), 1<<d.roll(7)-d.roll(3)))
	default:
		return sem.FromFloat64(t.Kind, d.sign()*(0.25+float64(d.next()>>11)/(1<<52)))
	}
}

func leastNormal(t ir.Type) sem.Bits {
	return new(sem.Concrete).Binary(ir.Sub, sem.FromFloat64(t.Kind, 2), sem.FromFloat64(t.Kind, 1))
}

// constants collects the numbers in both functions: what a function compares with makes a good input.
func (p *pair) constants() map[ir.Type][]sem.Bits {
	found := map[ir.Type][]sem.Bits{}
	for _, side := range []*program{p.source, p.target} {
		for in := range side.reachable {
			if !in.Op.Pure() && in.Op != ir.Switch {
				continue
			}
			for i := range in.operands {
				t := in.operands[i].Type.Element()
				for _, l := range in.operands[i].constant.lanes {
					found[t] = append(found[t], l.Bits)
				}
				if side.Attributes.FlushesDenormals && t.IsFloat() && everyPatternCounts(t) {
					found[t] = append(found[t], leastNormal(t))
				}
			}
		}
	}
	return found
}
