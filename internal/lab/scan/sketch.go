package scan

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A sketch is a function with only its arithmetic, its phis and its control flow. What else it
// reads is an input, and what else uses a number is a store. Parts can be left out of it freely.
type sketch struct {
	f          *ir.Function
	flow       *ir.Flow
	computed   []ir.ValueID // sorted; every other value is an input
	stores     []store
	successors [][]ir.BlockID // by block
}

type store struct {
	block   ir.BlockID
	operand ir.Operand
}

func newSketch(f *ir.Function) sketch {
	s := sketch{f: f, flow: new(ir.Flow)}
	f.Flow(s.flow)
	for _, block := range f.Blocks {
		s.successors = append(s.successors, block.Successors)
	}
	for v := range ir.ValueID(len(f.Instrs)) {
		in := &f.Instrs[v]
		if (in.Op.Pure() || in.Op == ir.Phi) && in.Type.IsNumber() && !slices.ContainsFunc(f.Operands(v), s.isForeign) {
			s.computed = append(s.computed, v)
			continue
		}
		for _, operand := range f.Operands(v) {
			if in.Op != ir.Br && in.Op != ir.Phi && !s.isForeign(operand) {
				s.stores = append(s.stores, store{in.Block, operand})
			}
		}
	}
	return s
}

// isForeign reports whether an operand is neither a number that the function holds nor a plain constant.
func (s sketch) isForeign(operand ir.Operand) bool {
	_, isConstant := s.f.Constant(operand)
	return operand.Size != 0 || !operand.Type.IsNumber() || operand.Value == ir.NoValue && !isConstant
}

func (s sketch) computes(v ir.ValueID) bool {
	_, found := slices.BinarySearch(s.computed, v)
	return found
}

// shrunk leaves out all that it can while the text still shows the miss.
func (s sketch) shrunk(shows func(text string) bool) sketch {
	keep := func(trial sketch) bool {
		kept := shows(trial.text())
		if kept {
			s = trial
		}
		return kept
	}
	for previous := ""; previous != s.text(); {
		previous = s.text()
		thin(s.stores, func(rest []store) bool { trial := s; trial.stores = rest; return keep(trial) })
		thin(s.computed, func(rest []ir.ValueID) bool { trial := s; trial.computed = rest; return keep(trial) })
		for _, b := range s.flow.Order {
			thin(s.successors[b], func(rest []ir.BlockID) bool {
				trial := s
				trial.successors = slices.Clone(s.successors)
				trial.successors[b] = rest
				return keep(trial)
			})
		}
		for _, v := range slices.Backward(s.computed) {
			keep(s.exposing(v))
		}
	}
	return s
}

// exposing takes an instruction out, and stores its operands in its stead.
func (s sketch) exposing(v ir.ValueID) sketch {
	s.computed = slices.DeleteFunc(slices.Clone(s.computed), func(other ir.ValueID) bool { return other == v })
	s.stores = slices.Clone(s.stores)
	for _, operand := range s.f.Operands(v) {
		if in := &s.f.Instrs[v]; in.Op != ir.Phi && s.computes(operand.Value) {
			s.stores = append(s.stores, store{in.Block, operand})
		}
	}
	return s
}

// thin offers a list without one run of items after another, from all of them down to single ones,
// and goes on from each list that is taken.
func thin[Item any](items []Item, take func(rest []Item) bool) {
	for run := len(items); run > 0; run /= 2 {
		for at := 0; at+run <= len(items); {
			if rest := slices.Concat(items[:at], items[at+run:]); take(rest) {
				items = rest
			} else {
				at += run
			}
		}
	}
}
