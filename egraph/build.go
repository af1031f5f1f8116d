package egraph

import "slices"

// A builder adds the right sides of plain rules, a block of matches at a time.
//
// In a large graph nearly every lookup misses the cache. So the builder takes
// one instruction from each match of a block, and reads all their table slots
// in one tight loop, where the misses overlap.
//
// It also chooses the order. A missing inner node starts a new class, which is
// wasted if another match later adds that node to an old one, and so is
// everything built on it. Matches that lack one therefore wait until the others
// are done, which spares up to three nodes in four.
type builder struct {
	graph *Graph
	set   *RuleSet
	stats []RuleStats

	jobs    []job
	probes  []probe
	regs    []ID // of all jobs, end to end
	most    int  // nodes that the jobs may add
	patient bool // whether a match that lacks an inner node waits
	waiting queue
	warmth  uint32 // keeps the reads that only warm the cache from being optimized away
}

// A job is a match whose right side is being built.
type job struct {
	rule   *compiledRule
	base   uint32 // of its registers
	root   ID
	result ID // zero while building, and if the match waits
}

// A probe is a job's next node.
type probe struct {
	hash    uint32
	head    head
	data    uint32
	a, b, c ID
	job     uint32
}

const (
	blockJobs      = 128
	blockRegisters = 16 * blockJobs
	// Smaller tables stay in the cache anyway.
	minColdSlots = 1 << 13
)

func (b *builder) prepare(g *Graph, set *RuleSet, stats []RuleStats) {
	b.graph, b.set, b.stats = g, set, stats
	b.jobs = slices.Grow(b.jobs[:0], blockJobs)[:0:blockJobs]
	b.probes = slices.Grow(b.probes[:0], blockJobs)
	b.regs = slices.Grow(b.regs[:0], blockRegisters)[:0:blockRegisters]
	b.most = 0
	b.waiting.clear()
}

// enlist adds a match to the block. Nothing may be merged until it is built.
func (b *builder) enlist(r *compiledRule, match []uint32) {
	class, base := b.graph.class, len(b.regs)
	b.regs = b.regs[:base+1+len(r.varRegs)+len(r.build)]
	regs := b.regs[base:]
	regs[0] = 0
	for i, v := range match[2:] {
		regs[i+1] = class[v]
	}
	b.jobs = b.jobs[:len(b.jobs)+1]
	j := &b.jobs[len(b.jobs)-1]
	j.rule, j.base, j.root, j.result = r, uint32(base), class[match[1]], 0
	b.most += len(r.build)
}

func (b *builder) full() bool {
	return len(b.jobs) == cap(b.jobs) || len(b.regs)+numRegisters > cap(b.regs)
}

// finish builds the block, and merges each right side with its match.
func (b *builder) finish() {
	g := b.graph
	b.probes = b.probes[:len(b.jobs)]
	for i := range b.probes {
		b.probes[i].job = uint32(i)
	}
	for level := 0; len(b.probes) > 0; level++ {
		b.aim(level)
		if len(g.table.slots) >= minColdSlots {
			b.warm()
		}
		b.resolve(level)
	}
	for i := range b.jobs {
		if j := &b.jobs[i]; j.result != 0 && g.class[j.root] != g.class[j.result] {
			g.merge(g.class[j.root], g.class[j.result])
			b.credit(j)
		}
	}
	g.repair()
	b.jobs, b.regs, b.most = b.jobs[:0], b.regs[:0], 0
}

// aim sets each probe to its job's instruction, and drops those that have none left.
func (b *builder) aim(level int) {
	g, kept := b.graph, 0
	for i := range b.probes {
		index := b.probes[i].job
		j := &b.jobs[index]
		regs := b.regs[j.base:]
		if level == len(j.rule.build) {
			j.result = regs[j.rule.result]
			continue
		}
		in := &j.rule.build[level]
		x, y, z := regs[in.args[0]], regs[in.args[1]], regs[in.args[2]]
		if g.commutes(in.head) && x > y {
			x, y = y, x
		}
		p := &b.probes[kept]
		p.hash, p.head, p.data, p.a, p.b, p.c, p.job = hashNode(in.head, in.data, x, y, z), in.head, in.data, x, y, z, index
		kept++
	}
	b.probes = b.probes[:kept]
}

// warm reads what resolve is about to, without a branch that depends on it.
func (b *builder) warm() {
	g, sum := b.graph, b.warmth
	t := &g.table
	for i := range b.probes {
		sum += t.slots[t.home(b.probes[i].hash)].hash
	}
	for i := range b.probes {
		hash := b.probes[i].hash
		home := t.home(hash)
		first, second := t.slots[home], t.slots[t.after(home)]
		var n NodeID
		if second.hash == hash {
			n = second.node
		}
		if first.hash == hash {
			n = first.node
		}
		sum += uint32(g.nodes[n].head) + uint32(g.class[n])
	}
	b.warmth = sum
}

// resolve finds or adds the node of each probe, and drops the jobs that are settled.
func (b *builder) resolve(level int) {
	g, kept := b.graph, 0
	for i := range b.probes {
		p := &b.probes[i]
		j := &b.jobs[p.job]
		n := g.find(p.hash, p.head, p.data, p.a, p.b, p.c)
		last := level == len(j.rule.build)-1
		switch {
		case n != 0 && last:
			j.result = g.class[n]
			continue
		case n != 0:
		case last:
			// The new class is the lighter, so every register stays canonical.
			g.merge(j.root, ID(g.insert(p.hash, p.head, p.data, p.a, p.b, p.c)))
			b.credit(j)
			continue
		case b.patient:
			b.postpone(j)
			continue
		default:
			n = g.insert(p.hash, p.head, p.data, p.a, p.b, p.c)
		}
		b.regs[int(j.base)+1+len(j.rule.varRegs)+level] = g.class[n]
		b.probes[kept].job = p.job
		kept++
	}
	b.probes = b.probes[:kept]
}

func (b *builder) postpone(j *job) {
	match := b.waiting.push(j.rule.words())
	match[0], match[1] = uint32(j.rule.index), uint32(j.root)
	for i, v := range b.regs[j.base+1:][:len(match)-2] {
		match[2+i] = uint32(v)
	}
}

// credit counts a change to the graph for a job's rule.
func (b *builder) credit(j *job) {
	if len(b.stats) > 0 {
		b.stats[j.rule.index].Changes++
	}
}

// A queue holds matches in batches, so that it grows without copying.
type queue struct {
	batches []batch // beyond its length lie empty ones, for reuse
	words   int
}

// push returns room for one match.
func (q *queue) push(words int) []uint32 {
	last := len(q.batches) - 1
	if last < 0 || len(q.batches[last])+words > batchWords {
		last++
		q.batches = slices.Grow(q.batches, 1)[:last+1]
		q.batches[last] = slices.Grow(q.batches[last][:0], batchWords)
	}
	b := &q.batches[last]
	*b = (*b)[:len(*b)+words]
	q.words += words
	return (*b)[len(*b)-words:]
}

func (q *queue) clear() { q.batches, q.words = q.batches[:0], 0 }
