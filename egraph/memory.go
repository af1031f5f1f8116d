package egraph

import "unsafe"

// doubled returns s with room for one more. Left to itself, append would grow
// a large slice by quarters, and copy it five times over.
func doubled[T any](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return append(make([]T, 0, max(2*len(s), 64)), s...)
}

// resized returns n elements of any value, in s if they fit.
func resized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n, n+n/2)
}

func sizeOf[T any](s []T) int {
	var element T
	return len(s) * int(unsafe.Sizeof(element))
}
