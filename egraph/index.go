package egraph

import (
	"cmp"
	"slices"
)

// An index is a snapshot of a rebuilt graph, laid out for one rule set. Matching
// reads nothing else, so matches can be applied as they are found, even by
// another thread, and an iteration never has to store them all.
type index struct {
	floor   stamp        // no rule but a Naive one has use for a match that is older
	classes []classEntry // by ID
	groups  []group
	rows    []row // by class, then kind, then first operand
	wide    []ID
	shares  [][]group  // the groups, cut into units of work
	joins   [][]uint32 // by join: positions in rows
}

type classEntry struct {
	mask   uint64 // the bits of its groups' kinds
	fresh  uint64 // the bits of those with a row stamped at or after index.floor
	lo, hi uint32 // its groups; while the index is being built, its rows
}

// A group is the rows of one kind in one class.
type group struct {
	kind   kind
	lo, hi uint32
	newest stamp
}

// A row is a copy of a node. A commutative node has one for each order.
type row struct {
	args  [inline]ID
	data  uint32
	stamp stamp
	node  NodeID
	class ID
	kind  kind
}

func (x *index) build(g *Graph, set *RuleSet, floor stamp) {
	x.floor = floor
	x.classes = resized(x.classes, len(g.nodes))
	clear(x.classes)
	x.rows = resized(x.rows, x.countRows(g, set))
	x.fillRows(g, set)
	x.groups = x.groups[:0]
	for lo := uint32(0); int(lo) < len(x.rows); {
		entry := &x.classes[x.rows[lo].class]
		lo = entry.hi
		x.groupRows(entry, set.seeks)
	}
	x.cutShares()
	x.joins = resized(x.joins, len(set.joins))
	for i, j := range set.joins {
		x.joins[i] = x.order(j, x.joins[i][:0])
	}
}

// rowsFor returns how many rows stand for a node, and their kind.
func rowsFor(g *Graph, set *RuleSet, n NodeID) (uint32, kind) {
	nd := &g.nodes[n]
	k := set.kindOf(nd.head)
	switch {
	case k == 0 || nd.stamp == retired || g.links[n].subsumed:
		return 0, 0
	case g.commutes(nd.head) && g.Operands(n)[0] != g.Operands(n)[1]:
		return 2, k
	}
	return 1, k
}

// countRows gives each class an empty range, with room after it for its rows.
func (x *index) countRows(g *Graph, set *RuleSet) int {
	for n := range g.nodes {
		count, _ := rowsFor(g, set, NodeID(n))
		x.classes[g.class[n]].hi += count
	}
	total := uint32(0)
	for i := range x.classes {
		entry := &x.classes[i]
		entry.lo, entry.hi, total = total, total, total+entry.hi
	}
	return int(total)
}

func (x *index) fillRows(g *Graph, set *RuleSet) {
	x.wide = append(x.wide[:0], g.wide...)
	for n := range g.nodes {
		count, k := rowsFor(g, set, NodeID(n))
		if count == 0 {
			continue
		}
		nd, class := &g.nodes[n], g.class[n]
		entry := &x.classes[class]
		r := &x.rows[entry.hi]
		r.args, r.data, r.stamp, r.node, r.class, r.kind = nd.args, nd.data, nd.stamp, NodeID(n), class, k
		if count == 2 {
			x.rows[entry.hi+1] = x.commuted(*r, nd.head)
		}
		entry.hi += count
	}
}

func (x *index) commuted(r row, h head) row {
	operands := r.args[:]
	if h.wide() {
		start := len(x.wide)
		x.wide = append(x.wide, x.wide[r.args[0]:r.args[1]]...)
		r.args[0], r.args[1], operands = ID(start), ID(len(x.wide)), x.wide[start:]
	}
	operands[0], operands[1] = operands[1], operands[0]
	return r
}

// groupRows sorts the rows of a class, and points its entry at their groups.
func (x *index) groupRows(entry *classEntry, seeks bool) {
	lo, hi := entry.lo, entry.hi
	sortRows(x.rows[lo:hi], seeks)
	entry.lo = uint32(len(x.groups))
	for lo < hi {
		grp := group{kind: x.rows[lo].kind, lo: lo}
		for ; lo < hi && x.rows[lo].kind == grp.kind; lo++ {
			grp.newest = max(grp.newest, x.rows[lo].stamp)
		}
		grp.hi = lo
		entry.mask |= grp.kind.bit()
		if grp.newest >= x.floor {
			entry.fresh |= grp.kind.bit()
		}
		x.groups = append(doubled(x.groups), grp)
	}
	entry.hi = uint32(len(x.groups))
}

// sortRows orders rows by kind, and by first operand if any step looks one up.
func sortRows(rows []row, seeks bool) {
	var operandMask ID
	if seeks {
		operandMask = ^ID(0)
	}
	key := func(r *row) uint64 { return uint64(r.kind)<<32 | uint64(r.args[0]&operandMask) }
	const few = 24 // most classes, for which a call for each comparison is too slow
	if len(rows) > few {
		slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(key(&a), key(&b)) })
		return
	}
	for i := 1; i < len(rows); i++ {
		next, at := rows[i], i
		for k := key(&next); at > 0 && key(&rows[at-1]) > k; at-- {
			rows[at] = rows[at-1]
		}
		rows[at] = next
	}
}

func (x *index) cutShares() {
	x.shares = x.shares[:0]
	first := 0
	for i := range x.groups {
		if x.groups[i].hi-x.groups[first].lo >= shareRows || i == len(x.groups)-1 {
			x.shares, first = append(x.shares, x.groups[first:i+1]), i+1
		}
	}
}

// order appends the positions of the rows that a join searches.
func (x *index) order(j join, positions []uint32) []uint32 {
	for i := range x.rows {
		if x.rows[i].kind == j.kind {
			positions = append(positions, uint32(i))
		}
	}
	if j.operand >= 0 {
		slices.SortFunc(positions, func(a, b uint32) int {
			return cmp.Or(cmp.Compare(x.rows[a].args[j.operand], x.rows[b].args[j.operand]), cmp.Compare(a, b))
		})
	}
	return positions
}

func (x *index) bytes() int {
	total := sizeOf(x.classes) + sizeOf(x.groups) + sizeOf(x.rows) + sizeOf(x.wide)
	for _, positions := range x.joins {
		total += sizeOf(positions)
	}
	return total
}
