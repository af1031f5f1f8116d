// Package lift states the pure code of a function as a program.
//
// Effects never enter it: they keep their places, their results are its inputs, and their operands
// are its uses. So does whatever no rule may touch.
package lift

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/facts"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// Rules is what lifting must know of the rules in force.
type Rules interface {
	// UsesFacts reports whether some condition asks what is known of a value.
	UsesFacts() bool
	// Essential returns those of an instruction's flags that the program must have. Lowering keeps
	// the others wherever they still hold.
	Essential(f *ir.Function, v ir.ValueID) ir.Flags
}

// A Lifter lifts one function after another of one module, and serves one goroutine.
// The zero value is ready to use.
type Lifter struct {
	f       *ir.Function
	rules   Rules
	pool    code.Pool
	flow    ir.Flow
	context code.Context
	program code.Program

	values     []value             // by ir.ValueID
	constants  []code.Ref          // plus one, by constant
	globals    map[string]code.Ref // plus one
	accuracies []int32
	heat       []float64
}

// A value is what lifting knows of an argument or an instruction.
type value struct {
	ref    code.Ref // plus one
	uses   int32
	lifted bool
	barred bool // unreachable code uses it, or a hint, which llc drops together with it
}

// Lift returns a function's program, which is valid until the next call.
// The error is a fault in the function.
func (l *Lifter) Lift(f *ir.Function, rules Rules) (*code.Program, error) {
	f.Flow(&l.flow)
	if err := l.flow.Check(); err != nil {
		return nil, err
	}
	l.start(f, rules)
	l.countUses()
	l.eachReachable(l.addInstruction)
	l.eachReachable(l.addEdgesOrUses)
	l.weighBlocks()
	return &l.program, nil
}

func (l *Lifter) start(f *ir.Function, rules Rules) {
	if l.globals == nil {
		l.globals, l.context.Held = map[string]code.Ref{}, map[code.PlacedConstant]int32{}
	}
	for i := range l.program.Values {
		if v := &l.program.Values[i]; v.Op == code.Constant {
			l.constants[v.Data] = 0
		}
	}
	clear(l.globals)
	clear(l.context.Held)
	l.f, l.rules, l.accuracies = f, rules, l.accuracies[:0]
	l.context.Function, l.context.Pool, l.context.Flow, l.context.Facts = f, &l.pool, &l.flow, l.context.Facts[:0]
	l.pool.ForgetTypes()
	l.program.Reset(&l.context)
}

// eachReachable visits each instruction after those that dominate it.
func (l *Lifter) eachReachable(visit func(ir.ValueID)) {
	for _, b := range l.flow.Order {
		for v := l.f.Blocks[b].First; v < l.f.Blocks[b].End; v++ {
			visit(v)
		}
	}
}

func (l *Lifter) countUses() {
	l.values = scratch.Zeroed(l.values, len(l.f.Instrs))
	allReachable := len(l.flow.Order) == len(l.f.Blocks)
	for user := range ir.ValueID(len(l.f.Instrs)) {
		for _, operand := range l.f.Operands(user) {
			if operand.Value == ir.NoValue {
				continue
			}
			used := &l.values[operand.Value]
			used.uses++
			if l.f.Instrs[user].Hint || !allReachable && !l.flow.Reachable(l.blockOfUse(user, operand)) {
				used.barred = true
			}
		}
	}
}

// blockOfUse is where an operand must be ready: for a phi, at the end of the predecessor.
func (l *Lifter) blockOfUse(user ir.ValueID, operand ir.Operand) ir.BlockID {
	if l.f.Instrs[user].Op == ir.Phi {
		return operand.From
	}
	return l.f.Instrs[user].Block
}

func (l *Lifter) terminator(b ir.BlockID) ir.ValueID { return l.f.Blocks[b].End - 1 }

func (l *Lifter) addInstruction(v ir.ValueID) {
	if !l.canLift(v) {
		return
	}
	in := &l.f.Instrs[v]
	value := code.Value{Label: code.Label{Op: in.Op}, Type: l.pool.TypeID(in.Type), Block: in.Block, Source: v}
	if in.Op != ir.Phi {
		accuracy, _ := l.accuracyOf(in)
		value.Label = code.NewLabel(in.Op, value.Type, in.Predicate, l.rules.Essential(l.f, v), accuracy)
		for i, operand := range l.f.Operands(v) {
			value.Args[i] = l.operand(operand, in.Block)
		}
	}
	value.HidesPoison = l.hidesPoison(v, value.Flags())
	l.values[v].ref, l.values[v].lifted = l.program.Add(value)+1, true
}

// hidesPoison works out [code.Value.HidesPoison]. Nothing is known of what comes round a loop anyway.
func (l *Lifter) hidesPoison(v ir.ValueID, essential ir.Flags) bool {
	in := &l.f.Instrs[v]
	if in.Annotated || in.Flags&^essential&ir.Poisoning != 0 {
		return true
	}
	return in.Op != ir.Freeze && slices.ContainsFunc(l.f.Operands(v), func(operand ir.Operand) bool {
		if operand.Value == ir.NoValue || !l.values[operand.Value].lifted {
			return false
		}
		return l.program.Values[l.values[operand.Value].ref-1].HidesPoison
	})
}

func (l *Lifter) addEdgesOrUses(v ir.ValueID) {
	switch {
	case !l.values[v].lifted:
		l.addUses(v)
	case l.f.Instrs[v].Op == ir.Phi:
		l.addEdges(v)
	}
}

func (l *Lifter) addEdges(phi ir.ValueID) {
	p := &l.program
	first := int32(len(p.Edges))
	var expressions map[ir.BlockID]code.Ref
	for _, operand := range l.f.Operands(phi) {
		input, repeated := expressions[operand.From]
		if !repeated {
			input = l.operand(operand, operand.From)
		}
		// Edges from one block must carry one value, and each mention of an expression is a leaf of its own.
		if v := &p.Values[input]; v.Op == code.Input && v.Source == ir.NoValue {
			if expressions == nil {
				expressions = map[ir.BlockID]code.Ref{}
			}
			expressions[operand.From] = input
		}
		p.Edges = append(p.Edges, code.Edge{Value: input, From: operand.From})
	}
	v := &p.Values[l.values[phi].ref-1]
	v.FirstEdge, v.EndEdge = first, int32(len(p.Edges))
}

// addUses records what an instruction that stays outside takes from the program.
func (l *Lifter) addUses(user ir.ValueID) {
	for i, operand := range l.f.Operands(user) {
		block := l.blockOfUse(user, operand)
		switch {
		case operand.Value != ir.NoValue && l.values[operand.Value].lifted:
			use := code.Use{Value: l.values[operand.Value].ref - 1, Block: block, User: user, Operand: int32(i)}
			use.Consumer, use.Accessed = l.consumer(user, i)
			l.program.Uses = append(l.program.Uses, use)
		case operand.Value == ir.NoValue && (operand.Type.IsFloat() || operand.Type.IsVector()):
			l.context.Held[code.PlacedConstant{Constant: l.pool.Operand(l.f, operand), Block: block}]++
		}
	}
}

// consumer says how a target prices an operand; see [code.Use].
func (l *Lifter) consumer(user ir.ValueID, operand int) (consumer ir.Op, accessed code.TypeID) {
	switch in := &l.f.Instrs[user]; {
	case in.Op == ir.Load:
		accessed = l.pool.TypeID(in.Type)
	case in.Op == ir.Store && operand == 1:
		accessed = l.pool.TypeID(l.f.Operands(user)[0].Type)
	case operand == 0 && (in.Op == ir.Store || in.Op == ir.Br || in.Op == ir.Ret):
		return in.Op, 0
	}
	if accessed == 0 {
		return ir.Unknown, 0
	}
	return ir.Load, accessed
}

// operand returns the program's value for an operand that is needed in a block.
func (l *Lifter) operand(operand ir.Operand, block ir.BlockID) code.Ref {
	if operand.Value != ir.NoValue {
		known := &l.values[operand.Value]
		if known.ref == 0 {
			known.ref = l.addInput(operand, block) + 1
		}
		return known.ref - 1
	}
	if id := l.pool.Operand(l.f, operand); id != 0 {
		return l.constant(id, operand.Type)
	}
	text := l.f.Module.File.Text[operand.Span.Start:operand.Span.End]
	if len(text) == 0 || text[0] != '@' {
		expression := l.addInput(operand, block) // since it may trap, it stays in its block
		l.program.Values[expression].Expression = true
		return expression
	}
	if l.globals[string(text)] == 0 {
		l.globals[string(text)] = l.addInput(operand, 0) + 1
	}
	return l.globals[string(text)] - 1
}

func (l *Lifter) constant(id code.ConstantID, t ir.Type) code.Ref {
	for len(l.constants) <= int(id) {
		l.constants = append(l.constants, 0)
	}
	if l.constants[id] == 0 {
		label := code.Label{Op: code.Constant, Data: uint32(id)}
		l.constants[id] = l.program.Add(code.Value{Label: label, Type: l.pool.TypeID(t), Source: ir.NoValue}) + 1
	}
	return l.constants[id] - 1
}

func (l *Lifter) addInput(operand ir.Operand, block ir.BlockID) code.Ref {
	v := operand.Value
	input := code.Value{Label: code.Label{Op: code.Input}, Type: l.pool.TypeID(operand.Type), Block: block, Source: v}
	input.FromMemory = v != ir.NoValue && l.f.Instrs[v].Op == ir.Load
	input.FromCaller = v != ir.NoValue && l.f.Instrs[v].Op == ir.Argument
	switch {
	case v == ir.NoValue:
		input.Global = operand.Span
	case l.f.Instrs[v].Op == ir.Load && l.f.Instrs[v].Block == block && l.values[v].uses == 1:
		input.Op = ir.Load
	default:
		input.Block = l.f.Instrs[v].Block
		end := l.terminator(input.Block)
		input.Late = v == end || !l.f.CanInsertBefore(end)
	}
	if l.rules.UsesFacts() {
		l.context.Facts = append(l.context.Facts, facts.OfOperand(l.f, operand))
		input.Fact = int32(len(l.context.Facts))
	}
	return l.program.Add(input)
}

// Constants returns how many distinct constants the functions so far, and the rules, have brought up.
func (l *Lifter) Constants() int { return l.pool.NumConstants() }
