package scan

import (
	"context"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A reducer cuts a region down to straight-line code that extraction still improves.
type reducer struct {
	engine   *pipeline.Saturation
	task     pipeline.Task
	selector cost.Selector
	tries    int
}

// maxTries bounds the work on one region. A larger result is still a true example.
const maxTries = 600

// start returns the region as straight-line code, or nil if that gains nothing out of its context.
func (r *reducer) start(ctx context.Context, task *pipeline.Task, region *code.Program) *code.Program {
	r.task, r.tries = *task, 0
	r.task.Selector = &r.selector
	if flat := flattened(region); r.gains(ctx, flat) {
		return flat
	}
	return nil
}

// reduce returns nil if the region needs its context.
func (r *reducer) reduce(ctx context.Context, task *pipeline.Task, region *code.Program) *code.Program {
	best := r.start(ctx, task, region)
	if best == nil {
		return nil
	}
	keepIfGaining := func(change func(*code.Program)) bool {
		trial := &code.Program{Context: best.Context, Values: slices.Clone(best.Values), Uses: slices.Clone(best.Uses)}
		change(trial)
		if trial = pruned(trial); len(trial.Uses) == 0 || !r.gains(ctx, trial) {
			return false
		}
		best = trial
		return true
	}
	for size := 0; size != len(best.Values)+len(best.Uses); {
		size = len(best.Values) + len(best.Uses)
		for chunk := max(len(best.Uses)/2, 1); chunk > 0; chunk /= 2 {
			for at := 0; at+chunk <= len(best.Uses); {
				if !keepIfGaining(func(p *code.Program) { p.Uses = slices.Delete(p.Uses, at, at+chunk) }) {
					at += chunk
				}
			}
		}
		for i := len(best.Values) - 1; i >= 0; i = min(i, len(best.Values)) - 1 {
			isCut := best.Values[i].Op == code.Input || keepIfGaining(func(p *code.Program) { asInput(&p.Values[i]) })
			if !isCut && best.Values[i].Op.Pure() {
				keepIfGaining(func(p *code.Program) { exposeOperands(p, code.Ref(i)) })
			}
		}
	}
	for _, flags := range []ir.Flags{ir.Poisoning, ir.Approximate, ir.NSZ, ir.Contract} {
		keepIfGaining(func(p *code.Program) { dropFlags(p, flags) })
	}
	return best
}

func (r *reducer) gains(ctx context.Context, p *code.Program) bool {
	if r.tries++; r.tries > maxTries || slices.ContainsFunc(p.Values, func(v code.Value) bool { return !p.Pool.Type(v.Type).IsNumber() }) {
		return false
	}
	r.task.Program = p
	return pipeline.Saving(ctx, r.engine, &r.task) > 0
}

// flattened puts a program in one block. A phi becomes an input, and its inputs become uses.
func flattened(p *code.Program) *code.Program {
	flat := &code.Program{Context: &code.Context{
		Function: p.Function, Pool: p.Pool, Flow: p.Flow, Weights: []float64{1}, Held: map[code.PlacedConstant]int32{},
	}}
	for _, v := range p.Values {
		v.Block, v.Late, v.Fact, v.FirstEdge, v.EndEdge = 0, false, 0, 0, 0
		if !v.Op.Pure() && v.Op != code.Constant {
			asInput(&v)
		}
		flat.Add(v)
	}
	for _, use := range p.Uses {
		addUse(flat, use.Value)
	}
	for _, edge := range p.Edges {
		addUse(flat, edge.Value)
	}
	return pruned(flat)
}

func asInput(v *code.Value) {
	v.Label, v.Args = code.Label{Op: code.Input}, [code.MaxOperands]code.Ref{}
}

func addUse(p *code.Program, v code.Ref) {
	if use := (code.Use{Value: v}); p.Values[v].Op.Pure() && !slices.Contains(p.Uses, use) {
		p.Uses = append(p.Uses, use)
	}
}

// exposeOperands takes an instruction out, so that its operands are used in its stead.
func exposeOperands(p *code.Program, v code.Ref) {
	for _, arg := range p.Values[v].Operands() {
		addUse(p, arg)
	}
	asInput(&p.Values[v])
}

func dropFlags(p *code.Program, flags ir.Flags) {
	for i := range p.Values {
		if v := &p.Values[i]; v.Op.Pure() {
			v.Label = v.WithFlags(v.Flags() &^ flags)
		}
	}
}

// pruned leaves out the uses of inputs, and whatever no use needs.
func pruned(p *code.Program) *code.Program {
	needed := make([]bool, len(p.Values))
	for _, use := range p.Uses {
		needed[use.Value] = p.Values[use.Value].Op.Pure()
	}
	for i, v := range slices.Backward(p.Values) {
		for _, arg := range v.Operands() {
			needed[arg] = needed[arg] || needed[i]
		}
	}
	result, moved := &code.Program{Context: p.Context}, make([]code.Ref, len(p.Values))
	for i, v := range p.Values {
		for slot, arg := range v.Operands() {
			v.Args[slot] = moved[arg]
		}
		if needed[i] {
			moved[i] = result.Add(v)
		}
	}
	for _, use := range p.Uses {
		if needed[use.Value] {
			addUse(result, moved[use.Value])
		}
	}
	return result
}
