// Package scratch works on the slices that a stage keeps from one problem to the next.
package scratch

import "unsafe"

// Roomy returns s with room for one more. Left to itself, append would grow a
// large slice by quarters, and copy it five times over.
func Roomy[T any](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return grown(s)
}

func grown[T any](s []T) []T { return append(allocate[T](len(s))[:0], s...) }

// Resized returns n elements of any value, in s if they fit.
func Resized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return allocate[T](n)
}

// allocate makes n elements, and room to grow. Spare capacity is mostly pages that
// were never touched, and cost nothing, while each move to a new array faults
// its pages in. Only the largest arrays, which weigh on the collector, get less.
func allocate[T any](n int) []T {
	const quadrupleFrom, quadrupleTo = 32 << 10, 16 << 20
	var element T
	if size := n * int(unsafe.Sizeof(element)); quadrupleFrom <= size && size < quadrupleTo {
		return make([]T, n, 4*n)
	}
	return make([]T, n, max(2*n, 64))
}

// Zeroed returns n zero values, in the memory of s if it has room.
func Zeroed[T any](s []T, n int) []T {
	s = Resized(s, n)
	clear(s)
	return s
}

// Pop removes and returns the last element of a stack.
func Pop[T any](stack *[]T) T {
	s := *stack
	*stack = s[:len(s)-1]
	return s[len(s)-1]
}
