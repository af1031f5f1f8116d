package cost

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// Recurrences times the chains of instructions that loops carry from one turn to the next. Such a chain
// bounds a loop's speed however few instructions it has, so a shorter form must not lengthen it.
//
// It keeps its memory between calls, and serves one goroutine. The zero value is ready to use.
type Recurrences struct {
	found    bool
	from, to []uint64 // by instruction: a bit for each loop's phi that it depends on, and that it feeds

	pricer    Pricer
	model     *Model
	program   *code.Program
	latencies []float64 // by value of the program
	arrivals  []float64 // by value; NaN until it is known
}

// Reset turns to another function.
func (r *Recurrences) Reset() { r.found = false }

// Lengthens reports whether a region's new form has a slower carried chain than its old one.
func (r *Recurrences) Lengthens(m *Model, before, after *code.Program) bool {
	f, flow := before.Function, before.Flow
	inLoop := func(v code.Value) bool { return v.IsInstruction() && flow.LoopDepth(v.Block) > 0 }
	if f.Attributes.ForSize() || !slices.ContainsFunc(before.Values, inLoop) {
		return false
	}
	if !r.found {
		r.find(f, flow)
	}
	if !slices.ContainsFunc(before.Values, func(v code.Value) bool { return v.IsInstruction() && r.recurs(v.Source) }) {
		return false
	}
	old := r.longest(m, before)
	return r.longest(m, after) >= old+max(1, old*noticeable)
}

// noticeable is the least share by which a chain counts as longer. Latencies are not known more closely.
const noticeable = 0.03

// find follows each loop's phis forwards and backwards. Those that share a bit only make a few more
// instructions seem to recur.
func (r *Recurrences) find(f *ir.Function, flow *ir.Flow) {
	r.found, r.from, r.to = true, scratch.Zeroed(r.from, len(f.Instrs)), scratch.Zeroed(r.to, len(f.Instrs))
	type dependence struct{ user, operand ir.ValueID }
	var forward []dependence
	for _, b := range flow.Order {
		for v := f.Blocks[b].First; v < f.Blocks[b].End && flow.LoopDepth(b) > 0; v++ {
			for _, operand := range f.Operands(v) {
				switch {
				case operand.Value == ir.NoValue:
				case f.Instrs[v].Op == ir.Phi && flow.Dominates(b, operand.From):
					r.from[v] |= 1 << (v % 64)
					r.to[operand.Value] |= 1 << (v % 64)
				default:
					r.from[v] |= r.from[operand.Value]
					forward = append(forward, dependence{v, operand.Value})
				}
			}
		}
	}
	for _, d := range slices.Backward(forward) {
		r.to[d.operand] |= r.to[d.user]
	}
}

// recurs reports whether an instruction both depends on some phi of a loop and feeds it.
func (r *Recurrences) recurs(v ir.ValueID) bool { return v != ir.NoValue && r.from[v]&r.to[v] != 0 }

// longest returns the most cycles from where a chain enters a region to where one leaves it.
func (r *Recurrences) longest(m *Model, p *code.Program) (cycles float64) {
	r.model, r.program = m, p
	r.latencies, r.arrivals = scratch.Zeroed(r.latencies, len(p.Values)), r.arrivals[:0]
	for range p.Values {
		r.arrivals = append(r.arrivals, math.NaN())
	}
	_, charges := r.pricer.Charges(m, p)
	for _, charge := range charges {
		r.latencies[charge.Value] += charge.Price
	}
	for i := range p.Values { // in this order, the recursion is shallow
		r.arrival(code.Ref(i))
	}
	for _, use := range p.Uses {
		if r.recurs(use.User) {
			cycles = max(cycles, r.arrival(use.Value))
		}
	}
	for i := range p.Values {
		for _, edge := range p.Incoming(&p.Values[i]) {
			if r.recurs(p.Values[i].Source) {
				cycles = max(cycles, r.arrival(edge.Value))
			}
		}
	}
	return cycles
}

// arrival returns when a value is ready, or minus infinity if no chain leads to it.
func (r *Recurrences) arrival(ref code.Ref) float64 {
	if !math.IsNaN(r.arrivals[ref]) {
		return r.arrivals[ref]
	}
	p, ready := r.program, math.Inf(-1)
	v := &p.Values[ref]
	if !v.Op.Pure() && r.recurs(v.Source) {
		ready = 0
	}
	r.arrivals[ref] = ready // a loop with two entries has no edge that is known to close it
	for _, edge := range p.Incoming(v) {
		if !p.Flow.Dominates(v.Block, edge.From) {
			ready = max(ready, r.arrival(edge.Value))
		}
	}
	for _, arg := range v.Operands() {
		ready = max(ready, r.arrival(arg))
	}
	if v.Op.Pure() && r.latencies[ref] > 0 {
		ready += r.latencies[ref] + r.model.delay(v.Op)
	}
	r.arrivals[ref] = ready
	return ready
}

// delay returns the cycles that an operation takes beyond one for each instruction.
func (m *Model) delay(op ir.Op) float64 {
	if op.Is(ir.MayTrap) { // new divisions are by constants, and so become products
		op = ir.Mul
	}
	return max(m.Target.Latencies[op]-1, 0)
}
