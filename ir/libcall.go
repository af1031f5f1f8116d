package ir

import (
	"bytes"
	"slices"
	"strings"
)

// An opSet is a set of operators.
type opSet [NumOps]bool

// A typedOp is an operator with the lane types of its result and its first operand.
type typedOp struct {
	op              Op
	result, operand Type
}

// MayIntroduce reports whether a new instruction may be brought into f, given the types of its result
// and its first operand. It may not if llc could turn it into a call of a routine that the module
// defines, which might then call itself. Nor may it bring in a call that "no-builtins" or
// "no-builtin-NAME" forbids, unless f has that operator at that type already.
func (f *Function) MayIntroduce(op Op, result, operand Type) bool {
	switch {
	case f.Module.definesCallee[op]:
		return false
	case f.Attributes.noBuiltin[op], f.Attributes.noBuiltins && oftenCalls(op, result, operand):
		return f.has(typedOp{op, result.Element(), operand.Element()})
	default:
		return true
	}
}

func (f *Function) has(wanted typedOp) bool {
	if f.present == nil {
		f.present = map[typedOp]bool{}
		for v := range ValueID(len(f.Instrs)) {
			if in := &f.Instrs[v]; in.Op.Pure() {
				f.present[typedOp{in.Op, in.Type.Element(), f.Operands(v)[0].Type.Element()}] = true
			}
		}
	}
	return f.present[wanted]
}

// oftenCalls reports whether an operator needs libm, or a helper that common machines need too.
// Even freestanding code is linked with the helpers without which its machine cannot multiply or add.
func oftenCalls(op Op, result, operand Type) bool {
	isUnusual := func(t Type) bool { return t.IsNumber() && t.Bits > 64 || t.Kind == Half || t.Kind == BFloat }
	return libmCallers[op] || op.Is(MayTrap) || mayCallHelper(op) && (isUnusual(result) || isUnusual(operand))
}

// mayCallHelper reports whether some target leaves an operator to compiler-rt or libgcc. Counting bits
// may need a multiplication, and reversing them needs shifts.
func mayCallHelper(op Op) bool {
	switch op {
	case Not, Neg, Add, Sub, And, Or, Xor, SMin, SMax, UMin, UMax, ICmp, Trunc, ZExt, FNeg,
		UAddOverflow, SAddOverflow, USubOverflow, SSubOverflow,
		Select, BitCast, Freeze, GetElementPtr, PtrToInt, PairResult, PairOverflow, Phi:
		return false
	default:
		return true
	}
}

// libm lists routines, by their names for double, with the operators that llc may lower to them.
var libm = []struct {
	names   []string
	callers []Op
}{
	{[]string{"fmod"}, []Op{FRem}},
	{[]string{"fma"}, []Op{FMA}},
	{[]string{"fabs"}, []Op{FAbs}},
	{[]string{"copysign"}, []Op{CopySign}},
	{[]string{"fmin", "fminimum", "fminimum_num"}, []Op{MinNum, Minimum, MinimumNum, ReduceFMin, ReduceFMinimum}},
	{[]string{"fmax", "fmaximum", "fmaximum_num"}, []Op{MaxNum, Maximum, MaximumNum, ReduceFMax, ReduceFMaximum}},
	{[]string{"floor"}, []Op{Floor}},
	{[]string{"ceil"}, []Op{Ceil}},
	{[]string{"trunc"}, []Op{FTrunc}},
	{[]string{"round"}, []Op{Round}},
	{[]string{"roundeven", "rint", "nearbyint"}, []Op{RoundEven, Rint, NearbyInt}},
	{[]string{"sqrt"}, []Op{Sqrt}},
	{[]string{"sin"}, []Op{Sin}},
	{[]string{"cos"}, []Op{Cos}},
	{[]string{"sincos"}, []Op{Sin, Cos}}, // llc merges the two
	{[]string{"tan"}, []Op{Tan}},
	{[]string{"asin"}, []Op{Asin}},
	{[]string{"atan"}, []Op{Atan}},
	{[]string{"sinh"}, []Op{Sinh}},
	{[]string{"cosh"}, []Op{Cosh}},
	{[]string{"tanh"}, []Op{Tanh}},
	{[]string{"ldexp", "scalbn"}, []Op{Ldexp}},
}

var libmCallers = func() (set opSet) {
	for _, routine := range libm {
		set.add(routine.callers)
	}
	return set
}()

func (set *opSet) add(ops []Op) {
	for _, op := range ops {
		set[op] = true
	}
}

// addCallersOf adds the operators that llc may lower to a call of a symbol. It does not tell types
// apart, since a target may widen a half to call ceilf, or a float to call ceil.
func (set *opSet) addCallersOf(symbol []byte) {
	symbol = bytes.TrimLeft(symbol, "\x01#")      // one turns off mangling, and the other marks Arm64EC code
	symbol, _, _ = bytes.Cut(symbol, []byte("@")) // a version follows
	if isHelper(symbol) {
		for op := range NumOps {
			set[op] = set[op] || mayCallHelper(op)
		}
	}
	if hasPrefix(symbol, "_ZGV") { // a vector variant, as in _ZGVdN4v_sin
		symbol = symbol[bytes.LastIndexByte(symbol, '_'):]
	}
	name := bytes.TrimSuffix(bytes.TrimLeft(symbol, "_"), []byte("_stret"))
	if len(name) > len("fminimum_numieee128") {
		return
	}
	for _, routine := range libm {
		if slices.ContainsFunc(routine.names, func(stem string) bool { return isVariant(name, stem) }) {
			set.add(routine.callers)
		}
	}
}

// isVariant reports whether a name is that of a libm routine, for any type.
func isVariant(name []byte, stem string) bool {
	suffixes := []string{"", "f", "l", "f16", "f128", "ieee128"}
	return hasPrefix(name, stem) && slices.Contains(suffixes, string(name[len(stem):]))
}

// isHelper reports whether a symbol is named like the arithmetic of compiler-rt, libgcc or a vendor's
// run-time library. GCC's names end in a machine mode and perhaps a digit: __udivdi3, __fixsfsi.
func isHelper(symbol []byte) bool {
	if byteAt(symbol, 0) != '_' || hasPrefix(symbol, "_Z") || hasPrefix(symbol, "_R") {
		return false
	}
	name := strings.TrimLeft(string(symbol), "_")
	prefixes := []string{
		"aeabi_", "gnu_", "gcc_q", "mspabi_", "hexagon_", "Q_", "Qp_", "rt_",
		"alldiv", "alldvrm", "allmul", "allrem", "allsh", "aull",
	}
	if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return true
	}
	name = strings.TrimRight(name, digits)
	modes := []string{"qi", "hi", "si", "di", "ti", "hf", "bf", "sf", "df", "xf", "tf", "kf"}
	return hasPrefix(symbol, "__") && slices.Contains(modes, name[max(len(name)-2, 0):])
}

// addCallersOfAssembly takes each word of some assembly for a symbol that it may define.
func (set *opSet) addCallersOfAssembly(text []byte) {
	for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r > '~' || !nameBytes[r] }) {
		set.addCallersOf(word)
	}
}
