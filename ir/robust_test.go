package ir

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
)

// exercise puts any bytes through everything. They must be refused with a place, or else be edited
// into a module that is read again.
func exercise(t *testing.T, text []byte) {
	file := diag.File{Name: "t.ll", Text: text}
	guessed := false // where an instruction begins, by the layout, which an edit changes
	same, err := rewritten(file, func(e *Edit) {
		lookCloser(e.f)
		guessed = guessed || slices.ContainsFunc(e.f.Instrs, func(in Instr) bool {
			return in.Op == Unknown && e.f.Module.scan(in.Span).tok == tWord
		})
	})
	if err != nil {
		var fault *diag.Error
		require.ErrorAs(t, err, &fault)
		return
	}
	require.True(t, bytes.Equal(text, same))
	edited, err := respelled(file)
	require.NoError(t, err)
	_, err = rewritten(diag.File{Name: "edited.ll", Text: edited}, func(*Edit) {})
	if !guessed {
		require.NoError(t, err)
	}
}

// lookCloser asks all that is worked out on demand, none of which may panic.
func lookCloser(f *Function) {
	if f.Definition == &f.Module.Definitions[0] {
		_, _ = f.Module.Extract(0)
		f.Module.Source(0)
	}
	_, _ = f.Module.Prototype(f.Span)
	for v := range ValueID(len(f.Instrs)) {
		describe(f, v)
		f.BranchWeights(v)
		f.Metadata(v)
		switch in := f.Instrs[v]; in.Op {
		case Load, Store, Alloca, GetElementPtr, OtherGEP:
			f.Access(v)
		case Call:
			_, _ = f.Module.Prototype(in.Span)
		}
	}
}

func FuzzParse(f *testing.F) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "edits.txtar"))
	require.NoError(f, err)
	for _, file := range archive.Files {
		f.Add(file.Data)
	}
	f.Add([]byte(everydayModule))
	f.Add([]byte(controlFlowModule))
	for _, instruction := range []string{"getelementptr nusw [2 x <{ %s, ptr }>], ptr %p, i64 0, i64 %i", "extractvalue { i32, i1 } %pair, 0"} {
		f.Add([]byte(addressModule(`target datalayout = "`+x86Layout+`"`, instruction)))
	}
	for _, tc := range instructionCases {
		f.Add([]byte(withInstruction(tc.text)))
	}
	f.Fuzz(exercise)
}

func damage(text []byte, random *rand.Rand) []byte {
	text = slices.Clone(text)
	at := random.IntN(len(text))
	switch end := min(len(text), at+1+random.IntN(40)); random.IntN(4) {
	case 0:
		return text[:at]
	case 1:
		return slices.Delete(text, at, end)
	case 2:
		return slices.Insert(text, random.IntN(len(text)), slices.Clone(text[at:end])...)
	default:
		text[at] = byte(random.UintN(256))
		return text
	}
}

func TestDamagedModules(t *testing.T) {
	forRealModules(t, 9, func(t *testing.T, file diag.File) {
		random, rounds := rand.New(rand.NewPCG(7, uint64(len(file.Text)))), 3
		if thorough() {
			rounds = 20
		}
		for range rounds {
			exercise(t, damage(file.Text, random))
		}
	})
}

func TestEveryPrefixIsRefusedOrWhole(t *testing.T) {
	start := strings.Index(everydayModule, "define") + 1
	for end := start; end < len(everydayModule)-1; end++ {
		assert.ErrorContains(t, parseAll(source(everydayModule[:end]), new(Function)), "truncated", "%q", everydayModule[start:end])
	}
}

// extremes are modules of size n in shapes that would punish recursion or a quadratic step.
var extremes = map[string]func(n int) string{
	"chain": func(n int) string {
		return "define i8 @f(i8 %0) {\n1:\n%2 = add i8 %0, 1\n" + repeat(n, "%%%[2]d = xor i8 %%%[1]d, -1\n") + "ret i8 %2\n}"
	},
	"one line": func(n int) string {
		return "define i8 @f(i8 %x2) {" + repeat(n, " %%x%[2]d = xor i8 %%x%[1]d, -1") + " ret i8 %x2 }"
	},
	"early exits": func(n int) string {
		return "define void @f(i1 %c) {\n" + repeat(n, "b%[1]d: br i1 %%c, label %%b%[2]d, label %%out\n") +
			fmt.Sprintf("b%d: br label %%out\nout: ret void\n}", n+2)
	},
	"nested loops": func(n int) string {
		return "define void @f(i1 %c) {\nbr label %in2\n" + repeat(n, "in%[1]d: br label %%in%[2]d\nout%[2]d: br i1 %%c, label %%in%[1]d, label %%out%[1]d\n") +
			fmt.Sprintf("in%d: br label %%out%[1]d\nout2: ret void\n}", n+2)
	},
	"switch": func(n int) string {
		return "define i32 @f(i32 %x) {\nswitch i32 %x, label %out [\n" + repeat(n, "i32 %[1]d, label %%b%[1]d\n") + "]\n" +
			repeat(n, "b%[1]d: br label %%out\n") + "out: %p = phi i32 [ 0, %0 ]" + repeat(n, ", [ %[1]d, %%b%[1]d ]") + " ret i32 %p\n}"
	},
	"many functions": func(n int) string { return repeat(n, "define i8 @f%[1]d(i8 %%x) { %%y = sub i8 0, %%x ret i8 %%y }\n") },
	"deep constant": func(n int) string {
		deep := strings.Repeat("add (i8 1, i8 ", 10*n) + "1" + strings.Repeat(")", 10*n)
		return "@g = global i8 " + deep + "\ndefine i8 @f() { %x = xor i8 " + deep + ", -1 ret i8 %x }"
	},
	"deep type": func(n int) string {
		return "define void @f() { %p = alloca " + strings.Repeat("{", 10*n) + strings.Repeat("}", 10*n) + " ret void }"
	},
}

// repeat fills a format n times; its two arguments count up from 2 and 3.
func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+2, i+3)
	}
	return text.String()
}

func TestExtremes(t *testing.T) {
	for name, module := range extremes {
		t.Run(name, func(t *testing.T) {
			edited, err := respelled(source(module(20_000)))
			require.NoError(t, err)
			assert.NoError(t, parseAll(source(string(edited)), new(Function)))
		})
	}
}

func TestRecursionIsBounded(t *testing.T) {
	for name, text := range map[string]string{
		"vectors":  "%x = alloca " + strings.Repeat("<1 x ", 1e6),
		"brackets": "%x = novel " + strings.Repeat("(", 1e6),
	} {
		t.Run(name, func(t *testing.T) {
			assert.Contains(t, firstFault(t, "define void @f() {"+text+"}"), "nested more than 200 deep")
		})
	}
}
