package extract

import (
	"math"
	"slices"
)

var infinity = math.Inf(1)

// filled returns n copies of value, in the memory of s if it has room.
func filled[T any](s []T, n int, value T) []T {
	s = slices.Grow(s[:0], n)[:n]
	for i := range s {
		s[i] = value
	}
	return s
}
