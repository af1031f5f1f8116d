package egraph

import (
	"math/bits"
	"slices"
)

// A register holds a class while matching or building. Register 0 holds the
// zero ID, and stands for "none".
type register uint8

type registers [numRegisters]ID

const rootRegister register = 1

// numRegisters is all that a register can name, so indexing needs no check.
const numRegisters = 256

// A test is what one operator of a pattern asks of a node.
type test struct {
	kind  kind
	data  uint32
	exact bool // whether data must match
	arity uint8
	same  [inline]register // where set, the operand must equal this register
}

// A step tries each node of a class against a test, and loads the operands of
// those that pass into registers. Steps form a trie: patterns that begin alike
// share their work, and a pattern costs nothing until its prefix has matched.
type step struct {
	test
	wideSame []register // test.same, for a wide node
	out      register   // receives the first operand
	depth    uint8
	naive    bool // whether a Naive rule ends here or below
	id       int32
	accepts  []int32 // rules that end here
	forks    []fork
	joins    []*step // steps that begin a clause in any class
	join     int32   // of such a step, its index in RuleSet.joins
	key      register
	parent   *step
	sibling  *step
}

// A fork holds the steps that search the class in one register.
type fork struct {
	class  register
	mask   uint64  // the bits of the steps' kinds
	onward uint64  // the bits of those for which an old node can still lead to a match
	steps  []*step // a chain of siblings for each bit of mask, in order
}

func (k kind) bit() uint64 { return 1 << (k % 64) }

func (f *fork) rank(bit uint64) int { return bits.OnesCount64(f.mask & (bit - 1)) }

// A join asks the index for all nodes of a kind, ordered by one operand.
type join struct {
	kind    kind
	operand int // -1 if no operand is known beforehand
}

// An instruction adds one node of a right side, and puts its class in the next register.
type instruction struct {
	head head
	data uint32
	args [inline]register
}

// A compiler adds rules to a set, one at a time.
type compiler struct {
	set *RuleSet

	rule     *compiledRule
	patterns []*Term // by register: what it must hold
	depths   []uint8 // by register: the step that searches it

	// Small slices are cut from these, to spare the allocator.
	stepPool []step
	regPool  []register
	bytePool []uint8
}

func (c *compiler) compile(index int) {
	r := &c.set.rules[index]
	c.rule, r.last = r, &c.set.start
	c.patterns, c.depths = append(c.patterns[:0], nil, &r.LHS), c.depths[:0]
	c.search(&r.LHS, rootRegister)
	exact, height := r.LHS.exact(), r.LHS.height()
	for i := range r.Also {
		c.clause(&r.Also[i])
		exact, height = exact && r.Also[i].Pattern.exact(), height+r.Also[i].Pattern.height()
	}
	c.set.height = max(c.set.height, height)
	r.last.accepts = append(r.last.accepts, int32(index))
	for s := r.last; r.Naive && s != nil; s = s.parent {
		s.naive = true
	}
	c.bindVariables()
	if r.plain = r.Apply == nil && r.If == nil && !r.Subsume && exact && r.RHS.narrow(); r.plain {
		r.result = c.build(&r.RHS)
	}
	r.nodeSteps = cut(&c.bytePool, len(c.depths))
	copy(r.nodeSteps, c.depths)
}

// markOnward completes the forks, once the trie is whole.
func (s *RuleSet) markOnward() {
	for _, parent := range s.steps {
		for i := range parent.forks {
			f := &parent.forks[i]
			for _, next := range f.steps {
				for ; next != nil; next = next.sibling {
					if next.naive || !next.final() {
						f.onward |= next.kind.bit()
					}
				}
			}
		}
	}
}

func (s *step) final() bool { return len(s.forks)+len(s.joins) == 0 }

// search adds the steps that find t in the class in a register, in preorder.
func (c *compiler) search(t *Term, class register) {
	want := c.newStep(t)
	c.enter(c.child(class, &want))
	c.searchOperands(t, want.out)
}

func (c *compiler) searchOperands(t *Term, out register) {
	for i := range t.Operands {
		if operand := &t.Operands[i]; operand.form != variable {
			c.search(operand, out+register(i))
		}
	}
}

func (c *compiler) enter(s *step) {
	c.rule.last = s
	c.depths = append(c.depths, s.depth)
}

func (c *compiler) clause(clause *Clause) {
	named := Var(clause.Var)
	if class := c.holder(&named); class != 0 {
		c.search(&clause.Pattern, class)
		return
	}
	// A join loads the class that it finds just below the operands.
	bound := register(len(c.patterns))
	c.patterns = append(c.patterns, &named)
	want := c.newStep(&clause.Pattern)
	j := join{kind: want.kind, operand: slices.IndexFunc(want.same[:], func(r register) bool { return r != 0 && r < bound })}
	if j.operand >= 0 {
		want.key = want.same[j.operand]
	}
	if !slices.Contains(c.set.joins, j) {
		c.set.joins = append(c.set.joins, j)
	}
	want.join = int32(slices.Index(c.set.joins, j))
	s := c.adopt(&want)
	s.parent.joins = append(s.parent.joins, s)
	c.enter(s)
	c.searchOperands(&clause.Pattern, want.out)
}

// newStep describes the step for t's operator, and gives its operands registers.
func (c *compiler) newStep(t *Term) step {
	s := step{
		test: test{kind: c.kind(t.head()), data: t.Data, exact: t.form == exactNode, arity: uint8(len(t.Operands))},
		out:  register(len(c.patterns)),
	}
	var wideSame []register
	for i := range t.Operands {
		same := c.holder(&t.Operands[i])
		if len(t.Operands) > inline {
			wideSame = append(wideSame, same)
		} else {
			s.same[i] = same
		}
		c.patterns = append(c.patterns, &t.Operands[i])
	}
	s.wideSame = wideSame
	c.set.seeks = c.set.seeks || s.same[0] != 0
	return s
}

// holder returns the first register that must hold the same class as t, or 0.
// By congruence, a repeated subpattern is as good as a repeated variable.
func (c *compiler) holder(t *Term) register {
	for r := int(rootRegister) + 1; r < len(c.patterns); r++ {
		if p := c.patterns[r]; p.form == t.form && p.variable == t.variable && p.Equal(*t) && t.exact() {
			return register(r)
		}
	}
	return 0
}

// child returns the step like want that follows the rule's last, new or shared.
func (c *compiler) child(class register, want *step) *step {
	parent := c.rule.last
	i := slices.IndexFunc(parent.forks, func(f fork) bool { return f.class == class })
	if i < 0 {
		i, parent.forks = len(parent.forks), append(parent.forks, fork{class: class})
	}
	f, bit := &parent.forks[i], want.kind.bit()
	if f.mask&bit == 0 {
		f.mask |= bit
		f.steps = slices.Insert(f.steps, f.rank(bit), nil)
	}
	link := &f.steps[f.rank(bit)]
	for ; *link != nil; link = &(*link).sibling {
		if s := *link; s.test == want.test && slices.Equal(s.wideSame, want.wideSame) {
			return s
		}
	}
	*link = c.adopt(want)
	return *link
}

func (c *compiler) adopt(want *step) *step {
	s := &cut(&c.stepPool, 1)[0]
	*s = *want
	s.parent, s.depth, s.id = c.rule.last, c.rule.last.depth+1, int32(len(c.set.steps))
	c.set.steps = append(c.set.steps, s)
	return s
}

func (c *compiler) kind(h head) kind {
	set := c.set
	if missing := int(h) + 1 - len(set.kinds); missing > 0 {
		set.kinds = append(set.kinds, make([]kind, missing)...)
	}
	if set.kinds[h] == 0 {
		set.kinds[h] = kind(len(set.heads))
		set.heads = append(set.heads, h)
	}
	return set.kinds[h]
}

func (c *compiler) bindVariables() {
	count := 0
	for _, t := range c.patterns[rootRegister:] {
		if v, ok := t.Variable(); ok {
			count = max(count, v+1)
		}
	}
	c.rule.varRegs = cut(&c.regPool, count)
	for r := len(c.patterns) - 1; r > 0; r-- {
		if v, ok := c.patterns[r].Variable(); ok {
			c.rule.varRegs[v] = register(r)
		}
	}
}

// build adds the instructions for t, and returns the register of its class.
// While building, the variables fill the registers from 1 up.
func (c *compiler) build(t *Term) register {
	if v, ok := t.Variable(); ok {
		return register(v + 1)
	}
	in := instruction{head: t.head(), data: t.Data}
	for i := range t.Operands {
		in.args[i] = c.build(&t.Operands[i])
	}
	c.rule.build = append(c.rule.build, in)
	return register(len(c.rule.varRegs) + len(c.rule.build))
}

// cut returns n zeroed elements from a pool, which it refills as needed.
func cut[T any](pool *[]T, n int) []T {
	if len(*pool) < n {
		*pool = make([]T, max(n, 64))
	}
	s := (*pool)[:n:n]
	*pool = (*pool)[n:]
	return s
}
