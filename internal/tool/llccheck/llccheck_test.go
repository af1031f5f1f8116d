package llccheck

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
)

// The bodies need not agree in meaning: only their code is compared.
var bodies = map[string]string{
	"one":      "ret void",
	"two":      "store volatile i32 %x, ptr %p\nret void",
	"three":    "store volatile i32 %x, ptr %p\nstore volatile i32 %x, ptr %p\nret void",
	"wide two": "store volatile i32 123456, ptr %p\nret void", // more bytes than three
	"call":     "tail call void @other()\nret void",
	"division": "%q = fdiv float %f, %f\nstore volatile float %q, ptr %p\nret void",
}

func module(attributes string, forms ...string) []byte {
	text := "declare void @other()\n"
	for i, form := range forms {
		text += fmt.Sprintf("define void @f%d(ptr %%p, i32 %%x, float %%f) %s {\n%s\n}\n", i, attributes, bodies[form])
	}
	return []byte(text)
}

func parse(t *testing.T, text []byte) *ir.Module {
	t.Helper()
	parsed, err := ir.Parse(diag.File{Name: "in.ll", Text: text})
	require.NoError(t, err)
	return parsed
}

func x86(t *testing.T) machine.Compiler {
	return machine.Compiler{LLC: tooltest.Need(t, "llc"), Flags: []string{"-mtriple=x86_64-linux-gnu"}}
}

func TestChoose(t *testing.T) {
	for _, tc := range []struct {
		name, attributes, input string
		forms                   []string
		outcome                 Outcome
		candidate               int
	}{
		{"the shortest", "", "three", []string{"two", "one", "three"}, Kept, 1},
		{"the first of equals", "", "three", []string{"wide two", "two"}, Kept, 0},
		{"the input", "", "one", []string{"three", "two"}, Longer, 1},
		{"by bytes", "optsize", "three", []string{"wide two", "two"}, Kept, 1},
		{"fewer instructions in more bytes", "optsize", "three", []string{"wide two"}, Longer, 0},
		{"no new division", "", "three", []string{"division"}, Slower, 0},
		{"no new callee", "", "three", []string{"call", "two"}, Kept, 1},
		{"size at any price", "minsize", "wide two", []string{"call"}, Kept, 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var candidates []Candidate
			for _, form := range tc.forms {
				candidates = append(candidates, Candidate{module(tc.attributes, "two", form), []bool{false, true}})
			}
			judge := Judge{Generator: x86(t), NoSlower: true}
			verdicts, err := judge.Choose(t.Context(), parse(t, module(tc.attributes, "two", tc.input)), candidates)
			require.NoError(t, err)
			assert.Equal(t, Verdict{}, verdicts[0])
			assert.Equal(t, tc.outcome, verdicts[1].Outcome)
			assert.Equal(t, tc.candidate, verdicts[1].Candidate)
		})
	}
}

// An outliner says that it outlined something.
type outliner struct{ machine.Compiler }

func (o outliner) Assemble(ctx context.Context, text []byte) ([]byte, error) {
	assembly, err := o.Compiler.Assemble(ctx, text)
	return append(assembly, "# -- Begin function OUTLINED_FUNCTION_0\n# -- End function\n"...), err
}

func TestOutlinedFunctionsAreJudgedTogether(t *testing.T) {
	for together, want := range map[string][]Outcome{
		"two,two,one":      {Kept, Kept, Unchanged},
		"one,wide two,one": {Kept, Longer, Unchanged},
		"two,two,wide two": {Longer, Longer, Unchanged}, // a function that did not change lost more
	} {
		t.Run(together, func(t *testing.T) {
			judge := Judge{Generator: outliner{x86(t)}, Mix: func(verdicts []Verdict) []byte {
				forms := strings.Split(together, ",")
				if !verdicts[1].isKept() {
					forms[1] = "three"
				}
				return module("minsize", forms...)
			}}
			candidate := Candidate{module("minsize", "two", "two", "one"), []bool{true, true, false}}
			input := parse(t, module("minsize", "three", "three", "one"))
			verdicts, err := judge.Choose(t.Context(), input, []Candidate{candidate})
			require.NoError(t, err)
			for i, v := range verdicts {
				assert.Equal(t, want[i], v.Outcome, i)
			}
		})
	}
}
