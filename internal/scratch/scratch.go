// Package scratch works on the slices that a stage keeps from one problem to the next.
package scratch

import "slices"

// Zeroed returns n zero values, in the memory of s if it has room.
func Zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// Pop removes and returns the last element of a stack.
func Pop[T any](stack *[]T) T {
	s := *stack
	*stack = s[:len(s)-1]
	return s[len(s)-1]
}
