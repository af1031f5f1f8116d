// Package lift finds the pieces of a function that rules can reach, and states each as a program.
//
// A piece grows from a seed, such as a negation, along the ways that the rules let a sign travel.
// No instruction is in two pieces, and none uses another piece's, so each may be rewritten alone.
// Effects never enter a piece: they keep their places, and their results are its inputs.
package lift

import (
	"slices"

	"github.com/eqsat-go/eqsat/cost"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A Lifter lifts one function after another, and serves one goroutine. The zero value is ready to use.
type Lifter struct {
	// Thorough follows even the signs that cost nothing, which takes longer and rarely gains.
	Thorough bool
	// Whole lifts all of a function's pure code, and not only what a sign or a rule reaches.
	Whole bool

	f       *ir.Function
	model   *cost.Model
	guide   *Guide
	pool    code.Pool
	flow    ir.Flow
	context code.Context

	values     []value // by ir.ValueID
	uses       []use   // grouped by the value used
	seeds      []seed
	arrivals   []arrival
	members    []ir.ValueID
	pieces     []ir.ValueID // the first member of each
	accuracies []int32
	twins      []twinSlot
	pairs      [][2]ir.ValueID // twins, which belong in one piece
	occurrence occurrence
	heat       []float64
	held       []code.ConstantID
	builder
	prober
}

// A value is what lifting knows of an argument or an instruction.
type value struct {
	firstUse, endUse int32
	offers           code.Signs // whose twins the e-graph gets
	travels          code.Signs // those of them that its definition can take, and so its users must
	member           bool
	prompted         bool       // a seed other than a float's negation lies here
	barred           bool       // it cannot be a member, as when unreachable code uses it
	piece            ir.ValueID // a union-find
	last, next       ir.ValueID // a piece's members in order: last is kept on its root
	ref              code.Ref   // plus one, in the program being built
}

// A use is an operand of an instruction.
type use struct {
	user    ir.ValueID
	operand int32
}

// Lift finds a function's pieces and returns how many there are. The error is a fault in the function.
func (l *Lifter) Lift(f *ir.Function, guide *Guide, model *cost.Model) (int, error) {
	l.start(f, guide, model)
	if f.Attributes.OptNone || guide.Rules.IsEmpty() {
		return 0, nil
	}
	if l.findSeeds(); len(l.seeds) == 0 && !l.Whole || !f.Editable() {
		return 0, nil
	}
	if err := l.analyze(); err != nil {
		return 0, err
	}
	if l.spread(); l.Whole {
		l.joinAll()
	}
	if len(l.members) > 0 {
		l.surround()
		l.connect()
		l.weighBlocks()
	}
	return len(l.pieces), nil
}

func (l *Lifter) start(f *ir.Function, guide *Guide, model *cost.Model) {
	l.f, l.guide, l.model = f, guide, model
	l.seeds, l.pairs, l.members, l.pieces, l.accuracies = l.seeds[:0], l.pairs[:0], l.members[:0], l.pieces[:0], l.accuracies[:0]
	l.context.Pool, l.context.Flow = &l.pool, &l.flow
	l.context.FlushesDenormals = f.Attributes.FlushesDenormals
}

func (l *Lifter) analyze() error {
	l.f.Flow(&l.flow)
	if err := l.flow.Check(); err != nil {
		return err
	}
	l.pool.ForgetTypes()
	l.indexUses()
	l.countConstants()
	return nil
}

// Accuracy returns the !fpmath of the function that a label's accuracy stands for.
func (l *Lifter) Accuracy(a code.Accuracy) int32 {
	if a == 0 {
		return 0
	}
	return l.accuracies[a-1]
}

func (l *Lifter) indexUses() {
	f := l.f
	l.values = append(l.values[:0], make([]value, len(f.Instrs))...)
	for v := range f.Instrs {
		for _, operand := range f.Operands(ir.ValueID(v)) {
			if operand.Value != ir.NoValue {
				l.values[operand.Value].endUse++
			}
		}
	}
	total := int32(0)
	for v := range l.values {
		info := &l.values[v]
		info.firstUse, info.endUse, total = total, total, total+info.endUse
		info.piece, info.last, info.next = ir.ValueID(v), ir.NoValue, ir.NoValue
	}
	l.uses = slices.Grow(l.uses[:0], int(total))[:total]
	allReachable := len(l.flow.Order) == len(f.Blocks)
	for v := range ir.ValueID(len(f.Instrs)) {
		for i, operand := range f.Operands(v) {
			if operand.Value != ir.NoValue {
				info := &l.values[operand.Value]
				l.uses[info.endUse] = use{v, int32(i)}
				info.endUse++
				info.barred = info.barred || !allReachable && !l.flow.Reachable(l.blockOfUse(v, operand))
			}
		}
	}
}

func (l *Lifter) usesOf(v ir.ValueID) []use { return l.uses[l.values[v].firstUse:l.values[v].endUse] }

// blockOfUse is where an operand must be ready: for a phi, at the end of the predecessor.
func (l *Lifter) blockOfUse(user ir.ValueID, operand ir.Operand) ir.BlockID {
	if l.f.Instrs[user].Op == ir.Phi {
		return operand.From
	}
	return l.f.Instrs[user].Block
}

func (l *Lifter) terminator(b ir.BlockID) ir.ValueID { return l.f.Blocks[b].End - 1 }

// join makes an instruction a member of some piece, if it can be one.
func (l *Lifter) join(v ir.ValueID) bool {
	info := &l.values[v]
	if info.member || info.barred {
		return info.member
	}
	// A refusal is remembered: each input of a phi may ask, and the answer looks at them all.
	if info.barred = !l.canLift(v); !info.barred {
		info.member, l.members = true, append(l.members, v)
	}
	return info.member
}

func (l *Lifter) canLift(v ir.ValueID) bool {
	in, attributes := &l.f.Instrs[v], l.f.Attributes
	if !in.Op.Pure() && in.Op != ir.Phi || !l.flow.Reachable(in.Block) || l.pool.TypeID(in.Type) == 0 {
		return false
	}
	if signature := in.Op.Info().Signature; signature >= ir.AnyUnary && signature <= ir.AddressOf {
		return false
	}
	touchesFloats := in.Type.IsFloat()
	for _, operand := range l.f.Operands(v) {
		touchesFloats = touchesFloats || operand.Type.IsFloat()
		if isUnproved(in, operand) || l.pool.TypeID(operand.Type) == 0 || in.Op == ir.Phi && !l.canChangeEdge(operand) {
			return false
		}
	}
	if touchesFloats && (attributes.StrictFP || attributes.UnevenDenormals && (in.Op.Is(ir.Arithmetic) || in.Op == ir.FCmp)) {
		return false
	}
	_, numbered := l.accuracyOf(in)
	return numbered && (in.Op != ir.Phi || l.f.CanInsertBefore(l.terminator(in.Block)))
}

// isUnproved is true of ppc_fp128's arithmetic and bits. It is a pair of doubles, each with a sign,
// and no rule is proved for it.
func isUnproved(in *ir.Instr, operand ir.Operand) bool {
	return (operand.Type.Kind == ir.PPCFP128 || in.Type.Kind == ir.PPCFP128) && in.Op != ir.FNeg && in.Op != ir.Select && in.Op != ir.Phi
}

// canChangeEdge reports whether a sign can be put on a phi's input. An invoke's result exists only
// on its edge, where no instruction fits. A constant expression may trap, up to LLVM 14, so it must
// not be computed on the way to another block.
func (l *Lifter) canChangeEdge(input ir.Operand) bool {
	if input.Value == ir.NoValue && l.pool.Operand(l.f, input) == 0 && len(l.f.Blocks[input.From].Successors) > 1 {
		return false
	}
	end := l.terminator(input.From)
	return l.flow.Reachable(input.From) && input.Value != end && l.f.CanInsertBefore(end)
}

func (l *Lifter) accuracyOf(in *ir.Instr) (code.Accuracy, bool) {
	if in.Accuracy == 0 {
		return 0, true
	}
	if !slices.Contains(l.accuracies, in.Accuracy) && len(l.accuracies) < int(code.MaxAccuracy) {
		l.accuracies = append(l.accuracies, in.Accuracy)
	}
	at := slices.Index(l.accuracies, in.Accuracy)
	return code.Accuracy(at + 1), at >= 0
}
