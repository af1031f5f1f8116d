package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/axiom"
	"github.com/eqsat-go/eqsat/ir"
)

// reassoc and arcp give an instruction no values, only rewrites. So where the target computes a tree of
// the source's arithmetic in a way that package axiom allows, that way becomes one more open choice of
// the source. It is made once, at the root, so all users see the same. Runs only suggest which part of
// the target to ask about: a wrong suggestion is refused by the axioms, or is a choice that does not help.

// A tree is arithmetic of the source that may be rewritten as a whole. All of it has reassoc or arcp, and
// only its root has users outside it.
type tree struct {
	root        *instr
	members     map[ir.ValueID]bool
	leaves      []*operand
	regroupings []regrouping
	// survives is set if the target also computes it as it is, and settled once there is no more to find.
	survives, settled bool
}

// A regrouping is another way to compute a tree.
type regrouping struct {
	*expression
	used ir.Flags // what the axioms needed
	// sameLeaves has the pairs of leaves that must be equal for it to hold.
	sameLeaves [][2]*operand
}

// isAlgebraic reports whether the axioms speak of an operator.
func isAlgebraic(op ir.Op) bool {
	switch op {
	case ir.FNeg, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FMA, ir.FMulAdd:
		return true
	default:
		return false
	}
}

func (in *instr) isLicensed() bool {
	return isAlgebraic(in.Op) && in.Op != ir.FNeg && in.Flags&(ir.Reassoc|ir.ARcp) != 0
}

// markRegroupable finds the arithmetic whose rounding refutes nothing. A strict check knows that the
// optimizer touches only what has a licence, but LLVM also changes the neighbours of that.
func (t *tester) markRegroupable() {
	if t.strict {
		kept := t.kept()
		for in := range t.source.reachable {
			in.regroupable = in.isLicensed() && !kept[in.id]
		}
		return
	}
	for _, side := range []*program{t.source, t.target} {
		for in := range side.reachable {
			in.regroupable = (t.source.regroups || side.regroups) && in.Op.Is(ir.Arithmetic)
		}
	}
}

// testRegrouped improves on the result of testing, if the axioms explain what differed.
func (t *tester) testRegrouped(first Result) Result {
	trees, inner := t.findTrees(false), t.findTrees(true)
	// The axioms keep a divisor in one piece, so it may have been regrouped, and negated, by itself.
	for v := range trees {
		trees[v] = cmp.Or(trees[v], inner[v])
	}
	t.findRegroupings(trees)
	for v, whole := range trees {
		if whole != nil && !whole.settled && inner[v] != nil && len(inner[v].members) < len(whole.members) {
			trees[v] = inner[v]
		}
	}
	t.findRegroupings(trees)
	used := flagsUsed(trees)
	t.before.evaluated, t.after.evaluated = nil, nil
	if used == 0 {
		return first
	}
	t.before.evaluated = func(in *instr) { t.before.regroup(trees[in.id]) }
	t.forgetFindings()
	result := t.test()
	if result.Verdict == Tested {
		result.Detail += ", given that " + strings.Join(axiom.Statements(used), ", and that ")
	}
	return result
}

func flagsUsed(trees []*tree) (used ir.Flags) {
	for _, tr := range trees {
		for i := 0; tr != nil && i < len(tr.regroupings); i++ {
			used |= tr.regroupings[i].used
		}
	}
	return used
}

// findTrees returns, by source value, the tree that it is the root of, if the target lacks that value.
func (t *tester) findTrees(divisorsApart bool) []*tree {
	s, kept := t.source, t.kept()
	trees := make([]*tree, len(s.code))
	// home has the tree that holds all the users met so far, or outside if none does.
	home, outside := make([]*tree, len(s.code)), new(tree)
	use := func(o *operand, by *tree) {
		switch {
		case o.Value == ir.NoValue:
		case home[o.Value] == nil:
			home[o.Value] = by
		case home[o.Value] != by:
			home[o.Value] = outside
		}
	}
	isMember := func(in *instr) bool { return in.isLicensed() || in.Op == ir.FNeg }
	for in := range s.reachable {
		for i := 0; i < len(in.operands) && !isMember(in); i++ {
			use(&in.operands[i], outside)
		}
	}
	for _, in := range slices.Backward(slices.Collect(s.reachable)) {
		if !isMember(in) {
			continue
		}
		own := home[in.id]
		if own == nil || own == outside {
			own = &tree{root: in, members: map[ir.ValueID]bool{}}
			if !kept[in.id] {
				trees[in.id] = own
			}
		}
		own.members[in.id] = true
		for i := range in.operands {
			use(&in.operands[i], own)
		}
		if divisorsApart && in.Op == ir.FDiv {
			use(&in.operands[1], outside)
		}
	}
	for _, each := range trees {
		if each != nil {
			each.findLeaves(s)
		}
	}
	return trees
}

// findLeaves looks through every fneg, which is exact and so may keep its other users.
func (tr *tree) findLeaves(source *program) {
	seen := map[ir.ValueID]bool{}
	for queue := []*instr{tr.root}; len(queue) > 0; queue = queue[1:] {
		for i := range queue[0].operands {
			o := &queue[0].operands[i]
			switch {
			case o.Value == ir.NoValue || seen[o.Value]:
			case tr.members[o.Value] || source.code[o.Value].Op == ir.FNeg:
				queue = append(queue, &source.code[o.Value])
			default:
				tr.leaves = append(tr.leaves, o)
			}
			seen[o.Value] = true
		}
	}
}

// regroup lets a tree that has just been computed, if there is one, choose another way.
func (r *run) regroup(tr *tree) {
	// Each use of undef may differ, which the terms that the axioms saw do not show.
	if tr == nil || slices.ContainsFunc(tr.leaves, func(o *operand) bool { return r.valueOf(o).recipe != nil }) {
		return
	}
	var ways []*expression // the likeliest first; nil is the source's own
	for _, g := range tr.regroupings {
		if !slices.ContainsFunc(g.sameLeaves, r.differ) {
			ways = append(ways, g.expression)
		}
	}
	if len(ways) == 0 {
		return
	}
	if tr.survives {
		ways = slices.Insert(ways, 0, nil)
	} else {
		ways = append(ways, nil)
	}
	r.beginLane()
	way, v := ways[r.ask(len(ways))], r.values[tr.root.id]
	asked := r.touched
	if way != nil {
		v = r.follow(way, map[*expression]value{})
	}
	r.values[tr.root.id] = value{lanes: r.tainted(r.use(v), (asked | guessed).poisoning())}
}

func (r *run) differ(pair [2]*operand) bool {
	return !slices.EqualFunc(r.valueOf(pair[0]).lanes, r.valueOf(pair[1]).lanes, func(x, y lane) bool {
		return x.Poison == y.Poison && x.Bits.Equal(y.Bits)
	})
}
