package lift

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// A builder is the memory that stating a piece as a program reuses.
type builder struct {
	program   code.Program
	constants []code.Ref // plus one, by constant
}

// OnlyNegates reports whether a piece grew from negations of floats alone. If none of them costs
// anything, there is nothing to gain.
func (l *Lifter) OnlyNegates(piece int) bool {
	for v := l.pieces[piece]; v != ir.NoValue; v = l.values[v].next {
		if l.values[v].prompted {
			return false
		}
	}
	return !l.Thorough
}

// Program states a piece as a program, which is valid until the next call. The caller must then
// pass it, or the program that replaces it, to [Lifter.Keep].
func (l *Lifter) Program(piece int) *code.Program {
	p := &l.program
	p.Reset(&l.context)
	for v := l.pieces[piece]; v != ir.NoValue; v = l.values[v].next {
		l.values[v].ref = p.Add(l.member(v)) + 1
	}
	for v := l.pieces[piece]; v != ir.NoValue; v = l.values[v].next {
		if l.f.Instrs[v].Op == ir.Phi {
			l.addEdges(v)
		}
		l.addUses(v)
	}
	for i := range p.Values {
		if v := &p.Values[i]; v.Op == code.Constant {
			l.constants[v.Data] = 0
		} else if v.Source != ir.NoValue {
			l.values[v.Source].ref = 0
		}
	}
	l.hold(p, -1)
	return p
}

func (l *Lifter) member(v ir.ValueID) code.Value {
	in := &l.f.Instrs[v]
	value := code.Value{Label: code.Label{Op: in.Op}, Type: l.pool.TypeID(in.Type), Block: in.Block, Source: v, Offers: l.values[v].offers}
	if in.Op == ir.Phi {
		return value
	}
	accuracy, _ := l.accuracyOf(in)
	value.Label = code.NewLabel(in.Op, value.Type, in.Predicate, l.essentialFlags(v), accuracy)
	for i, operand := range l.f.Operands(v) {
		value.Args[i] = l.operand(operand, in.Block)
	}
	return value
}

// essentialFlags sets aside the flags of a sign that license no rule: they would only keep it from
// cancelling. Dropping a flag refines a value, and lowering keeps it where it still holds.
func (l *Lifter) essentialFlags(v ir.ValueID) ir.Flags {
	in := &l.f.Instrs[v]
	if !in.Op.IsSign() {
		return in.Flags
	}
	operand := l.f.Operands(v)[0].Value
	if operand == ir.NoValue {
		return 0
	}
	inner := &l.f.Instrs[operand]
	flags := in.Flags & l.guide.license(code.SignOf(in.Op), inner.Op)
	if l.guide.Rules.HasOldNSZ() { // the operand's own nsz then licenses as much
		flags &^= inner.Flags & ir.NSZ
	}
	return flags
}

// operand returns the program's value for an operand that is needed in a block.
func (l *Lifter) operand(operand ir.Operand, block ir.BlockID) code.Ref {
	p := &l.program
	leaf := code.Value{Label: code.Label{Op: code.Input}, Type: l.pool.TypeID(operand.Type), Block: block, Source: operand.Value}
	if v := operand.Value; v != ir.NoValue {
		if l.values[v].ref == 0 {
			in, end := &l.f.Instrs[v], l.terminator(l.f.Instrs[v].Block)
			if in.Op == ir.Load && in.Block == block && len(l.usesOf(v)) == 1 {
				leaf.Op = ir.Load
			}
			leaf.Block, leaf.Offers, leaf.Late = in.Block, l.values[v].offers, leaf.Op != ir.Load && (v == end || !l.f.CanInsertBefore(end))
			l.values[v].ref = p.Add(leaf) + 1
		}
		return l.values[v].ref - 1
	}
	id := l.pool.Operand(l.f, operand)
	if id == 0 {
		leaf.Global = operand
		return p.Add(leaf)
	}
	if l.constants = extended(l.constants, l.pool.ConstantLimit()); l.constants[id] == 0 {
		leaf.Label, leaf.Block = code.Label{Op: code.Constant, Data: uint32(id)}, 0
		l.constants[id] = p.Add(leaf) + 1
	}
	return l.constants[id] - 1
}

func extended[Element ~int32](s []Element, n int) []Element {
	return append(s, make([]Element, max(0, n-len(s)))...)
}

func (l *Lifter) addEdges(phi ir.ValueID) {
	p := &l.program
	first := int32(len(p.Edges))
	inputs := map[ir.BlockID]code.Ref(nil)
	for _, operand := range l.f.Operands(phi) {
		input, repeated := inputs[operand.From]
		if !repeated {
			input = l.operand(operand, operand.From)
		}
		if v := &p.Values[input]; v.Op == code.Input && v.Source == ir.NoValue {
			// Edges from one block must carry one value, and each mention of a global is a leaf of its own.
			if inputs == nil {
				inputs = map[ir.BlockID]code.Ref{}
			}
			inputs[operand.From] = input
		}
		p.Values[input].Offers |= l.values[phi].offers
		p.Edges = append(p.Edges, code.Edge{Value: input, From: operand.From})
	}
	v := &p.Values[l.values[phi].ref-1]
	v.FirstEdge, v.EndEdge = first, int32(len(p.Edges))
}

func (l *Lifter) addUses(v ir.ValueID) {
	for _, u := range l.usesOf(v) {
		if l.values[u.user].member {
			continue
		}
		consumer := l.f.Instrs[u.user].Op
		if !targets.IsConsumer(consumer) || u.operand != 0 {
			consumer = ir.Unknown
		}
		l.program.Uses = append(l.program.Uses, code.Use{
			Value: l.values[v].ref - 1, Block: l.blockOfUse(u.user, l.f.Operands(u.user)[u.operand]),
			Consumer: consumer, User: u.user, Operand: int(u.operand),
		})
	}
}
