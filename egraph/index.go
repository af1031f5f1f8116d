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
	classes []classEntry // by ID; zero, even in spare capacity, but for those present
	present []ID
	region  region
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

func (x *index) reset() {
	for _, class := range x.present {
		x.classes[class] = classEntry{}
	}
	x.present, x.classes, x.groups, x.rows = x.present[:0], x.classes[:0], x.groups[:0], x.rows[:0]
	x.wide, x.joins, x.region.nodes = x.wide[:0], x.joins[:0], x.region.nodes[:0]
}

func (x *index) build(g *Graph, set *RuleSet, floor stamp) {
	x.reset()
	x.floor, x.classes = floor, resized(x.classes, len(g.nodes))
	nodes := x.countRows(g, set, x.region.find(g, set, floor))
	x.fillRows(g, set, nodes)
	for _, class := range x.present {
		x.groupRows(&x.classes[class], set.seeks)
	}
	x.cutShares()
	x.joins = resized(x.joins, len(set.joins))
	for i, j := range set.joins {
		x.joins[i] = x.order(j, x.joins[i][:0])
	}
}

// twoSided reports whether n needs a row for each order of its operands.
func twoSided(g *Graph, n NodeID) bool {
	return g.commutes(g.nodes[n].head) && g.Operands(n)[0] != g.Operands(n)[1]
}

// countRows gives each class an empty range, with room after it for its rows.
// It returns those of the nodes that a pattern can match.
func (x *index) countRows(g *Graph, set *RuleSet, nodes []NodeID) []NodeID {
	wanted := nodes[:0]
	for _, n := range nodes {
		if set.kindOf(g.nodes[n].head) == 0 || g.links[n].subsumed {
			continue
		}
		wanted = append(wanted, n)
		x.countRow(g.class[n])
		if twoSided(g, n) {
			x.countRow(g.class[n])
		}
	}
	if set.kindOf(everyClass) != 0 {
		for class := range g.Classes() {
			x.countRow(class)
		}
	}
	total := uint32(0)
	for _, class := range x.present {
		entry := &x.classes[class]
		entry.lo, entry.hi, total = total, total, total+entry.hi
	}
	x.rows = resized(x.rows, int(total))
	return wanted
}

func (x *index) countRow(class ID) {
	entry := &x.classes[class]
	if entry.hi == 0 {
		x.present = append(roomy(x.present), class)
	}
	entry.hi++
}

func (x *index) fillRows(g *Graph, set *RuleSet, nodes []NodeID) {
	if kind := set.kindOf(everyClass); kind != 0 {
		for _, class := range x.present {
			entry := &x.classes[class]
			x.rows[entry.hi] = row{stamp: rootDiscount, class: class, kind: kind}
			entry.hi++
		}
	}
	for _, n := range nodes {
		nd, class := &g.nodes[n], g.class[n]
		entry := &x.classes[class]
		r := &x.rows[entry.hi]
		r.args, r.data, r.stamp, r.node, r.class, r.kind = nd.args, nd.data, nd.stamp, n, class, set.kindOf(nd.head)
		if nd.head.wide() {
			x.copyWide(r, g.Operands(n))
		}
		entry.hi++
		if twoSided(g, n) {
			x.rows[entry.hi] = x.commuted(*r, nd.head)
			entry.hi++
		}
	}
}

// copyWide gives a row its own copy of a wide node's operands, and returns it.
func (x *index) copyWide(r *row, operands []ID) []ID {
	start := len(x.wide)
	x.wide = append(x.wide, operands...)
	r.args[0], r.args[1] = ID(start), ID(len(x.wide))
	return x.wide[start:]
}

func (x *index) commuted(r row, h head) row {
	operands := r.args[:]
	if h.wide() {
		operands = x.copyWide(&r, x.wide[r.args[0]:r.args[1]])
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
		x.groups = append(roomy(x.groups), grp)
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
	total := sizeOf(x.classes) + sizeOf(x.groups) + sizeOf(x.rows) + sizeOf(x.wide) +
		sizeOf(x.present) + sizeOf(x.region.nodes)
	for _, positions := range x.joins {
		total += sizeOf(positions)
	}
	return total
}
