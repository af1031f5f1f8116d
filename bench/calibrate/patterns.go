package main

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/instance"
	"github.com/eqsat-go/eqsat/internal/check/irtext"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// A probe is one pattern of a target on one type, in a function of its own.
type probe struct {
	instruction *targets.Instruction
	on          ir.Type
	frame       string
	model, llc  float64
}

func (p probe) gap() float64 { return math.Abs(p.model - p.llc) }

// checkPatterns compiles every pattern of a machine on every legal type that it has a price for.
// From each count it takes that of a frame: the same function without the pattern's work.
func (s *subject) checkPatterns(ctx context.Context) ([]probe, error) {
	var probes []probe
	var module irtext.Builder
	var selector cost.Selector
	frames := map[string]string{} // the name of each, by its text
	for _, in := range s.instructions() {
		for _, t := range s.model.Legal() {
			program := s.instantiate(in, t)
			if program == nil {
				continue
			}
			frame := frameOf(program)
			if key := frame.Function("frame"); frames[key] == "" {
				frames[key] = fmt.Sprint("frame", len(frames))
				frame.Write(&module, frames[key])
			}
			price := selector.Price(s.model, &program.Program)
			program.Write(&module, fmt.Sprint("probe", len(probes)))
			probes = append(probes, probe{instruction: in, on: t, frame: frames[frame.Function("frame")], model: price})
		}
	}
	counts, err := s.compiler.Count(ctx, []byte(module.String()))
	for i := range probes {
		probes[i].llc = float64(counts[fmt.Sprint("probe", i)] - counts[probes[i].frame])
	}
	return probes, err
}

// frameOf stores an input in place of the program's result.
func frameOf(program *instance.Instance) *instance.Instance {
	frame, use := instance.New(), program.Uses[0]
	frame.Use(ir.Store, frame.Input(program.TypeOf(use.Value)))
	return frame
}

func (s *subject) instructions() []*targets.Instruction {
	return slices.DeleteFunc(slices.Clone(s.model.Target.Instructions), func(in *targets.Instruction) bool {
		return !in.When.Holds(s.features) || in.Pattern.Kind == pattern.Variable || in.Pattern.Op == ir.Br
	})
}

// instantiate returns the least code that shows an instruction, or nil if it has none on a type.
func (s *subject) instantiate(in *targets.Instruction, t ir.Type) *instance.Instance {
	if _, priced := in.PriceOn(t); !priced || movesLanes(in.Pattern) {
		return nil
	}
	program := instance.New()
	program.Leaf = func(term *pattern.Term, of ir.Type) (code.Ref, bool) { return s.leaf(program, term, of, t) }
	v, ok := program.Build(in.Pattern, &in.Scope, in.Subject().Type, t)
	if !ok {
		return nil
	}
	if len(program.Uses) > 0 {
		return program
	}
	if v, ok = s.consume(program, v, in.Form, t); ok {
		program.Use(ir.Store, v)
		return program
	}
	return nil
}

// movesLanes picks out the patterns whose price depends on which lanes they name.
func movesLanes(whole *pattern.Term) bool {
	for t := range whole.All() {
		if t.Kind == pattern.Operation && t.Op.Pure() && !t.Op.Info().Signature.Lanewise() {
			return true
		}
	}
	return false
}

// consume gives a value to an instruction that takes it as programs do: a truth value steers a
// select, a constant is an operand, and a form goes to the first instruction that asks for it.
func (s *subject) consume(program *instance.Instance, v code.Ref, form int, near ir.Type) (code.Ref, bool) {
	t := program.TypeOf(v)
	operation := func(op ir.Op, of ir.Type, args ...code.Ref) code.Ref {
		return program.Operation(code.NewLabel(op, program.Pool.TypeID(of), 0, 0, 0), args...)
	}
	switch {
	case t.Element() == ir.Bool:
		of := maskedType(t, near)
		return operation(ir.Select, of, v, program.Input(of), program.Input(of)), program.Values[v].Op.Pure()
	case form != targets.Register:
		return s.consumeForm(program, v, form)
	case program.Values[v].Op != code.Constant:
		return v, true
	case t.IsFloat():
		return operation(ir.FDiv, t, v, program.Input(t)), true
	default:
		return operation(ir.Shl, t, v, program.Input(t)), !isFixedByShifts(program, v)
	}
}

func isFixedByShifts(program *instance.Instance, constant code.Ref) bool {
	return program.Pool.Constant(code.ConstantID(program.Values[constant].Data)).Lanes[0].Bits.Sign() == 0
}

func (s *subject) consumeForm(program *instance.Instance, v code.Ref, form int) (code.Ref, bool) {
	t := program.TypeOf(v)
	for _, user := range s.instructions() {
		args := user.Pattern.Args
		at := slices.IndexFunc(args, func(arg *pattern.Term) bool {
			return arg.Kind == pattern.Variable && s.model.Target.FormNamed(arg.Form) == form
		})
		if _, priced := user.PriceOn(t); at < 0 || !priced || user.Form != targets.Register || user.Pattern.Op == ir.Select {
			continue
		}
		program.Forget()
		program.Leaf = func(term *pattern.Term, of ir.Type) (code.Ref, bool) {
			if term == args[at] {
				return v, true
			}
			return s.leaf(program, term, of, t)
		}
		if result, ok := program.Build(user.Pattern, &user.Scope, args[at].Type, t); ok {
			return result, true
		}
	}
	return 0, false
}

// maskedType is what a truth value is computed from and selects: for a mask, integers as wide as
// the lanes of the type that is being probed.
func maskedType(mask, near ir.Type) ir.Type {
	if !mask.IsVector() {
		return ir.IntType(32)
	}
	return mask.WithElement(ir.IntType(max(near.Bits, 8)))
}

// leaf takes truth values from comparisons, since each machine passes them to functions its own way.
func (s *subject) leaf(program *instance.Instance, term *pattern.Term, of, near ir.Type) (code.Ref, bool) {
	switch {
	case term.Kind == pattern.ConstantVariable:
		c, ok := s.sample(term.Form, of)
		if !ok {
			return 0, false
		}
		return program.Constant(c), true
	case of.Element() == ir.Bool:
		less, _ := ir.PredicateNamed(ir.ICmp, "slt")
		label := code.NewLabel(ir.ICmp, program.Pool.TypeID(of), less, 0, 0)
		return program.Operation(label, program.Input(maskedType(of, near)), program.Input(maskedType(of, near))), true
	default:
		return 0, false
	}
}

// The constants that stand for a set, those first that LLVM is least likely to treat specially.
var (
	sampleInts   = []int64{7, 3, -8, 1000, 0x70000, 0x12345, 0x12345678_9abcdef1, -1, 0}
	sampleFloats = []float64{3, 100.5, 0.100006103515625, 4, 0}
)

func (s *subject) sample(set string, of ir.Type) (ir.Constant, bool) {
	var samples []ir.Constant
	for _, value := range sampleFloats {
		if c, ok := floatConstant(of, value); ok {
			samples = append(samples, c)
		}
	}
	for _, value := range sampleInts {
		if bits := big.NewInt(value); of.IsInt() && bits.BitLen() < int(of.Bits) {
			samples = append(samples, ir.Splat(of, bits))
		}
	}
	at := slices.IndexFunc(samples, func(c ir.Constant) bool { return set == "" || s.model.Target.Constants[set].Has(c) })
	if at < 0 {
		return ir.Constant{}, false
	}
	return samples[at], true
}

func floatConstant(of ir.Type, value float64) (ir.Constant, bool) {
	if !of.IsFloat() {
		return ir.Constant{}, false
	}
	return ir.FloatConstant(of, value)
}
