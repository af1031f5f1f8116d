package ir

// checkUses reports as a misuse the first new or changed use that LLVM's verifier would refuse. With
// [Flow.Check] for the others, that covers dominance and phis without reading the new text.
func (r *renderer) checkUses() {
	var inputs []Ref
	for v := range ValueID(len(r.f.Instrs)) {
		if r.changes[v].removed || !r.hasNewOperand(v) {
			continue
		}
		inputs = inputs[:0]
		for i := range r.f.Operands(v) {
			inputs = append(inputs, r.operand(v, i))
		}
		r.checkUser(r.f.Instrs[v].Op, point{v, afterAdditions}, inputs)
	}
	for i := range r.added {
		r.checkUser(r.added[i].Op, point{r.added[i].before, int32(i)}, r.added[i].Args)
	}
}

// A point is a place in the edited function. The additions before an instruction stand between it
// and the debug records that precede it.
type point struct {
	before ValueID
	rank   int32 // a place in Edit.added, or one of the two below
}

const (
	beforeAdditions = -1
	afterAdditions  = 1<<31 - 1
)

func (r *renderer) checkUser(op Op, at point, inputs []Ref) {
	reachable := r.flow.Reachable(r.f.Instrs[at.before].Block)
	for i, input := range inputs {
		input = r.resolve(input)
		switch {
		case input.kind != valueRef && input.kind != addedRef:
		case op.HasImmediate() && i == len(inputs)-1:
			r.misuse("the last operand of %v must be a constant, not %s", op, r.refText(input))
		case !reachable:
		case op == Phi && !r.reachesPhi(input, at.before, r.f.Operands(at.before)[i].From),
			op != Phi && !r.dominates(input, at):
			r.misuse("%s would be used where its definition does not dominate", r.refText(input))
		}
	}
	if op == Phi {
		r.checkRepeatedEdges(at.before, inputs)
	}
}

// dominates reports whether a value or an addition may be used at a point that is not a phi's.
func (r *renderer) dominates(def Ref, at point) bool {
	if def.kind == valueRef {
		return r.flow.reaches(ValueID(def.index), at.before, NoBlock)
	}
	before := r.added[def.index].before
	if home, there := r.f.Instrs[before].Block, r.f.Instrs[at.before].Block; home != there {
		return r.flow.Dominates(home, there)
	}
	return before < at.before || before == at.before && def.index < at.rank
}

func (r *renderer) reachesPhi(def Ref, phi ValueID, from BlockID) bool {
	if def.kind == valueRef {
		return r.flow.reaches(ValueID(def.index), phi, from)
	}
	return !r.flow.Reachable(from) || r.dominates(def, point{r.f.Blocks[from].End - 1, afterAdditions})
}

// checkRepeatedEdges sees that the inputs of a phi agree wherever a block has several edges to it.
func (r *renderer) checkRepeatedEdges(phi ValueID, inputs []Ref) {
	first := map[BlockID]int{}
	for i, use := range r.f.Operands(phi) {
		earlier, repeated := first[use.From]
		if !repeated {
			first[use.From] = i
		} else if r.canonicalText(inputs[i]) != r.canonicalText(inputs[earlier]) {
			r.misuse("a phi would have two values for the edges from %s", r.f.BlockName(use.From))
		}
	}
}

// canonicalText spells equal literals alike.
func (r *renderer) canonicalText(ref Ref) string {
	ref = r.resolve(ref)
	if ref.kind == operandRef {
		if c, ok := r.f.Constant(ref.operand); ok {
			ref = ConstantRef(c)
		}
	}
	return r.refText(ref)
}
