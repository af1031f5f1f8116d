package main

import (
	"math/big"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// The constants that stand for a set, those first that LLVM is least likely to treat specially.
var (
	sampleInts   = []int64{7, 3, -8, 1000, 0x70000, 0x12345, 0x12345678_9abcdef1, 64, 40, 0x7000, -1, 0, 1, 0x87654321}
	sampleFloats = []float64{3, 100.5, 0.100006103515625, 4, 0}
	sampleSizes  = []int64{1000, 4, 8, 2, 16, 1} // of the element of a getelementptr
	sampleLanes  = []int64{1, 0}
	sampleMasks  = []int64{0} // a splat of the first lane
)

// sample returns a constant for a constant variable of a line.
func (s *subject) sample(line *targets.Instruction, variable *pattern.Term, of ir.Type) (ir.Constant, bool) {
	for _, c := range samples(line, variable, of) {
		if s.takes(line, variable, c) && !s.hasEarlierSize(line, variable, c) {
			return c, true
		}
	}
	return ir.Constant{}, false
}

func (s *subject) takes(line *targets.Instruction, variable *pattern.Term, c ir.Constant) bool {
	set := s.model.Target.SetOf(line, variable)
	return set == nil || set.Has(c)
}

// hasEarlierSize reports whether a line is there at another size too, which is for a set that has a constant.
func (s *subject) hasEarlierSize(line *targets.Instruction, variable *pattern.Term, c ir.Constant) bool {
	name := line.Scope.Variables[variable.Variable].Name
	return slices.ContainsFunc(s.lines[:slices.Index(s.lines, line)], func(other *targets.Instruction) bool {
		return other.Pattern == line.Pattern && other.Size.Constants[name] != nil && s.takes(other, variable, c)
	})
}

func samples(line *targets.Instruction, variable *pattern.Term, of ir.Type) (all []ir.Constant) {
	for _, value := range sampleFloats {
		if c, ok := floatConstant(of, value); ok {
			all = append(all, c)
		}
	}
	for _, value := range integersFor(line, variable) {
		if bits := big.NewInt(value); of.IsInt() && bits.BitLen() < int(of.Bits) {
			all = append(all, ir.Splat(of, bits))
		}
	}
	return all
}

// integersFor returns the samples that make valid IR where a variable stands.
func integersFor(line *targets.Instruction, variable *pattern.Term) []int64 {
	for t := range line.Pattern.All() {
		if len(t.Args) == 0 || t.Args[len(t.Args)-1] != variable {
			continue
		}
		switch t.Op {
		case ir.GetElementPtr:
			return sampleSizes
		case ir.Extract, ir.Insert:
			return sampleLanes
		case ir.Shuffle:
			return sampleMasks
		default:
		}
	}
	return sampleInts
}

func floatConstant(of ir.Type, value float64) (ir.Constant, bool) {
	if !of.IsFloat() {
		return ir.Constant{}, false
	}
	return ir.FloatConstant(of, value)
}
