package egraph

import (
	"slices"
	"sort"
)

// A batch holds matches end to end. Each is its rule, its root class, its
// variables and, if a callback may see it, its nodes.
type batch []uint32

const (
	batchWords = 1 << 12 // a batch is delivered at this size, while it is still in cache
	pollRows   = 1 << 18 // and after this many rows, so that a fruitless search can be stopped too

	maxMatchWords = 2 + 2*MaxPatternSize

	warmGroups  = 32
	minColdRows = 1 << 15 // fewer stay in the cache

	// A root that has only changed class makes no new match: its right side moved with it.
	rootDiscount stamp = 1
)

// A sink takes a matcher's batches. It must not keep one, and returns whether to go on.
type sink interface {
	deliver(b batch) bool
}

// A matcher walks a rule set's trie over an index, by backtracking.
type matcher struct {
	index    *index
	set      *RuleSet
	horizon  *horizon
	sink     sink
	detailed bool // whether the matches of plain rules list their nodes too

	found   batch
	scanned int // rows since the last delivery
	stopped bool
	warmth  uint32 // keeps the reads of warm from being optimized away
	regs    registers
	nodes   [numRegisters]NodeID // by depth
}

// search delivers every new match whose root lies in a range of groups.
func (m *matcher) search(groups []group) {
	m.stopped, m.found = false, slices.Grow(m.found, batchWords+maxMatchWords)
	if forks := m.set.start.forks; len(forks) > 0 {
		for i := 0; i < len(groups) && !m.stopped; i++ {
			if i%warmGroups == 0 && len(m.index.rows) >= minColdRows {
				m.warm(m.index.rows[groups[i].lo:groups[min(i+warmGroups, len(groups))-1].hi])
			}
			m.regs[rootRegister] = m.index.rows[groups[i].lo].class
			m.branch(&forks[0], forks[0].mask, groups[i:i+1], 0)
		}
	}
	m.flush()
}

// warm reads the start of each class that is an operand of some roots. Matching
// would wait for these reads one by one; here they overlap.
func (m *matcher) warm(roots []row) {
	x, sum := m.index, uint32(0)
	for i := range roots {
		if r := &roots[i]; !m.set.heads[r.kind].wide() {
			sum += x.firstNode(r.args[0]) + x.firstNode(r.args[1])
		}
	}
	m.warmth = sum
}

func (x *index) firstNode(class ID) uint32 {
	return uint32(x.rows[x.groups[min(x.classes[class].lo, uint32(len(x.groups)-1))].lo].node)
}

func (m *matcher) flush() {
	m.stopped = m.stopped || !m.sink.deliver(m.found)
	m.found, m.scanned = m.found[:0], 0
}

// branch pairs the steps of a fork with the groups of their kind. Here and
// below, newest is the latest stamp among the nodes matched so far.
func (m *matcher) branch(f *fork, wanted uint64, groups []group, newest stamp) {
	for i := range groups {
		grp := &groups[i]
		bit := grp.kind.bit()
		if wanted&bit == 0 {
			continue
		}
		s := f.steps[f.rank(bit)]
		for s != nil && s.kind != grp.kind {
			s = s.nextKind
		}
		for ; s != nil; s = s.sibling {
			need := m.needed(s, newest)
			if grp.newest >= need {
				m.scan(s, m.index.rows[grp.lo:grp.hi], newest, need)
			}
		}
	}
}

// needed returns the earliest stamp with which a row can pass s and lead to a new match.
func (m *matcher) needed(s *step, newest stamp) stamp {
	since := m.horizon.ofStep(s)
	if since == never || newest < since && s.final() {
		return since
	}
	return 0
}

func (m *matcher) scan(s *step, rows []row, newest, need stamp) {
	if first := s.same[0]; first != 0 {
		rows = withFirstOperand(rows, m.regs[first])
	}
	m.scanned += len(rows) + 1
	if m.scanned > pollRows {
		m.flush()
	}
	var discount stamp
	if s.depth == 1 {
		discount = rootDiscount
	}
	for i := 0; i < len(rows) && !m.stopped; i++ {
		switch r := &rows[i]; {
		case r.stamp-discount < need || !m.load(s, r):
		case s.only != nil: // need is its horizon
			m.accept(s.only)
		default:
			m.advance(s, max(newest, r.stamp-discount))
		}
	}
}

// withFirstOperand narrows the rows of a group to those that begin with id.
func withFirstOperand(rows []row, id ID) []row {
	lo := 0
	for n := len(rows); n > 0; {
		half := n / 2
		if rows[lo+half].args[0] < id {
			lo, n = lo+half+1, n-half-1
		} else {
			n = half
		}
	}
	hi := lo
	for hi < len(rows) && rows[hi].args[0] == id {
		hi++
	}
	return rows[lo:hi]
}

// load puts a row in the registers, and reports whether it passes the step's test.
func (m *matcher) load(s *step, r *row) bool {
	if r.data&s.mask != s.data {
		return false
	}
	m.nodes[s.depth] = r.node
	if s.arity > inline {
		return m.loadWide(s, m.index.wide[r.args[0]:r.args[1]])
	}
	m.regs[s.out], m.regs[s.out+1], m.regs[s.out+2] = r.args[0], r.args[1], r.args[2]
	return (s.same[0] == 0 || m.regs[s.same[0]] == r.args[0]) &&
		(s.same[1] == 0 || m.regs[s.same[1]] == r.args[1]) &&
		(s.same[2] == 0 || m.regs[s.same[2]] == r.args[2])
}

func (m *matcher) loadWide(s *step, operands []ID) bool {
	if len(operands) != len(s.wideSame) {
		return false
	}
	copy(m.regs[s.out:], operands)
	for i, same := range s.wideSame {
		if same != 0 && m.regs[same] != operands[i] {
			return false
		}
	}
	return true
}

// advance goes on from a step that has passed.
func (m *matcher) advance(s *step, newest stamp) {
	for _, i := range s.accepts {
		if r := &m.set.rules[i]; newest >= m.horizon.ofRule(r) {
			m.accept(r)
		}
	}
	for i := range s.forks {
		f := &s.forks[i]
		class := &m.index.classes[m.regs[f.class]]
		wanted := class.mask & f.mask
		if newest < m.index.floor {
			wanted &= class.fresh | f.onward
		}
		if wanted != 0 {
			m.branch(f, wanted, m.index.groups[class.lo:class.hi], newest)
		}
	}
	for _, next := range s.joins {
		m.join(next, newest)
	}
}

// join tries a step on the nodes of all classes, or on those that share an
// operand with the match so far.
func (m *matcher) join(s *step, newest stamp) {
	rows, positions := m.index.rows, m.index.joins[s.join]
	if operand := m.set.joins[s.join].operand; operand >= 0 {
		key := m.regs[s.key]
		from := func(id ID) int {
			return sort.Search(len(positions), func(i int) bool { return rows[positions[i]].args[operand] >= id })
		}
		positions = positions[from(key):from(key+1)]
	}
	need := m.needed(s, newest)
	for i := 0; i < len(positions) && !m.stopped && need != never; i++ {
		p := positions[i]
		m.regs[s.out-1] = rows[p].class
		m.scan(s, rows[p:p+1], newest, need)
	}
}

// withNodes reports whether the matches of a rule list their nodes.
func (m *matcher) withNodes(r *compiledRule) bool { return m.detailed || !r.plain }

func (m *matcher) accept(r *compiledRule) {
	start := len(m.found)
	m.found = m.found[:start+r.size(m.withNodes(r))]
	match := m.found[start:]
	match[0], match[1] = uint32(r.index), uint32(m.regs[rootRegister])
	vars, nodes := match[2:][:len(r.varRegs)], match[2+len(r.varRegs):]
	for i, reg := range r.varRegs {
		vars[i] = uint32(m.regs[reg])
	}
	for i := range nodes {
		nodes[i] = uint32(m.nodes[r.nodeSteps[i]])
	}
	if len(m.found) >= batchWords {
		m.flush()
	}
}
