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

// A candidate gives each function a form, and knows those that they had.
type candidate struct {
	attributes string
	forms, old []string
}

func (c candidate) Bytes() []byte { return module(c.attributes, c.forms...) }
func (c candidate) Undo(i int)    { c.forms[i] = c.old[i] }

func (c candidate) Changes(i int) int {
	if c.forms[i] == c.old[i] {
		return 0
	}
	return 1
}

func TestTheBestOfSeveralCandidatesRemains(t *testing.T) {
	for _, tc := range []struct {
		name, attributes, input string
		forms                   []string
		outcome                 Outcome
		want                    string
	}{
		{"the shortest", "", "three", []string{"two", "one", "three", "two"}, Kept, "one"},
		{"the first of equals", "", "three", []string{"wide two", "two"}, Kept, "wide two"},
		{"the model's choice among equals", "", "two", []string{"wide two"}, Kept, "wide two"},
		{"no guess among equals", "", "two", []string{"two", "wide two"}, Unchanged, "two"},
		{"the input", "", "one", []string{"three", "two"}, Longer, "one"},
		{"by bytes", "optsize", "three", []string{"wide two", "two"}, Kept, "two"},
		{"fewer instructions in more bytes", "optsize", "three", []string{"wide two"}, Longer, "three"},
		{"no new division", "", "three", []string{"division"}, Slower, "three"},
		{"no new callee", "", "three", []string{"call", "two"}, Kept, "two"},
		{"size at any price", "minsize", "wide two", []string{"call"}, Kept, "call"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			best := []string{"two", tc.input}
			judge := NewJudge(parse(t, module(tc.attributes, best...)), Settings{Generator: x86(t), Searching: true})
			for _, form := range tc.forms {
				c := candidate{tc.attributes, []string{"two", form}, best}
				require.NoError(t, judge.Try(t.Context(), c))
				best = c.forms
			}
			assert.Equal(t, Verdict{}, judge.Verdicts[0])
			assert.Equal(t, tc.outcome, judge.Verdicts[1].Outcome)
			assert.Equal(t, tc.want, best[1])
		})
	}
}

// An outliner says that it outlined something.
type outliner struct{ machine.Compiler }

func (o outliner) Assemble(ctx context.Context, text []byte) ([]byte, error) {
	assembly, err := o.Compiler.Assemble(ctx, text)
	return append(assembly, "# -- Begin function OUTLINED_FUNCTION_0\n# -- End function\n"...), err
}

// A fickle candidate has other code from its second compile on, as if the outliner had chosen otherwise.
type fickle struct {
	candidate
	later    []string
	compiled bool
}

func (f *fickle) Bytes() []byte {
	if !f.compiled {
		f.compiled = true
		return f.candidate.Bytes()
	}
	return module(f.attributes, f.later...)
}

func (f *fickle) Undo(i int) {
	f.candidate.Undo(i)
	f.later[i] = f.old[i]
}

func TestOutlinedFunctionsAreJudgedTogether(t *testing.T) {
	for together, want := range map[string][]Outcome{
		"two,two,one":      {Kept, Kept, Unchanged},
		"one,wide two,one": {Kept, Longer, Unchanged},
		"two,two,wide two": {Longer, Longer, Unchanged}, // a function that did not change lost more
		"one,one,two":      {Longer, Longer, Unchanged}, // it lost less, but none may be longer
	} {
		t.Run(together, func(t *testing.T) {
			input := []string{"three", "three", "one"}
			judge := NewJudge(parse(t, module("minsize", input...)), Settings{Generator: outliner{x86(t)}})
			c := candidate{"minsize", []string{"two", "two", "one"}, input}
			require.NoError(t, judge.Try(t.Context(), &fickle{candidate: c, later: strings.Split(together, ",")}))
			for i, v := range judge.Verdicts {
				assert.Equal(t, want[i], v.Outcome, i)
				assert.Equal(t, want[i] == Kept, c.Changes(i) > 0, i)
			}
		})
	}
}

func TestWhoSharedASequenceIsBlamedForItsLoss(t *testing.T) {
	code := func(instructions ...string) machine.Code { return machine.Code{Instructions: instructions} }
	judge := NewJudge(parse(t, module("minsize", "one", "one", "one", "one", "one")), Settings{})
	judge.best = machine.Module{
		"OUTLINED_FUNCTION_0": code("a", "b"), "OUTLINED_FUNCTION_1": code("c", "d"),
		"f0": code("bl OUTLINED_FUNCTION_0", "b OUTLINED_FUNCTION_1"),
		"f1": code("bl OUTLINED_FUNCTION_0"), "f2": code("bl OUTLINED_FUNCTION_1"),
	}
	together := machine.Module{ // the sequence that is left has another number
		"OUTLINED_FUNCTION_0": code("c", "d"),
		"f0":                  code("a", "b", "b OUTLINED_FUNCTION_0"),
		"f1":                  code("e"), "f2": code("bl OUTLINED_FUNCTION_0"),
	}
	assert.Equal(t, []int{1}, judge.suspects(0, []int{1, 2, 3}, together))
	assert.Equal(t, []int{2, 3}, judge.suspects(4, []int{1, 2, 3}, together), "with no clue, the later half")
}
