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

// zeroed returns n zero values, in the memory of s if it has room.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// pop removes and returns the last element of a stack.
func pop[T any](stack *[]T) T {
	s := *stack
	*stack = s[:len(s)-1]
	return s[len(s)-1]
}
