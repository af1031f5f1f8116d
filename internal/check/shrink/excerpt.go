package shrink

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// An Excerpt says which part of a function is to stand alone. It is the place to start shrinking
// from, when the part that matters is known and the function is large.
type Excerpt struct {
	// Keeps picks the instructions. What they take from the others becomes an input, and what they
	// give to the others is stored.
	Keeps func(ir.ValueID) bool
	// Flat puts them all in one block. Otherwise they keep their blocks, and the shortest paths between.
	Flat bool
	// Name and Attributes are those of the new function.
	Name, Attributes string
}

// Of returns a module with the one function, in plain names and without debug information.
func (e Excerpt) Of(f *ir.Function) []byte {
	d := newDraft(f)
	d.name, d.attributes, d.plain, d.reloads = e.Name, e.Attributes, true, !e.Flat
	for v := range d.cut {
		d.cut[v] = !e.Keeps(ir.ValueID(v))
	}
	if e.Flat {
		d.flatten()
	} else {
		d.keepPaths()
	}
	for v := range ir.ValueID(len(d.cut)) {
		if d.cut[v] {
			d.storeOperands(v)
		}
	}
	return withContext(f.Module, d.text())
}

// keepPaths cuts all edges but the shortest ways from the entry to each block that holds something,
// and from each successor of such a block to the nearest other.
func (d *draft) keepPaths() {
	occupied := d.occupiedBlocks()
	kept := map[[2]ir.BlockID]bool{}
	parents := breadthFirst([]ir.BlockID{0}, func(b ir.BlockID) []ir.BlockID { return d.successors[b] })
	for _, b := range occupied {
		for ; b != 0; b = parents[b] {
			kept[[2]ir.BlockID{parents[b], b}] = true
		}
	}
	for b, next := range breadthFirst(occupied, d.flow.Predecessors) {
		kept[[2]ir.BlockID{b, next}] = true
	}
	for _, b := range d.flow.Order {
		isOccupied, last := slices.Contains(occupied, b), d.terminator(b)
		if isOccupied && (d.f.Instrs[last].Op == ir.Br || !d.cut[last]) {
			d.cut[last] = false
			continue
		}
		var remaining []ir.BlockID
		for _, next := range d.successors[b] {
			if (isOccupied || kept[[2]ir.BlockID{b, next}]) && !slices.Contains(remaining, next) {
				remaining = append(remaining, next)
			}
		}
		d.redirect(b, remaining...)
	}
}

// occupiedBlocks returns those with an instruction that is kept, a use of one, or an edge of a kept phi.
func (d *draft) occupiedBlocks() []ir.BlockID {
	occupied := map[ir.BlockID]bool{}
	for v := range ir.ValueID(len(d.cut)) {
		in := &d.f.Instrs[v]
		occupied[in.Block] = occupied[in.Block] || !d.cut[v]
		for _, operand := range d.f.Operands(v) {
			block := in.Block
			if in.Op == ir.Phi {
				block = operand.From
			}
			occupied[block] = occupied[block] || !d.cut[v] || operand.Value != ir.NoValue && !d.cut[operand.Value]
		}
	}
	return slices.DeleteFunc(slices.Clone(d.flow.Order), func(b ir.BlockID) bool { return !occupied[b] })
}

// breadthFirst maps each block that some roots lead to, but for those, to the one that first led to it.
func breadthFirst(roots []ir.BlockID, neighbors func(ir.BlockID) []ir.BlockID) map[ir.BlockID]ir.BlockID {
	cameFrom, seen := map[ir.BlockID]ir.BlockID{}, map[ir.BlockID]bool{}
	for _, root := range roots {
		seen[root] = true
	}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		for _, next := range neighbors(queue[0]) {
			if !seen[next] {
				seen[next], cameFrom[next] = true, queue[0]
				queue = append(queue, next)
			}
		}
	}
	return cameFrom
}
