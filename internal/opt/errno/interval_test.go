package errno

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/ir"
)

// Every interval between two of these is tried, with each of them that it holds.
var samples = []float64{
	math.Inf(-1), -math.MaxFloat32, -3, -1, -math.SmallestNonzeroFloat32, 0,
	math.SmallestNonzeroFloat32, float64(float32(0.1)), 1, math.MaxFloat32, math.Inf(1),
}

func eachMember(visit func(bounds interval, member float64)) {
	for i, low := range samples {
		for j, high := range samples[i:] {
			for _, member := range samples[i : i+j+1] {
				visit(interval{low, high}, member)
			}
		}
	}
}

func TestIntervalsHoldTheRoundedResultAndAMorePreciseOne(t *testing.T) {
	const f = format(ir.Float)
	eachMember(func(x interval, a float64) {
		eachMember(func(y interval, b float64) {
			for _, c := range []struct {
				bounds interval
				result float64
			}{{f.sum(x, y), a + b}, {f.product(x, y), a * b}, {f.quotient(x, y), a / b}} {
				for _, result := range []float64{c.result, float64(float32(c.result))} {
					if result < c.bounds.low || result > c.bounds.high {
						require.Failf(t, "out of bounds", "%v in %v, %v in %v: %v", a, x, b, y, c)
					}
				}
			}
		})
	})
}

func TestAStrictBoundLeavesOutJustItself(t *testing.T) {
	one := interval{1, 1}
	require.Equal(t, interval{1 + 0x1p-23, math.Inf(1)}, format(ir.Float).satisfying(ir.Greater, one))
	require.Equal(t, interval{math.Inf(-1), 1 - 0x1p-53}, format(ir.Double).satisfying(ir.Less, one))
	require.Equal(t, interval{1, math.Inf(1)}, format(ir.Double).satisfying(ir.Greater|ir.Equal, one))
}
