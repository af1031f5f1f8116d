package ir

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryRowIsComplete(t *testing.T) {
	names := map[string]bool{}
	for op := range NumOps {
		info := op.Info()
		require.NotEmpty(t, info.Name, "operator %d", op)
		assert.False(t, names[info.Name], "two operators are named %v", op)
		names[info.Name] = true
		assert.NotZero(t, info.Form, "%v", op)
		assert.Equal(t, op.Pure(), info.Signature != NoSignature, "%v: just the pure operators have signatures", op)
		assert.Equal(t, op > Unknown && op < Argument, op.Pure(), "%v: the pure operators come first", op)
		assert.Equal(t, op == Unknown || op == Argument || info.Form == ConstantOnly, info.Spelling == "", "%v", op)
		if op.Is(Commutative) {
			roles := info.Signature.Roles()
			assert.Equal(t, roles[1], roles[2], "%v commutes operands of different types", op)
		}
		if info.Form == Effect && info.Spelling != "" {
			assert.Equal(t, op, words.find([]byte(info.Spelling)).op)
		}
	}
}

// typings yields a result type and operand types for each use of an operator that its signature
// accepts, drawn from a few types of every shape.
func typings(op Op) iter.Seq[[]Type] {
	var pool []Type
	for _, lane := range []Type{Bool, IntType(16), IntType(32), FloatType(BFloat), FloatType(Double)} {
		scalable := lane.Vector(2)
		scalable.Scalable = true
		pool = append(pool, lane, lane.Vector(2), scalable)
	}
	pool = append(pool, PairOf(IntType(32)))
	if op == GetElementPtr || op == PtrToInt {
		pool = []Type{pointerType, IntType(64)}
	}
	return typingsFrom(op, pool)
}

func typingsFrom(op Op, pool []Type) iter.Seq[[]Type] {
	signature := op.Info().Signature
	roles := signature.Roles()
	return func(yield func([]Type) bool) {
		var extend func([]Type) bool
		extend = func(types []Type) bool {
			if len(types) == len(roles) {
				return !signature.Accepts(types[0], types[1:]...) || yield(slices.Clone(types))
			}
			choices := pool
			if same := strings.IndexByte(roles, roles[len(types)]); same < len(types) {
				choices = []Type{types[same]}
			}
			return !slices.ContainsFunc(choices, func(t Type) bool { return !extend(append(types, t)) })
		}
		extend(nil)
	}
}

// LLVM judges the table's spellings, flags and signatures, and the reader must invert the printer.
func TestEveryOperatorIsPrintedAndReadBack(t *testing.T) {
	var module strings.Builder
	var want []Instr
	declarations := map[string]bool{}
	for op := range NumOps {
		if !op.Pure() || op.Info().Form == ConstantOnly {
			continue
		}
		before := len(want)
		for types := range typings(op) {
			in := Instr{Op: op, Type: types[0], Flags: allowedFlags(op, ^Flags(0), types[0])}
			if predicates := Predicates(op); predicates != nil {
				in.Predicate = predicates[len(want)%len(predicates)]
			}
			var parameters, texts []string
			for i, t := range types[1:] {
				parameters, texts = append(parameters, fmt.Sprintf("%v %%x%d", t, i)), append(texts, fmt.Sprintf("%%x%d", i))
			}
			if op == Shuffle {
				texts[2] = "zeroinitializer"
			}
			if op == GetElementPtr {
				texts[2] = "12"
			}
			fmt.Fprintf(&module, "define void @f%d(%s) {\n  %%r = %s\n  ret void\n}\n",
				len(want), strings.Join(parameters, ", "), Format(op, in.Predicate, ^Flags(0), in.Type, types[1:], texts))
			declarations[Declaration(op, in.Type, types[1:])] = true
			want = append(want, in)
		}
		assert.Greater(t, len(want), before, "%v accepts no types", op)
	}
	text := module.String() + strings.Join(slices.Sorted(maps.Keys(declarations)), "\n")
	m, err := Parse(source(text))
	require.NoError(t, err)
	var f Function
	for i, in := range want {
		require.NoError(t, m.ParseFunction(i, &f))
		v := named(&f, "%r")
		got := f.Instrs[v]
		assert.Equal(t, in, Instr{Op: got.Op, Type: got.Type, Flags: got.Flags, Predicate: got.Predicate}, f.Text(got.Span))
		assert.Len(t, f.Operands(v), in.Op.Arity())
	}

	// LLVM 22 renames a wrongly mangled intrinsic where older ones refuse it.
	printed, err := runOpt(t, []byte(text), "-S")
	require.NoError(t, err, "%.600s", printed)
	for declaration := range declarations {
		_, prototype, _ := strings.Cut(declaration, "@") // LLVM adds attributes before the name
		assert.True(t, strings.Contains(printed, prototype), declaration)
	}
}
