package ir

import "slices"

// An Op is what an instruction does. The operator table describes each.
type Op uint8

// The pure operators, whose result depends on their operands alone, then the rest.
const (
	Unknown Op = iota // any instruction without a row of its own

	Not // xor x, -1, with every lane of the constant defined
	Neg // sub 0, x, likewise
	Add
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr
	AShr
	And
	Or
	Xor
	SMin
	SMax
	UMin
	UMax
	Abs
	UAddSat
	USubSat
	SAddSat
	SSubSat
	FShl
	FShr
	BSwap
	BitReverse
	CtPop
	CtTZ
	CtLZ
	Inverse // of an odd number modulo 2^width; poison for an even one
	UCmp
	SCmp
	ICmp
	Trunc
	ZExt
	SExt
	UAddOverflow // these six take scalars and give a [Pair]
	SAddOverflow
	USubOverflow
	SSubOverflow
	UMulOverflow
	SMulOverflow
	PairResult   // extractvalue 0 of a Pair
	PairOverflow // extractvalue 1 of a Pair

	// GetElementPtr takes a pointer, an index and the size of an element in bytes, which is a constant
	// of the index's type. For it and for PtrToInt, the integers are exactly as wide as the pointer.
	GetElementPtr
	PtrToInt

	FNeg
	FAdd
	FSub
	FMul
	FDiv
	FRem
	FMA
	FMulAdd
	FAbs
	CopySign
	MinNum
	MaxNum
	Minimum
	Maximum
	MinimumNum
	MaximumNum
	Floor
	Ceil
	FTrunc
	Round
	RoundEven
	Rint
	NearbyInt
	Canonicalize
	Sqrt
	Sin
	Cos
	Tan
	Asin
	Atan
	Sinh
	Cosh
	Tanh
	Ldexp
	FCmp
	FPExt
	FPTrunc
	FPToSI
	FPToUI
	SIToFP
	UIToFP

	Select
	Freeze
	BitCast // a bitcast between numbers that keeps the count of lanes
	Recast  // one that changes it
	Shuffle
	Extract
	Insert
	ReduceAdd
	ReduceAnd
	ReduceOr
	ReduceSMin
	ReduceSMax
	ReduceUMin
	ReduceUMax
	ReduceFMin
	ReduceFMax
	ReduceFMinimum
	ReduceFMaximum

	Argument // not an instruction: a parameter of the function
	Phi
	Load
	Store
	Alloca
	OtherGEP // a getelementptr that is not of the pure form
	Call
	Invoke
	Br
	Switch
	Ret
	Unreachable

	NumOps
)

// A Form is how an operator is written in LLVM's text.
type Form uint8

// The forms.
const (
	Keyword      Form = iota + 1 // an instruction of its own: add, select
	Idiom                        // another operator with a fixed constant: not, neg
	Intrinsic                    // a call of llvm.SPELLING, with the overloaded types appended
	ConstantOnly                 // never written: rules use it to compute constants
	Effect                       // not pure: it keeps its place, and its result is opaque
)

// Traits are facts about an operator that rewriting must respect or may use.
type Traits uint8

// The traits.
const (
	Commutative      Traits = 1 << iota // in its first two operands
	Arithmetic                          // a NaN result has any sign and payload, and denormals may be flushed
	Library                             // a libm function, whose value LLVM does not define exactly
	MayTrap                             // some operands are immediate undefined behaviour
	Nondeterministic                    // two computations on the same operands may give unrelated results
)

// An OpInfo is one row of the operator table.
type OpInfo struct {
	Name      string // in rules and targets
	Spelling  string // the keyword, or the intrinsic's name without "llvm."
	Form      Form
	Signature Signature
	Flags     Flags // those it may carry; for select and phi, only on floats
	Traits    Traits
	Since     int // the first LLVM that has it, or 0 if LLVM 14 does
}

// Info returns op's row of the operator table.
func (op Op) Info() *OpInfo { return &operators[op] }

func (op Op) String() string { return operators[op].Name }

// Is reports whether op has any of the traits.
func (op Op) Is(traits Traits) bool { return operators[op].Traits&traits != 0 }

// Pure reports whether op's result depends on its operands alone.
func (op Op) Pure() bool { return operators[op].Form != Effect }

// IsSign reports whether op is one of the three that undo themselves: not, neg and fneg.
func (op Op) IsSign() bool { return op == Not || op == Neg || op == FNeg }

// Undoer returns the operator that gives back op's one operand exactly, or Unknown if none does.
func (op Op) Undoer() Op {
	switch op {
	case Not, Neg, FNeg, BSwap, BitReverse:
		return op
	case ZExt, SExt:
		return Trunc
	default:
		return Unknown
	}
}

// FirstVersion returns the first LLVM that reads op with these flags, or 0 if LLVM 14 does.
func (op Op) FirstVersion(flags Flags) int {
	if flags&^oldFlags(op, flags) == 0 {
		return op.Info().Since
	}
	return max(op.Info().Since, flagsSince(op))
}

// HasImmediate reports whether op's last operand must be a constant: a shuffle's mask, or the size
// of a getelementptr's element.
func (op Op) HasImmediate() bool { return op == Shuffle || op == GetElementPtr }

// AcceptsImmediate reports whether a constant can be the last operand of an operator that has an
// immediate, given the type of its first.
func (op Op) AcceptsImmediate(first Type, c Constant) bool {
	if op == GetElementPtr {
		return c.IsSplat() && c.Lanes[0].Bits.IsUint64() && isElementSize(c.Lanes[0].Bits.Uint64(), c.Type)
	}
	if first.Scalable {
		return len(c.Lanes) == 1 && (!c.IsSplat() || c.Lanes[0].Bits.Sign() == 0)
	}
	return !slices.ContainsFunc(c.Lanes, func(l Lane) bool {
		return l.State == Defined && l.Bits.Uint64() >= 2*uint64(first.Lanes)
	})
}

// Arity is the number of operands of a pure operator.
func (op Op) Arity() int { return int(arities[op]) }

var arities = func() (all [NumOps]uint8) {
	for op := range all {
		all[op] = uint8(len(operators[op].Signature.Roles()) - 1)
	}
	return all
}()
