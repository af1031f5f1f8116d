package ir

import "bytes"

// A Routine is a callee whose work is known, though its calls are effects and stay in place.
type Routine uint8

// The routines.
const (
	OtherRoutine Routine = iota
	SqrtRoutine          // the C library's sqrt or sqrtf, which sets errno if its argument is below zero
	SumRoutine           // an intrinsic that adds up all the lanes of its float arguments
)

var (
	sqrtNames   = map[Type]string{FloatType(Float): "@sqrtf", FloatType(Double): "@sqrt"}
	sumPrefixes = []string{"@llvm.vector.reduce.fadd.", "@llvm.aarch64.neon.faddv."}
)

// Routine returns what an instruction calls.
func (f *Function) Routine(v ValueID) Routine {
	in := &f.Instrs[v]
	if in.Op != Call || !in.Type.IsFloat() {
		return OtherRoutine
	}
	operands := f.Operands(v)
	callee := f.Module.bytes(operands[0].Span)
	for _, prefix := range sumPrefixes {
		if hasPrefix(callee, prefix) {
			return SumRoutine
		}
	}
	isSqrt := string(callee) == sqrtNames[in.Type] && len(operands) == 2 && operands[1].Type == in.Type
	if isSqrt && f.isLibraryCall(v, Sqrt) {
		return SqrtRoutine
	}
	return OtherRoutine
}

// isLibraryCall reports whether a call goes to the C library's routine for an operator, and not to a namesake.
func (f *Function) isLibraryCall(v ValueID, op Op) bool {
	m := f.Module
	if m.definesCallee[op] || f.Attributes.noBuiltins || f.Attributes.noBuiltin[op] {
		return false
	}
	declaration, _ := m.Global(f.Text(f.Operands(v)[0].Span))
	for _, span := range []Span{f.Instrs[v].Span, declaration} {
		header, err := m.Prototype(span)
		if err != nil || header.HasBundles || header.Function.Has("nobuiltin") || header.Function.Has("strictfp") {
			return false
		}
	}
	return bytes.HasPrefix(m.bytes(declaration), []byte("declare"))
}

// memorySince is the first LLVM to read the attribute memory. Older ones say readnone, which LLVM 22 still reads.
const memorySince = 16

// DenyMemory marks a call as one that touches no memory. The call must not have an attribute that says otherwise.
func (e *Edit) DenyMemory(call ValueID) { e.changes[call].memoryless = true }

func (r *renderer) denyMemory(call ValueID) {
	in := &r.f.Instrs[call]
	if in.Op != Call {
		r.misuse("only a call can be denied memory")
		return
	}
	operands := r.f.Operands(call)
	s := r.f.Module.scan(Span{operands[0].Span.End, in.Span.End})
	s.skipArguments()
	attribute := " memory(none)"
	if r.version < memorySince {
		attribute = " readnone"
	}
	r.replaceWord(Span{uint32(s.previous), uint32(s.previous)}, attribute)
}
