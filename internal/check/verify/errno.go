package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A call of sqrt sets errno if its argument is below zero. So one that says that it touches no memory
// promises that its argument is not. This file checks that promise where only the new function makes it.

// A root is what is known of a call of sqrt that touches no memory.
type root struct {
	// guards are the blocks whose branches depend on a float that its argument depends on, in either function.
	// The promise may rest on those, and so says nothing of a run that defies one.
	guards []ir.BlockID
}

// readRoot takes the promise out of a call's tokens, so that it has the same shape either way.
func (p *program) readRoot(in *instr, tokens []string) []string {
	tokens = p.speller.expandGroups(tokens)
	for _, promise := range [][]string{{"memory", "(", "none", ")"}, {"readnone"}} {
		at := slices.Index(tokens, promise[0])
		if at >= 0 && slices.Equal(tokens[at:min(at+len(promise), len(tokens))], promise) {
			in.root = &root{}
			return slices.Delete(tokens, at, at+len(promise))
		}
	}
	return tokens
}

// findGuards looks in the source too, since folding may have cut a branch off from the argument.
func (p *pair) findGuards() {
	for in := range p.target.reachable {
		if in.root != nil {
			in.root.guards = append(p.source.guardsOf(p.twin[in.id]), p.target.guardsOf(in.id)...)
		}
	}
}

func (p *program) guardsOf(call ir.ValueID) (guards []ir.BlockID) {
	related := p.sourcesOf(p.Operands(call)[1].Value)
	isRelated := func(o ir.Operand) bool {
		return o.Value != ir.NoValue && related[o.Value] && (o.Type.IsFloat() || o.Type == ir.Bool)
	}
	for grown := true; grown; {
		grown = false
		for v := range ir.ValueID(len(p.Instrs)) {
			if !related[v] && slices.ContainsFunc(p.Operands(v), isRelated) {
				related[v], grown = true, true
			}
		}
	}
	for _, b := range p.flow.Order {
		if related[p.Blocks[b].End-1] {
			guards = append(guards, b)
		}
	}
	return guards
}

// sourcesOf marks a float, and those that it is computed from.
func (p *program) sourcesOf(v ir.ValueID) []bool {
	sources := make([]bool, len(p.Instrs))
	for queue := []ir.ValueID{v}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == ir.NoValue || sources[queue[0]] {
			continue
		}
		sources[queue[0]] = true
		for _, o := range p.Operands(queue[0]) {
			if o.Type.IsFloat() {
				queue = append(queue, o.Value)
			}
		}
	}
	return sources
}

// promisesMore reports whether a site of the target is a root that its twin is not.
func (p *pair) promisesMore(in *instr) bool {
	return in.root != nil && p.source.code[p.twin[in.id]].root == nil
}

// A keeping is what one execution of a root shows of its promise.
type keeping uint8

const (
	promiseKept keeping = iota
	promiseBroken
	promiseMoot // it may be that no real run gets there with that argument
)

func (r *run) keepingOf(in *instr, argument lane) keeping {
	isDefied := func(b ir.BlockID) bool { return slices.Contains(r.defied, b) }
	isUndefined := argument.Poison || argument.undefs > 0 && in.operands[1].promise.noundef
	switch {
	case isUndefined || slices.ContainsFunc(in.root.guards, isDefied):
		return promiseMoot
	case !r.isBelowZero(in.Result.Kind, argument):
		return promiseKept
	case argument.taint&guessed != 0:
		return promiseMoot
	default:
		return promiseBroken
	}
}

func (r *run) isBelowZero(kind ir.Kind, l lane) bool {
	return r.m.Negative(l.Bits) && !r.m.IsZero(kind, l.Bits) && !r.m.IsNaN(kind, l.Bits)
}

// keepSign corrects the made-up result of a routine that cannot be below zero for its arguments.
func (r *run) keepSign(in *instr, arguments []lane, result value) value {
	kind := in.Result.Kind
	isBelowZero := func(l lane) bool { return l.undefs == 0 && r.isBelowZero(kind, l) }
	if in.routine == ir.SumRoutine && slices.ContainsFunc(arguments, isBelowZero) {
		return result
	}
	lanes := r.copyOf(result.lanes)
	lanes[0].undef = false
	if isBelowZero(lanes[0]) {
		lanes[0].Bits = r.m.Negate(kind, lanes[0].Bits)
	}
	return value{lanes: lanes}
}
