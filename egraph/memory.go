package egraph

import "unsafe"

// roomy returns s with room for one more. Left to itself, append would grow a
// large slice by quarters, and copy it five times over.
func roomy[T any](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return grown(s)
}

func grown[T any](s []T) []T {
	// Spare capacity of this size is mostly untouched pages, which cost nothing,
	// and each copy that is saved would have touched fresh ones.
	const quadrupleFrom, quadrupleTo = 32 << 10, 16 << 20
	factor := 2
	if size := sizeOf(s); quadrupleFrom <= size && size < quadrupleTo {
		factor = 4
	}
	return append(allocate[T](max(factor*len(s), 64))[:0], s...)
}

// resized returns n elements of any value, in s if they fit.
func resized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return allocate[T](n + n/2)[:n]
}

// allocate makes an array. Page faults and TLB misses are a fifth of the time of
// a graph that grows fast, so a large array asks for huge pages.
func allocate[T any](n int) []T {
	const hugePage = 2 << 20
	s := make([]T, n)
	if size := sizeOf(s); size >= hugePage {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}

func sizeOf[T any](s []T) int {
	var element T
	return len(s) * int(unsafe.Sizeof(element))
}

// bytes returns the memory in use. It ignores spare capacity, which depends on
// what the graph held before its last Reset.
func (g *Graph) bytes() int {
	total := sizeOf(g.class) + sizeOf(g.nodes) + sizeOf(g.links) + sizeOf(g.visible) +
		sizeOf(g.wide) + sizeOf(g.uses) + g.table.bytes()
	for _, a := range g.analyses {
		total += a.bytes()
	}
	if g.proof != nil {
		total += g.proof.bytes()
	}
	return total
}
