package verify

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/axiom"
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
	product   uint64 // of an fmuladd, the digest of its product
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

// findRegroupings fills in the trees.
func (t *tester) findRegroupings(trees []*tree) {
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
	if in.Op == ir.FMulAdd {
		taken.product = s.after.digest(in.Result, s.after.productOf(in), false)
		s.byValue[taken.product] = append(s.byValue[taken.product], n)
	}
	s.latest[in.id], s.steps = n, append(s.steps, taken)
}

// productOf multiplies an instruction's first two operands, and leaves no choice open.
func (r *run) productOf(in *instr) value {
	x, y := r.valueOf(&in.operands[0]).lanes, r.valueOf(&in.operands[1]).lanes
	product := r.allocate(min(len(x), len(y)))
	for i := range product {
		product[i].Bits = r.m.Float(ir.FMul, in.Result.Kind, x[i].Bits, y[i].Bits, y[i].Bits)
	}
	return value{lanes: product}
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
		in := taken.in
		if in.Op == ir.FMulAdd && !slices.Contains(args[:2], nil) { // a tree may end at the product that it fuses
			all = append(all, apply(synthetic(ir.FMul, in.Flags|ir.Contract, in.Result), args[:2]...))
		}
		if in.Op == ir.FMulAdd && known[taken.product] != nil { // it has fused a leaf, as contract allows
			in = synthetic(ir.FAdd, in.Flags|ir.Contract, in.Result)
			args = []*expression{known[taken.product], args[2]}
		}
		if !slices.Contains(args, nil) {
			built[n] = apply(in, args...)
			all, queue = append(all, built[n]), append(queue, taken.users...)
		}
	}
	return all
}
