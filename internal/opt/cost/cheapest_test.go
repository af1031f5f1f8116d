package cost_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/rules"
)

// cheapest returns the operators of the cheapest form of a program, or nil if that is the program.
func cheapest(t *testing.T, model *cost.Model, program *code.Program) (operators []string) {
	t.Helper()
	set, err := saturate.Compile(rules.Builtin(), saturate.Config{Only: []string{"signs"}})
	require.NoError(t, err)
	program.Held = map[code.PlacedConstant]int32{}
	graph := set.NewGraph()
	new(saturate.Saturator).Saturate(t.Context(), graph, program, set, effort.Max, nil)

	freedom := cost.Freedom{SwapTargets: true}
	new(cost.Selector).Extract(model, graph, effort.Max, freedom, func(found cost.Extraction) bool {
		require.True(t, found.Optimal)
		if found.After == nil {
			return false
		}
		assert.Less(t, found.NewPrice, found.Price)
		operators = []string{}
		for _, v := range found.After.Values {
			if v.Op.Pure() {
				operators = append(operators, v.Op.String())
			}
		}
		return true
	})
	return operators
}

func TestCheapest(t *testing.T) {
	const (
		operand = "legal float\nform src\nreg: src = x 0\nmem: src = (load) 0\nmov: (load) 1\nadd: (fadd x y:src) also fsub,fmul 1\n"
		shared  = "(store (fneg (fmul x 3.0)))\n(store (fadd (fmul x 3.0) (load)))\n(store (fadd y (fmul x 3.0)))"
		twoNots = "(store (not b))\n(store (not (or a b)))"
		mirror  = "(store (fneg x))\n(store (fmul y 3.0))\n(store (fcmp.olt x -3.0))"
		factor  = "(store (fma x y (fmul (fneg z) w)))"
		fms     = "fms: (fma x y (fneg z)) 1\n"
	)
	for _, tc := range []struct {
		name, description, of, uses string
		want                        []string
	}{
		{"a sign sinks into its user", "", "float", "(store (fadd x (fneg y)))", []string{"fsub"}},
		{"no change beats a neutral one", "fneg: (fneg x) 0", "float", "(store (fadd x (fneg y)))", nil},
		{"a shared value changes sign", "", "float", shared, []string{"fmul", "fsub", "fsub"}},
		{"also where operands have forms", operand, "float", "(store (fneg (fmul (load) 3.0)))", []string{"fmul"}},
		{"a quotient is not repeated", "fneg: (fneg x) 3", "float", "(store (fdiv x 3.0))\n(store (fneg (fdiv x 3.0)))", nil},
		{"a branch is inverted", "", "i1", "(br (not c))", []string{}},
		{"an instruction prints as its pattern", "andn: (and a (not b)) 1", "i32", twoNots, []string{"not", "not", "and"}},
		{"unless llc might fuse the other sign", "andn: (and a:unsigned (not b)) 1", "i32", twoNots, nil},
		{"a constant is shared", "li: #k 1", "float", mirror, []string{"fneg", "fmul", "fcmp"}},
		{"unless llc would fold the sign back", "li: #k 1\nrefolds fcmp", "float", mirror, nil},
		{"a sign moves to where it is free", fms, "float", factor, []string{"fmul", "fneg", "fma"}},
		{"unless llc moves it anyway", fms + "fms: (fma x y (fmul (fneg z) w)) 2 recombined", "float", factor, nil},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got := cheapest(t, modelOf(t, tc.description), programOf(t, tc.of, tc.uses))
			assert.Equal(t, tc.want == nil, got == nil)
			assert.ElementsMatch(t, tc.want, got)
		})
	}
}
