package facts

import "github.com/eqsat-go/eqsat/ir"

// OfConstant returns what holds of a literal.
func OfConstant(c ir.Constant) Fact {
	fact := ofLane(c.Type, c.Lanes[0])
	for _, lane := range c.Lanes[1:] {
		fact = Union(fact, ofLane(c.Type, lane))
	}
	return fact
}

func ofLane(t ir.Type, lane ir.Lane) Fact {
	fact := Unknown(t)
	switch lane.State {
	case ir.Poison:
		fact.NotUndef, fact.allPoison = true, true
	case ir.Defined:
		if fact.HasBounds() {
			fact = exactly(fact.width, lane.Bits.Uint64())
		}
		fact.NotUndef, fact.Defined = true, true
	}
	return fact
}

// OfValue returns what an argument or an instruction says of itself, whatever its operands are. The
// annotations of a pure operator do not count, since a rewrite may drop them.
func OfValue(f *ir.Function, v ir.ValueID) Fact {
	in := &f.Instrs[v]
	fact := Unknown(in.Type)
	switch in.Op {
	case ir.Alloca, ir.Freeze:
		fact.Defined = true
	case ir.Argument, ir.Load, ir.Call, ir.Invoke:
		promise := f.Promise(v)
		if len(promise.Ranges) > 0 {
			fact = ofRanges(fact.width, promise.Ranges)
		}
		fact.Defined = promise.NoUndef
	}
	fact.NotUndef = fact.Defined
	return fact
}

// OfOperand is [OfValue] or [OfConstant] for any operand. The address of a global is defined.
func OfOperand(f *ir.Function, use ir.Operand) Fact {
	if use.Value != ir.NoValue {
		return OfValue(f, use.Value)
	}
	if c, ok := f.Constant(use); ok {
		return OfConstant(c)
	}
	if f.IsAddress(use) {
		return Fact{NotUndef: true, Defined: true}
	}
	return Unknown(use.Type)
}

func ofRanges(width uint8, ranges []ir.Range) Fact {
	all := Fact{allPoison: true}
	for _, r := range ranges {
		one := anyOf(width)
		one.boundWrapped(r.Low, (r.End-r.Low-1)&one.mask())
		one.tighten()
		all = Union(all, one)
	}
	return all
}
