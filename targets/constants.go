package targets

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A ConstantSet is the constants that some operand can encode. It holds only scalars, and vectors
// whose lanes are all the same.
type ConstantSet struct {
	Index int // among the target's sets
	tests []laneTest
}

// A laneTest takes a splat, and its lane as a signed number.
type laneTest func(c ir.Constant, value int64) bool

// Has reports whether a constant is in the set.
func (s *ConstantSet) Has(c ir.Constant) bool {
	if !c.IsSplat() {
		return false
	}
	value := c.Lanes[0].Bits
	if width := uint(c.Type.Bits); value.Bit(int(width)-1) == 1 {
		value = new(big.Int).Sub(value, new(big.Int).Lsh(big.NewInt(1), width))
	}
	return value.IsInt64() && slices.ContainsFunc(s.tests, func(test laneTest) bool { return test(c, value.Int64()) })
}

// intersect returns the constants that are in another set too. A nil set has them all.
func (s *ConstantSet) intersect(other *ConstantSet) *ConstantSet {
	if other == nil {
		return s
	}
	inBoth := func(c ir.Constant, _ int64) bool { return s.Has(c) && other.Has(c) }
	return &ConstantSet{Index: s.Index, tests: []laneTest{inBoth}}
}

// parseTest reads what follows the name on a "constants" line.
func parseTest(line *pattern.Line) (laneTest, error) {
	switch line.Word() {
	case "any":
		return func(ir.Constant, int64) bool { return true }, nil
	case "oneof":
		return parseOneOf(line)
	case "range":
		return parseRange(line)
	case "bitmask":
		return isBitmask, nil
	case "lowmask":
		return isLowMask, nil
	case "onebit":
		return isOneBit, nil
	case "minifloat":
		return isMinifloat, nil
	case "halfwords":
		return parseCounted(line, halfwords)
	case "shifted":
		return parseCounted(line, shiftedBits)
	default:
		return nil, line.Errorf("expected any, oneof, range, bitmask, lowmask, onebit, minifloat, halfwords or shifted")
	}
}

func parseOneOf(line *pattern.Line) (laneTest, error) {
	var literals []pattern.Literal
	for line.Peek() != "" || literals == nil {
		literal, ok := pattern.ParseLiteral(line.Word())
		if !ok {
			return nil, line.Errorf("expected a number")
		}
		literals = append(literals, literal)
	}
	return func(c ir.Constant, _ int64) bool {
		return slices.ContainsFunc(literals, func(l pattern.Literal) bool {
			want, ok := l.Constant(c.Type)
			return ok && want.Equal(c)
		})
	}, nil
}

// parseRange reads LOW HIGH [STEP]. It tests the bits of a float as it does an integer's.
func parseRange(line *pattern.Line) (laneTest, error) {
	numbers := [3]int64{2: 1}
	for i := 0; i < 2 || i == 2 && line.Peek() != ""; i++ {
		var err error
		numbers[i], err = strconv.ParseInt(line.Word(), 0, 64)
		if err != nil || numbers[2] <= 0 {
			return nil, line.Errorf("expected range LOW HIGH, and perhaps a STEP above zero")
		}
	}
	return func(_ ir.Constant, value int64) bool {
		return numbers[0] <= value && value <= numbers[1] && value%numbers[2] == 0
	}, nil
}

// parseCounted reads the most that a measure of a constant may be.
func parseCounted(line *pattern.Line, measure func(value int64, width uint32) int) (laneTest, error) {
	most, err := strconv.ParseUint(line.Word(), 10, 8)
	if err != nil {
		return nil, line.Errorf("expected a count")
	}
	return func(c ir.Constant, value int64) bool { return measure(value, c.Type.Bits) <= int(most) }, nil
}

// halfwords counts the 16-bit parts of a lane that differ from a background of zeros, or of ones.
func halfwords(value int64, width uint32) int {
	var notZeros, notOnes int
	for shift := uint32(0); shift < min(width, 64); shift += 16 {
		notZeros += int(min(uint16(value>>shift), 1))
		notOnes += int(min(^uint16(value>>shift), 1))
	}
	return min(notZeros, notOnes)
}

// shiftedBits is the width of the signed number that is left without the trailing zeros.
func shiftedBits(value int64, _ uint32) int {
	value >>= bits.TrailingZeros64(uint64(value))
	return bits.Len64(uint64(value^value>>63)) + 1
}

// isOneBit accepts a positive power of two.
func isOneBit(_ ir.Constant, value int64) bool { return value > 0 && value&(value-1) == 0 }

// isLowMask accepts a run of ones that starts at the lowest bit and leaves out the sign.
func isLowMask(_ ir.Constant, value int64) bool { return value > 0 && value&(value+1) == 0 }

// isBitmask accepts a rotated run of ones, repeated to fill the lane.
func isBitmask(c ir.Constant, value int64) bool {
	if c.Type.Bits > 64 {
		return false
	}
	word := uint64(value)
	if c.Type.Bits <= 32 {
		word = word<<32 | word&math.MaxUint32
	}
	period := 64
	for period > 2 && word == bits.RotateLeft64(word, period/2) {
		period /= 2
	}
	edges := bits.OnesCount64(word ^ bits.RotateLeft64(word, 1))
	return edges == 2*64/period
}

// isMinifloat accepts ±(16..31)/16 times two to a power from -3 to 4.
func isMinifloat(c ir.Constant, _ int64) bool {
	value, ok := c.Float64(0)
	fraction, exponent := math.Frexp(math.Abs(value))
	hasFiveBits := fraction > 0 && fraction < 1 && fraction*32 == math.Trunc(fraction*32)
	return ok && hasFiveBits && -2 <= exponent && exponent <= 5
}
