package egraph

import "slices"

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
	if r.LHS.form == variable {
		// Every class matches, by way of no node whose stamp could tell what is new.
		r.Naive, c.depths = true, c.depths[:0]
	}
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
	r.buildable = r.Apply == nil && !r.Subsume && exact && r.RHS.narrow()
	r.plain = r.buildable && r.If == nil
	if r.buildable {
		r.result = c.build(&r.RHS)
		c.set.registers = max(c.set.registers, r.registers())
	}
	r.nodeSteps = cut(&c.bytePool, len(c.depths))
	copy(r.nodeSteps, c.depths)
}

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
	named := clause.variable()
	if class := c.holder(&named); class != 0 {
		c.search(&clause.Pattern, class)
		return
	}
	// A join loads the class that it finds just below the operands.
	bound := register(len(c.patterns))
	c.patterns = append(c.patterns, &named)
	want := c.newStep(&clause.Pattern)
	known := slices.IndexFunc(want.same[:], func(r register) bool { return r != 0 && r < bound })
	j := join{kind: want.kind, operand: known}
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
	mask := t.payloadMask()
	s := step{
		test: test{kind: c.kind(t.head()), data: t.Data & mask, mask: mask, arity: uint8(len(t.Operands))},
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
	for r := int(rootRegister); r < len(c.patterns); r++ {
		p := c.patterns[r]
		if p.form != t.form || p.variable != t.variable {
			continue
		}
		// The root stands only for a variable: the matcher does not notice when it changes class.
		if t.form == variable || r != int(rootRegister) && p.Equal(*t) && t.exact() {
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
	for *link != nil && (*link).kind != want.kind {
		link = &(*link).nextKind
	}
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
	if len(c.rule.names) > 0 {
		c.rule.names = slices.Clone(c.rule.names[:count])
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
