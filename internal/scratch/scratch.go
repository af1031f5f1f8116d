// Package scratch works on the slices that a stage keeps from one problem to the next.
package scratch

// capacity leaves a small slice room to double, since each move to a new array faults its pages in.
// A large one gets less: stages keep hundreds of them, and the collector counts the room too.
func capacity(n int) int {
	const doubleUpTo = 1 << 14
	return n + max(min(n, doubleUpTo), n/4, 16)
}

// Roomy returns s with room for one more. Left to itself, append would grow even a small slice by
// little more than quarters.
func Roomy[T any](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return append(make([]T, 0, capacity(len(s))), s...)
}

// Zeroed returns n zero values, in the memory of s if it has room.
func Zeroed[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, capacity(n))
	}
	s = s[:n]
	clear(s)
	return s
}

// Pop removes and returns the last element of a stack.
func Pop[T any](stack *[]T) T {
	s := *stack
	*stack = s[:len(s)-1]
	return s[len(s)-1]
}
