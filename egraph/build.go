package egraph

import "slices"

// A builder adds the right sides of rules, a block of matches at a time.
//
// In a large graph nearly every lookup misses the cache. So the builder takes
// one instruction from each match of a block, and reads all their table slots
// in one tight loop, where the misses overlap.
type builder struct {
	graph *Graph
	set   *RuleSet
	stats []RuleStats

	jobs   []job
	probes []probe
	regs   []ID   // of all jobs, end to end
	used   uint32 // of regs
	unions []union
	merges uint32 // the graph's, before any job was enlisted
	most   int    // nodes that the jobs may add
	exact  Match  // with explanations, the job that is being applied

	patient    bool    // whether a match that lacks an inner node waits
	overflowed bool    // whether such a match is left to be found again, if it can be
	futile     []int32 // by rule, if overflowed: the matches left since one last changed the graph
	waiting    queue
}

// A job is a match whose right side is being built.
type job struct {
	rule *compiledRule
	base uint32 // of its registers
	root ID
}

// A union is due between a job's root and the class of its right side.
// With explanations, the class is zero if the right side has yet to be added.
type union struct {
	job   *job
	class ID
}

// A probe is a job's next node.
type probe struct {
	hash    uint32
	head    head
	data    uint32
	a, b, c ID
	job     uint32

	candidate NodeID
	class     ID // of the candidate, if that is the node
}

const blockJobs = 128

func (b *builder) prepare(g *Graph, set *RuleSet, stats []RuleStats) {
	b.graph, b.set, b.stats = g, set, stats
	b.jobs = slices.Grow(b.jobs[:0], blockJobs)
	b.probes = slices.Grow(b.probes[:0], blockJobs)
	b.regs = resized(b.regs, blockJobs*set.registers+numRegisters)
	b.empty()
	b.waiting.clear()
	b.waiting.most = 0
}

// enlist adds a match to the block.
func (b *builder) enlist(r *compiledRule, match []uint32) {
	class, regs := b.graph.class, b.registers(b.used)
	regs[0] = 0
	for i, v := range match[2:r.size(false)] {
		regs[register(i+1)] = class[v]
	}
	index := len(b.jobs)
	b.jobs = b.jobs[:index+1]
	j := &b.jobs[index]
	j.rule, j.base, j.root = r, b.used, class[match[1]]
	b.used += uint32(r.registers())
	if len(r.build) == 0 {
		b.equate(j, regs[r.result])
		return
	}
	b.most += len(r.build)
	b.probes = b.probes[:len(b.probes)+1]
	b.aim(&b.probes[len(b.probes)-1], uint32(index), &r.build[0], regs)
}

func (b *builder) registers(base uint32) *registers { return (*registers)(b.regs[base:]) }

// refresh makes the jobs' classes canonical again, after callbacks have merged some.
func (b *builder) refresh() {
	g := b.graph
	g.repair()
	for i := range b.probes {
		p := &b.probes[i]
		j := &b.jobs[p.job]
		j.root = g.class[j.root]
		vars := b.variables(j)
		for v, id := range vars {
			vars[v] = g.class[id]
		}
		b.aim(p, p.job, &j.rule.build[0], b.registers(j.base))
	}
}

// equate notes that a job's right side exists in some class.
func (b *builder) equate(j *job, class ID) {
	if class != j.root {
		b.unions = append(b.unions, union{j, class})
	}
}

// finish builds the block, and merges each right side with its match. Nothing old
// is merged until all are built, so the registers stay canonical.
func (b *builder) finish() {
	g := b.graph
	if g.merges != b.merges {
		b.refresh()
	}
	for level := 0; len(b.probes) > 0; level++ {
		b.guess()
		b.resolve(level)
	}
	for _, u := range b.unions {
		if g.proof != nil {
			b.rewriteExactly(u.job)
		} else if g.unite(u.job.root, u.class) {
			b.credit(u.job)
		}
	}
	g.repair()
	b.empty()
}

// rewriteExactly applies a job by way of the exact terms that an explanation needs.
func (b *builder) rewriteExactly(j *job) {
	g, before := b.graph, b.graph.changes
	b.exact.Root, b.exact.Vars = j.root, b.variables(j)
	g.rewrite(j.rule, &b.exact)
	if g.changes != before {
		b.credit(j)
	}
}

func (b *builder) variables(j *job) []ID { return b.regs[j.base+1:][:len(j.rule.varRegs)] }

func (b *builder) empty() {
	b.jobs, b.probes, b.unions, b.used, b.most = b.jobs[:0], b.probes[:0], b.unions[:0], 0, 0
	b.merges = b.graph.merges
}

// aim sets a probe to a job's next instruction.
func (b *builder) aim(p *probe, job uint32, in *instruction, regs *registers) {
	x, y, z := regs[in.args[0]], regs[in.args[1]], regs[in.args[2]]
	if b.graph.commutes(in.head) && x > y {
		x, y = y, x
	}
	p.head, p.data, p.a, p.b, p.c = in.head, in.data, x, y, z
	p.hash, p.job = hashNode(in.head, in.data, x, y, z), job
}

// guess looks for each node in the two slots where it nearly always is. No loop
// branches on what it reads, and the first, which only fetches the slots, is the
// shortest, so the processor keeps many reads in flight.
func (b *builder) guess() {
	slots, nodes, class, probes := b.graph.table.slots, b.graph.nodes, b.graph.class, b.probes
	shift, mask := b.graph.table.shift&31, uint32(len(slots)-1)
	for i := range probes {
		probes[i].candidate = slots[probes[i].hash>>shift].node
	}
	for i := range probes {
		p := &probes[i]
		home := p.hash >> shift
		first, second := slots[home], slots[(home+1)&mask]
		isFirst, isSecond := ifZero(first.hash^p.hash), ifZero(second.hash^p.hash)
		p.candidate = NodeID(uint32(first.node)&isFirst | uint32(second.node)&isSecond&^isFirst)
	}
	for i := range probes {
		p := &probes[i]
		n := &nodes[p.candidate]
		operands := (n.args[0] ^ p.a) | (n.args[1] ^ p.b) | (n.args[2] ^ p.c)
		differences := uint32(n.head^p.head) | (n.data ^ p.data) | uint32(operands)
		p.class = class[p.candidate] & ID(ifZero(differences))
	}
}

// ifZero returns all ones if x is zero, and otherwise zero.
func ifZero(x uint32) uint32 { return uint32((uint64(x) - 1) >> 32) }

// resolve finds or adds the node of each probe, and aims at the job's next.
func (b *builder) resolve(level int) {
	g, probes, kept := b.graph, b.probes, 0
	for i := range probes {
		p := &probes[i]
		j, class := &b.jobs[p.job], p.class
		if class == 0 {
			class = g.class[g.find(p.hash, p.head, p.data, p.a, p.b, p.c)]
		}
		switch last := level == len(j.rule.build)-1; {
		case last && class != 0:
			b.equate(j, class)
		case class == 0 && !last && b.patient:
			b.postpone(j)
		case class == 0 && g.proof != nil:
			b.equate(j, 0)
		case last:
			// The new class is the lighter, so every register stays canonical.
			g.merge(j.root, ID(g.insert(p.hash, p.head, p.data, p.a, p.b, p.c)))
			b.credit(j)
		default:
			if class == 0 {
				class = ID(g.insert(p.hash, p.head, p.data, p.a, p.b, p.c))
			}
			regs := b.registers(j.base)
			regs[register(1+len(j.rule.varRegs)+level)] = class
			b.aim(&probes[kept], p.job, &j.rule.build[level+1], regs)
			kept++
		}
	}
	b.probes = probes[:kept]
}

func (b *builder) postpone(j *job) {
	if b.overflowed && j.rule.plain {
		b.futile[j.rule.index]++
		return
	}
	match := b.waiting.push(j.rule.size(false))
	match[0], match[1] = uint32(j.rule.index), uint32(j.root)
	for i, v := range b.variables(j) {
		match[2+i] = uint32(v)
	}
}

// credit counts a change to the graph for a job's rule.
func (b *builder) credit(j *job) {
	if b.overflowed {
		b.futile[j.rule.index] = 0
	}
	if len(b.stats) > 0 {
		b.stats[j.rule.index].Changes++
	}
}
