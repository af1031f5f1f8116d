package extract

import (
	"math"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

var infinity = math.Inf(1)

// filled returns n copies of value, in the memory of s if it has room.
func filled[T any](s []T, n int, value T) []T {
	s = scratch.Resized(s, n)
	for i := range s {
		s[i] = value
	}
	return s
}
