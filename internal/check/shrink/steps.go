package shrink

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// A step is one way to make a function simpler.
type step func(*draft)

// A kindOfStep offers its steps for a function.
type kindOfStep struct {
	steps  func(*draft) []step
	effect Effect
}

// kindsOfStep has first those that can take out the most.
var kindsOfStep = []kindOfStep{
	{cutEffects, Removes},
	{straighten, Removes},
	{cutValues, Removes},
	{storeInstead, Removes},
	{cutEdges, Rewires},
	{forwardOperands, Rewires},
	{dropFlags, Removes},
	{dropAnnotations, Removes},
	{dropAttributes, Removes},
	{returnInstead, Removes},
}

// inRuns offers a change to all of some values, then to each half, and so on down to each one.
func inRuns(values []ir.ValueID, change func(*draft, ir.ValueID)) (steps []step) {
	for length := len(values); length > 0; length /= 2 {
		for run := range slices.Chunk(values, length) {
			steps = append(steps, func(d *draft) {
				for _, v := range run {
					change(d, v)
				}
			})
		}
	}
	return steps
}

func cut(d *draft, v ir.ValueID) { d.cut[v] = true }

func cutEffects(d *draft) []step {
	return inRuns(d.values(func(v ir.ValueID, in *ir.Instr) bool {
		if in.Op == ir.Ret {
			return len(d.f.Operands(v)) > 0
		}
		return in.Op != ir.Argument && !d.hasNoEffect(v) && !d.isTerminator(v) && !d.isPad(v)
	}), cut)
}

func cutValues(d *draft) []step {
	return inRuns(d.values(func(v ir.ValueID, _ *ir.Instr) bool { return d.hasNoEffect(v) }), cut)
}

func straighten(d *draft) []step {
	if len(d.f.Blocks) == 1 {
		return nil
	}
	return []step{func(d *draft) {
		for _, v := range d.flatten() {
			d.storeOperands(v)
		}
	}}
}

func cutEdges(d *draft) (steps []step) {
	for _, b := range d.flow.Order {
		if len(d.successors[b]) < 2 {
			continue
		}
		for _, next := range d.successors[b] {
			steps = append(steps, func(d *draft) { d.redirect(b, next) })
		}
	}
	return steps
}

// storeInstead cuts an instruction that matters only because it uses its operands.
func storeInstead(d *draft) (steps []step) {
	givesValue := func(v ir.ValueID, in *ir.Instr) bool {
		return d.hasNoEffect(v) || in.Op == ir.Call && in.Type.Kind != ir.Void
	}
	for _, v := range d.values(givesValue) {
		steps = append(steps, func(d *draft) {
			d.cut[v] = true
			d.storeOperands(v)
		})
	}
	return steps
}

// forwardOperands lets an operand stand in for its user.
func forwardOperands(d *draft) (steps []step) {
	for _, v := range d.values(func(_ ir.ValueID, in *ir.Instr) bool { return in.Op.Pure() }) {
		for _, operand := range d.f.Operands(v) {
			// Unreachable code may use its own result.
			isUsable := operand.Value != ir.NoValue && d.flow.Reachable(d.f.Instrs[v].Block)
			if isUsable && operand.Type == d.f.Instrs[v].Type {
				steps = append(steps, func(d *draft) { d.forwarded[v] = operand })
			}
		}
	}
	return steps
}

func dropFlags(d *draft) []step {
	flagged := d.values(func(_ ir.ValueID, in *ir.Instr) bool { return in.Flags != 0 })
	steps := inRuns(flagged, func(d *draft, v ir.ValueID) { d.lostFlags[v] = d.f.Instrs[v].Flags })
	for _, v := range flagged {
		for flag := ir.Flags(1); flag != 0; flag <<= 1 {
			if d.f.Instrs[v].Flags.Has(flag) {
				steps = append(steps, func(d *draft) { d.lostFlags[v] = flag })
			}
		}
	}
	return steps
}

func dropAnnotations(d *draft) []step {
	annotated := d.values(func(v ir.ValueID, in *ir.Instr) bool {
		if in.Op == ir.Argument {
			return len(strings.Fields(d.f.Text(in.Span))) > len(strings.Fields(d.f.TypeText(in.Type)))+1
		}
		return in.Annotated || len(d.f.Metadata(v)) > 0
	})
	return inRuns(annotated, func(d *draft, v ir.ValueID) { d.bare[v] = true })
}

// functionAttribute matches one attribute, or else the rest of a header, which the body may need.
var functionAttribute = lazily(`(personality|!dbg) .*|"[^"]*"(?:="[^"]*")? ?|align \d+ ?|[#\w]+(?:\([^)]*\))? ?`)

func dropAttributes(d *draft) (steps []step) {
	for _, at := range functionAttribute().FindAllStringSubmatchIndex(d.attributes, -1) {
		if at[2] < 0 {
			steps = append(steps, func(d *draft) { d.attributes = d.attributes[:at[0]] + d.attributes[at[1]:] })
		}
	}
	return steps
}

// returnInstead turns a store through a parameter, just before a ret void, into the result.
func returnInstead(d *draft) []step {
	returns := d.values(func(_ ir.ValueID, in *ir.Instr) bool { return in.Op == ir.Ret })
	if d.f.Result.Kind != ir.Void || len(returns) != 1 {
		return nil
	}
	last := returns[0] - 1
	if last < 0 || d.f.Instrs[last].Op != ir.Store {
		return nil
	}
	value, address := d.f.Operands(last)[0], d.f.Operands(last)[1].Value
	if address == ir.NoValue || d.f.Instrs[address].Op != ir.Argument {
		return nil
	}
	return []step{func(d *draft) {
		d.cut[last], d.cut[returns[0]] = true, true
		d.result = &value
	}}
}
