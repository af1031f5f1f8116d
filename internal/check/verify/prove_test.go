package verify

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
)

// provable returns the functions that the solver proves when no test has had a chance to refute them.
func provable(t *testing.T, before, after *ir.Module) (names []string) {
	t.Helper()
	options := Options{Solver: tooltest.Need(t, "z3")}
	for i, definition := range before.Definitions {
		var sides [2]*program
		for side, m := range []*ir.Module{before, after} {
			f := new(ir.Function)
			require.NoError(t, m.ParseFunction(i, f))
			var err error
			sides[side], err = compile(f, 0)
			require.NoError(t, err)
		}
		if p := newPair(sides[0], sides[1]); p.aligned && len(p.changed) > 0 {
			result, err := newTester(p, options).prove(t.Context(), Result{Verdict: Tested})
			require.NoError(t, err)
			if result.Verdict == Proved {
				names = append(names, definition.Name)
			}
		}
	}
	return names
}

func TestNoWrongChangeIsProved(t *testing.T) {
	beyondProof := regexp.MustCompile(`= undef|the weights`)
	for _, file := range archivedCases(t) {
		text := string(file.Data)
		isWrong := strings.Contains(text, ": refuted") && !strings.Contains(text, "; solver: proved")
		if isWrong && !beyondProof.MatchString(text) {
			before, after := versions(text)
			assert.Empty(t, provable(t, parse(t, "before.ll", before), parse(t, "after.ll", after)), file.Name)
		}
	}
}

func TestOnlyTrapsOfUndefAndWeightsEscapeTheSolver(t *testing.T) {
	before, after := traps(t, "traps")
	assert.Equal(t, []string{"undef_duplicated", "branch_weights", "select_weights"}, provable(t, before, after))
	before, after = traps(t, "general-traps")
	assert.Empty(t, provable(t, before, after))
}
