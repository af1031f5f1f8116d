package verify

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/axiom"
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

const (
	// surveys is how many runs may pass through a block to find the regroupings of its trees.
	surveys = 6
	// A tree is compared with at most extraCandidates expressions, and candidatesPerMember for each member.
	extraCandidates, candidatesPerMember = 64, 8
	// maxTree bounds the members of a tree that the axioms are asked about.
	maxTree = 1 << 10
)

// A survey records the arithmetic of one run of the target. On inputs without coincidences, an operand
// that has the value of a tree's leaf is that leaf.
type survey struct {
	*tester
	steps   []step
	latest  map[ir.ValueID]int // by target value, its last step
	byValue map[uint64][]int   // the steps that have an operand with a digest
}

// A step is one execution of an algebraic instruction.
type step struct {
	in        *instr
	digests   [3]uint64 // of its operands
	producers [3]int    // the steps that gave them, or -1
	users     []int
}

// digest is equal for equal values, and with negate for a value and its negation.
func (r *run) digest(t ir.Type, v value, negate bool) uint64 {
	sum := uint64(t.Kind)
	for _, l := range v.lanes {
		bits := l.Bits
		if negate {
			bits = r.m.Negate(t.Kind, bits)
		}
		sum = mix(sum, bits.Uint64())
		if t.Bits > 64 {
			sum = mix(sum, r.m.Extract(bits, 64, t.Bits-64).Uint64())
		}
	}
	return sum
}

// findRegroupings fills in the trees, and returns the flags that their regroupings use.
func (t *tester) findRegroupings(trees []*tree) ir.Flags {
	s := &survey{tester: t, latest: map[ir.ValueID]int{}, byValue: map[uint64][]int{}}
	t.after.evaluated = s.record
	t.before.evaluated = func(in *instr) {
		if tr := trees[in.id]; tr != nil && !tr.settled && len(tr.members) <= maxTree {
			s.match(tr)
		}
		t.before.regroup(trees[in.id]) // so that later trees get the leaves that the target has
	}
	isOpen := func(tr *tree) bool { return tr != nil && !tr.settled }
	for _, b := range t.source.flow.Order {
		block := t.source.Blocks[b]
		for n := 0; n < surveys && slices.ContainsFunc(trees[block.First:block.End], isOpen); n++ {
			s.steps = s.steps[:0]
			clear(s.latest)
			clear(s.byValue)
			experiment := t.trialThrough(b, n, ordinary)
			t.runTarget(&experiment)
			t.runSource(&experiment, nil)
		}
	}
	var used ir.Flags
	for _, tr := range trees {
		for i := 0; tr != nil && i < len(tr.regroupings); i++ {
			used |= tr.regroupings[i].used
		}
	}
	return used
}

func (s *survey) record(in *instr) {
	if !isAlgebraic(in.Op) || in.promise.restricts() || in.mayTrap() {
		return
	}
	n, taken := len(s.steps), step{in: in}
	for i := range in.operands {
		o := &in.operands[i]
		taken.digests[i], taken.producers[i] = s.after.digest(o.Type, s.after.valueOf(o), false), -1
		s.byValue[taken.digests[i]] = append(s.byValue[taken.digests[i]], n)
		if producer, ok := s.latest[o.Value]; ok {
			taken.producers[i] = producer
			s.steps[producer].users = append(s.steps[producer].users, n)
		}
	}
	s.latest[in.id], s.steps = n, append(s.steps, taken)
}

// match asks the axioms about all that the target computed from a tree's leaves alone.
func (s *survey) match(tr *tree) {
	known, inputs := map[uint64]*expression{}, map[ir.ValueID]*axiom.Term{}
	var leaves []*expression
	var sameLeaves [][2]*operand
	var digests []uint64
	for _, o := range tr.leaves {
		digest := s.before.digest(o.Type, s.before.valueOf(o), false)
		if known[digest] == nil {
			known[digest] = &expression{operand: o, term: &axiom.Term{Type: o.Type, Input: int(o.Value)}}
			leaves, digests = append(leaves, known[digest]), append(digests, digest)
		} else {
			sameLeaves = append(sameLeaves, [2]*operand{o, known[digest].operand})
		}
		inputs[o.Value] = known[digest].term
	}
	for _, leaf := range leaves {
		digest := s.before.digest(leaf.operand.Type, s.before.valueOf(leaf.operand), true)
		if known[digest] == nil {
			known[digest], digests = negation(leaf), append(digests, digest)
		}
	}
	old := s.source.term(tr.root, inputs)
	if old == nil {
		return
	}
	limit := extraCandidates + candidatesPerMember*len(tr.members)
	for _, candidate := range append(leaves, s.derive(known, digests, limit)...) {
		for _, e := range []*expression{candidate, negation(candidate)} {
			if used, ok := axiom.Allows(old, e.term); ok {
				tr.add(regrouping{e, used, sameLeaves})
				break
			}
		}
	}
}

func (tr *tree) add(g regrouping) {
	tr.settled = tr.settled || g.sameLeaves == nil
	isKnown := slices.ContainsFunc(tr.regroupings, func(other regrouping) bool {
		return other.equal(g.expression, map[*expression]bool{}) && slices.Equal(other.sameLeaves, g.sameLeaves)
	})
	switch {
	case g.used == 0 && g.sameLeaves == nil:
		tr.survives = true
	case g.used != 0 && !isKnown:
		tr.regroupings = append(tr.regroupings, g)
	}
}

// equal takes an expression that it has seen to be equal again. That can only lose a choice.
func (e *expression) equal(other *expression, seen map[*expression]bool) bool {
	if e.in == nil || other.in == nil || seen[e] {
		return e.operand == other.operand
	}
	seen[e] = true
	return e.in.Operation == other.in.Operation &&
		slices.EqualFunc(e.args, other.args, func(x, y *expression) bool { return x.equal(y, seen) })
}

// derive returns the steps that can be written in terms of some known values, the nearest first.
func (s *survey) derive(known map[uint64]*expression, digests []uint64, limit int) []*expression {
	var queue []int
	for _, digest := range digests {
		queue = append(queue, s.byValue[digest]...)
	}
	var all []*expression
	built := map[int]*expression{}
	for ; len(queue) > 0 && len(all) < limit; queue = queue[1:] {
		n := queue[0]
		if built[n] != nil {
			continue
		}
		taken := &s.steps[n]
		args := make([]*expression, len(taken.in.operands))
		for i := range args {
			o := &taken.in.operands[i]
			if o.Value == ir.NoValue {
				args[i] = s.target.literal(o)
			} else {
				args[i] = cmp.Or(known[taken.digests[i]], built[taken.producers[i]])
			}
		}
		if !slices.Contains(args, nil) {
			built[n] = apply(taken.in, args...)
			all, queue = append(all, built[n]), append(queue, taken.users...)
		}
	}
	return all
}

// literal returns the expression of a constant, or nil if it is not a plain number.
func (p *program) literal(o *operand) *expression {
	c, ok := p.Constant(o.Operand)
	if !ok || c.Has(ir.Undef) {
		return nil
	}
	return &expression{operand: o, term: &axiom.Term{Type: o.Type, Constant: c}}
}

func apply(in *instr, args ...*expression) *expression {
	e := &expression{in: in, args: args, term: &axiom.Term{Type: in.Result, Op: in.Op, Flags: in.Flags}}
	for _, arg := range args {
		e.term.Args = append(e.term.Args, arg.term)
	}
	return e
}

func negation(e *expression) *expression {
	t := e.term.Type
	return apply(&instr{Operation: sem.Operation{Op: ir.FNeg, Result: t, Operand: t}, operands: make([]operand, 1)}, e)
}

// term writes an instruction down to the values whose terms are known, and adds to those.
// It returns nil if it meets a constant that is not a plain number.
func (p *program) term(in *instr, known map[ir.ValueID]*axiom.Term) *axiom.Term {
	if t, ok := known[in.id]; ok {
		return t
	}
	t := &axiom.Term{Type: in.Result, Op: in.Op, Flags: in.Flags, Args: make([]*axiom.Term, len(in.operands))}
	for i := range in.operands {
		o := &in.operands[i]
		if o.Value != ir.NoValue {
			t.Args[i] = p.term(&p.code[o.Value], known)
		} else if constant := p.literal(o); constant != nil {
			t.Args[i] = constant.term
		}
	}
	if slices.Contains(t.Args, nil) {
		t = nil
	}
	known[in.id] = t
	return t
}
