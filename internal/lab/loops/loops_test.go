package loops

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// search starts from the added rules, or if there are none from every built-in one.
func search(t *testing.T, added string) []Loop {
	t.Helper()
	parsed, err := rules.Parse(diag.File{Name: "test.rules", Text: []byte(added)})
	require.NoError(t, err)
	names := []string{"signs"}
	for _, rule := range parsed {
		names = append(names, rule.Name)
	}
	s, err := NewSearch(parsed, saturate.Config{Only: names})
	require.NoError(t, err)
	for _, fold := range s.Folds {
		if added == "" || !fold.Builtin {
			require.NoError(t, s.From(t.Context(), fold))
		}
	}
	return s.Loops()
}

func TestBuiltinRules(t *testing.T) {
	found := search(t, "")

	t.Run("loop through a select", func(t *testing.T) {
		at := slices.IndexFunc(found, func(l Loop) bool { return l.Has("fadd-fneg") && l.Has("fneg-select") })
		require.GreaterOrEqual(t, at, 0)
		assert.Equal(t, []string{"fadd-fneg", "fsub-fneg"}, found[at].Drivers())
		assert.Equal(t, []string{"fneg-fsub", "fneg-select"}, found[at].Carriers())
		assert.Equal(t, "(fadd a (fneg (select b (fsub.nsz c d) (fsub.nsz e f))))", found[at].Term)
		assert.Equal(t, greedy.Neutral, found[at].Accept)
	})
	t.Run("loop as reported, and not by default", func(t *testing.T) {
		job, err := pipeline.NewJob(&ir.Module{}, pipeline.Settings{Machine: pipeline.Machine{Name: Target}})
		require.NoError(t, err)
		for _, loop := range found {
			job.Module, err = ir.Parse(diag.File{Name: "loop.ll", Text: []byte(loop.Function)})
			require.NoError(t, err)
			_, again, err := greedy.Run(t.Context(), *job, greedy.Settings{Accept: loop.Accept, Order: loop.Rules})
			require.NoError(t, err)
			assert.Equal(t, loop.Loop, again[functionName], loop.Term)
			_, byDefault, err := greedy.Run(t.Context(), *job, greedy.Settings{Order: loop.Rules})
			require.NoError(t, err)
			assert.Empty(t, byDefault, loop.Term)
		}
	})
	t.Run("give valid IR", func(t *testing.T) {
		var functions, declarations []string
		for i, loop := range found {
			body, declared, _ := strings.Cut(loop.Function, "}\n")
			functions = append(functions, strings.Replace(body, "@loop", "@loop."+parameterName(i), 1)+"}\n")
			declarations = slices.AppendSeq(declarations, strings.Lines(declared))
		}
		slices.Sort(declarations)
		module := strings.Join(append(functions, slices.Compact(declarations)...), "")
		_, err := tooltest.Need(t, "opt").Run(t.Context(), []byte(module), "-passes=verify", "-disable-output")
		require.NoError(t, err)
	})
}

func TestAddedRules(t *testing.T) {
	for _, tc := range []struct {
		name, rules string
		drivers     []string // of some loop; nil for none at all
		accept      greedy.Accept
	}{
		{"undoes a fold", "mine: (fmul* (fneg x) y) => (fneg (fmul* x y))", []string{"fneg-fmul", "mine"}, greedy.Neutral},
		{"adds an instruction", "mine: (sub a b) => (add a (neg b))", []string{"add-neg", "mine"}, greedy.Uphill},
		{
			"meets a rule from right to left", "mine: (fneg (fmul* x y)) => (fmul* x (fneg y))",
			[]string{"fneg-fmul.rev", "mine"}, greedy.Neutral,
		},
		{
			"three in a ring", "one: (shl a 1) => (mul a 2)\ntwo: (mul a 2) => (fshl a 0 1)\nthree: (fshl a 0 1) => (shl a 1)",
			[]string{"one", "three", "two"}, greedy.Neutral,
		},
		{
			"under a condition", "one: (udiv a #k) => (lshr a (cttz #k)) if (icmp.eq (ctpop #k) 1)\ntwo: (lshr a 2) => (udiv a 4)",
			[]string{"one", "two"}, greedy.Uphill,
		},
		{
			"each builds what the other takes apart",
			"to: (and x (or (not z) #k)) => (and x (not (and z (not #k))))\nfrom: (not (and z #k)) => (or (not z) (not #k))",
			[]string{"from", "to"}, greedy.Neutral,
		},
		{"undoes itself", "mine: (xor (xor a b) c) => (xor (xor a c) b)", []string{"mine"}, greedy.Neutral},
		{"grows for ever", "mine: (add a b) => (add (and a b) (or a b))", []string{"mine"}, greedy.Uphill},
		{
			"on related constants and defined values",
			"one: (add (umax x #c) #k) => (usub.sat x #c) if (icmp.eq #k (neg #c)) and (noundef x)\n" +
				"two: (usub.sat x #c) => (add (umax x #c) (neg #c)) if (icmp.ult #c -1) and (noundef x)",
			[]string{"one", "two"}, greedy.Uphill,
		},
		{"only shrinks", "mine: (and a (or a b)) => a", nil, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			found := search(t, tc.rules)
			if tc.drivers == nil {
				assert.Empty(t, found)
				return
			}
			at := slices.IndexFunc(found, func(l Loop) bool { return slices.Equal(l.Drivers(), tc.drivers) })
			require.GreaterOrEqual(t, at, 0, found)
			assert.Equal(t, tc.accept, found[at].Accept)
			assert.True(t, found[at].Added)
		})
	}
}
