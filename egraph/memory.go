package egraph

import (
	"runtime/debug"
	"unsafe"
)

// roomy returns s with room for one more. Left to itself, append would grow a
// large slice by quarters, and copy it five times over.
func roomy[T any](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return grown(s)
}

func grown[T any](s []T) []T { return append(allocate[T](len(s))[:0], s...) }

// resized returns n elements of any value, in s if they fit.
func resized[T any](s []T, n int) []T {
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

// bytes returns the memory of a run, apart from its index. Half of the largest
// array is added, since it exists twice while it moves.
func (r *Runner) bytes() int {
	return r.graph.bytes() + sizeOf(r.graph.nodes)/2 + r.backlog.bytes() + r.waiting.bytes()
}

// indexBytes estimates the size of an index of the whole graph.
func indexBytes(g *Graph) int {
	rows := g.numNodes
	if len(g.commutative) > 0 {
		rows *= 2
	}
	return len(g.nodes)*int(unsafe.Sizeof(classEntry{})) + rows*int(unsafe.Sizeof(row{})) +
		g.numNodes*int(unsafe.Sizeof(NodeID(0))) + g.numClasses*int(unsafe.Sizeof(group{})+unsafe.Sizeof(ID(0)))
}

// fits reports whether the run is within its memory limit, with an index of some size.
func (r *Runner) fits(index int) bool {
	if r.Limits.Memory <= 0 {
		return true
	}
	const leastToRelease = 8 << 20 // is worth a collection
	used := r.bytes() + index
	if used > max(r.Limits.Memory/8, leastToRelease) {
		r.releaseOutgrown()
	}
	return used < r.Limits.Memory
}

// releaseOutgrown gives the system the arrays that have been replaced by larger
// ones. Until the collector's next cycle, they would be as large as all the rest.
func (r *Runner) releaseOutgrown() {
	g := r.graph
	capacity := cap(g.nodes) + cap(g.links) + cap(g.uses) + len(g.table.slots) +
		cap(r.index.rows) + cap(r.index.classes)
	if capacity > r.capacity {
		r.capacity = capacity
		debug.FreeOSMemory()
	}
}
