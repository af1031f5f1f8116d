package cost

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A Probe is one operation on its own.
type Probe struct {
	label     code.Label
	branches  bool                    // a branch takes its result
	views     [code.MaxOperands]ir.Op // over each operand, or ir.Unknown
	types     [code.MaxOperands]code.TypeID
	constants [code.MaxOperands]code.ConstantID
}

// A probeKey names a probe in any function. It has no padding, which makes it quick to hash.
type probeKey struct {
	model     *Model
	operators [4]ir.Op
	details   uint32
	types     [1 + code.MaxOperands]uint32
	constants [1 + code.MaxOperands]code.ConstantID
}

func (p *Probe) key(model *Model, pool *code.Pool) probeKey {
	key := probeKey{model: model, operators: [...]ir.Op{p.label.Op, p.views[0], p.views[1], p.views[2]}}
	key.details, key.types[0] = uint32(p.label.Flags())|uint32(p.label.Predicate())<<16, pool.Serial(p.label.Type())
	if p.branches {
		key.constants[0] = 1
	}
	for i := range p.label.Op.Arity() {
		key.types[1+i], key.constants[1+i] = pool.Serial(p.types[i]), p.constants[i]
	}
	return key
}

// probeOf describes a node, with its constants if asked.
func (f *Filter) probeOf(g *code.Graph, n egraph.NodeID, withConstants bool) Probe {
	p := Probe{label: g.Label(n)}
	for i, operand := range g.Operands(n) {
		p.types[i] = g.TypeOf(operand)
		if withConstants {
			p.constants[i] = g.ConstantOf(operand)
		}
	}
	return p
}

// ProbeOf describes an operation of a program, with its constants.
func ProbeOf(program *code.Program, v *code.Value) Probe {
	p := Probe{label: v.Label}
	for i, arg := range v.Operands() {
		operand := &program.Values[arg]
		p.types[i] = operand.Type
		if operand.Op == code.Constant {
			p.constants[i] = code.ConstantID(operand.Data)
		}
	}
	return p
}

// WithoutConstants returns a probe whose operands are all in registers.
func (p Probe) WithoutConstants() Probe {
	clear(p.constants[:])
	return p
}

// WithOnlyConstant returns a probe whose other operands are in registers.
func (p Probe) WithOnlyConstant(operand int) Probe {
	only := p.WithoutConstants()
	only.constants[operand] = p.constants[operand]
	return only
}

// InBranch returns a probe whose result a branch takes.
func (p Probe) InBranch() Probe {
	p.branches = true
	return p
}

// Price returns what a probe costs, and remembers it.
func (f *Filter) Price(context *code.Context, p Probe) float64 {
	key := p.key(f.model, context.Pool)
	if price, known := f.prices[key]; known {
		return price
	}
	s, pool := &f.sample, context.Pool
	s.Reset(&code.Context{Pool: pool, Flow: context.Flow, Weights: []float64{1}})
	result := code.Value{Label: p.label, Type: p.label.Type()}
	for i := range p.label.Op.Arity() {
		operand := code.Value{Label: code.Label{Op: code.Input}, Type: p.types[i]}
		if p.constants[i] != 0 {
			operand.Label = code.Label{Op: code.Constant, Data: uint32(p.constants[i])}
		}
		result.Args[i] = s.Add(operand)
		if p.views[i] != ir.Unknown {
			operand.Label, operand.Args[0] = code.Bare(p.views[i], operand.Type), result.Args[i]
			result.Args[i] = s.Add(operand)
		}
	}
	s.Uses = append(s.Uses, code.Use{Value: s.Add(result)})
	if p.branches {
		s.Uses[0].Consumer = ir.Br
	}
	if f.prices == nil {
		f.prices = map[probeKey]float64{}
	}
	f.prices[key] = f.pricer.Price(f.model, s)
	return f.prices[key]
}
