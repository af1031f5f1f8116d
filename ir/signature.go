package ir

// A Signature says which types a pure operator takes and gives.
type Signature uint8

// The signatures. Unless it moves lanes, each applies to scalars and, lane by lane, to vectors.
const (
	NoSignature Signature = iota
	IntUnary
	IntBinary
	IntTernary
	BytesUnary // an even number of bytes
	IntCompare // of integers or pointers
	ThreeWay
	IntNarrow
	IntWiden
	FloatUnary
	FloatBinary
	FloatTernary
	FloatCompare
	FloatNarrow
	FloatWiden
	FloatToInt
	IntToFloat
	Scale
	Choice
	AnyUnary
	Checked     // two scalar integers give a Pair
	FirstField  // of a Pair
	SecondField // of a Pair
	Offset      // a scalar pointer, an index and a size
	AddressOf   // a scalar pointer gives an integer
	SameLanes
	OtherLanes
	Permute
	ReadLane
	WriteLane
	IntReduce
	FloatReduce
)

// Roles has a letter for the result and then one for each operand. Equal letters are equal types.
func (s Signature) Roles() string {
	switch s {
	case IntUnary, BytesUnary, FloatUnary, AnyUnary:
		return "TT"
	case IntBinary, FloatBinary:
		return "TTT"
	case IntTernary, FloatTernary:
		return "TTTT"
	case IntCompare, FloatCompare, ThreeWay, Checked:
		return "RTT"
	case IntNarrow, IntWiden, FloatNarrow, FloatWiden, FloatToInt, IntToFloat, SameLanes, OtherLanes,
		IntReduce, FloatReduce, FirstField, SecondField, AddressOf:
		return "RT"
	case Offset:
		return "TTII"
	case Scale:
		return "TTI"
	case Choice:
		return "TCTT"
	case Permute:
		return "RTTM"
	case ReadLane:
		return "RTI"
	case WriteLane:
		return "TTEI"
	default:
		return "R"
	}
}

// Lanewise reports whether each lane of the result depends only on that lane of the operands.
func (s Signature) Lanewise() bool { return s != NoSignature && s < OtherLanes }

// Accepts reports whether LLVM allows these types.
func (s Signature) Accepts(result Type, operands ...Type) bool {
	roles := s.Roles()
	if len(operands) == 0 || len(operands) != len(roles)-1 {
		return false
	}
	for i, t := range operands {
		if roles[i+1] == roles[0] && t != result || i > 0 && roles[i+1] == roles[i] && t != operands[i-1] {
			return false
		}
	}
	first, last := operands[0], operands[len(operands)-1]
	switch {
	case s == Choice:
		return first == Bool || first == result.WithElement(Bool)
	case s == AnyUnary:
		return first.Kind != Void
	case s >= Checked && s <= AddressOf:
		return !first.IsVector() && !last.IsVector() && !result.IsVector() && s.acceptsScalar(result, first, last)
	case s.Lanewise():
		return first.WithElement(Bool) == result.WithElement(Bool) && s.acceptsLane(result, first, last)
	default:
		return s.acceptsVector(result, operands)
	}
}

func (s Signature) acceptsScalar(result, first, last Type) bool {
	switch s {
	case Checked:
		return first.IsInt() && result == PairOf(first)
	case FirstField:
		return result.IsInt() && first == PairOf(result)
	case SecondField:
		return first.Kind == Pair && result == Bool
	case Offset:
		return first.Kind == Pointer && last.IsInt()
	default:
		return first.Kind == Pointer && result.IsInt()
	}
}

func (s Signature) acceptsLane(result, first, last Type) bool {
	switch s {
	case IntUnary, IntBinary, IntTernary:
		return first.IsInt()
	case BytesUnary:
		return first.IsInt() && first.Bits%16 == 0
	case IntCompare:
		return (first.IsInt() || first.Kind == Pointer) && result.Element() == Bool
	case ThreeWay:
		return first.IsInt() && result.IsInt() && result.Bits > 1
	case IntNarrow:
		return first.IsInt() && result.IsInt() && result.Bits < first.Bits
	case IntWiden:
		return first.IsInt() && result.IsInt() && result.Bits > first.Bits
	case FloatCompare:
		return first.IsFloat() && result.Element() == Bool
	case FloatNarrow:
		return first.IsFloat() && result.IsFloat() && result.Bits < first.Bits
	case FloatWiden:
		return first.IsFloat() && result.IsFloat() && result.Bits > first.Bits
	case FloatToInt:
		return first.IsFloat() && result.IsInt()
	case IntToFloat:
		return first.IsInt() && result.IsFloat()
	case Scale:
		return first.IsFloat() && last == first.WithElement(IntType(last.Bits))
	case SameLanes:
		return first.IsNumber() && result.IsNumber() && first.Bits == result.Bits
	default:
		return first.IsFloat()
	}
}

func (s Signature) acceptsVector(result Type, operands []Type) bool {
	first, last := operands[0], operands[len(operands)-1]
	isIndex := last.IsInt() && !last.IsVector()
	switch s {
	case OtherLanes:
		return first.IsNumber() && result.IsNumber() && first.Lanes != result.Lanes &&
			first.Scalable == result.Scalable && first.TotalBits() == result.TotalBits()
	case Permute:
		return first.IsVector() && last.IsVector() && first.Scalable == last.Scalable &&
			last.Element() == IntType(32) && result == last.WithElement(first)
	case ReadLane:
		return first.IsVector() && isIndex && result == first.Element()
	case WriteLane:
		return first.IsVector() && isIndex && operands[1] == first.Element()
	case IntReduce:
		return first.IsVector() && first.IsInt() && result == first.Element()
	default:
		return first.IsVector() && first.IsFloat() && result == first.Element()
	}
}
