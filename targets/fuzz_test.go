package targets_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/instance"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// Whatever a file says, it is refused with a place, or it can price and extract any program.
func FuzzParse(f *testing.F) {
	f.Add(everything)
	f.Add("machine m\nlegal i1,i32\nform a\nform b\nx: a = v:b 0\ny: b = v:a 0\nz: v:a 1\nn: a = (not v:a) 0\nc: a = (icmp p q) 1 forced")
	f.Add("machine m\nconstants c oneof 2.0 5\nl: (load) 1\nk: #k:c 2\ns: (store (fneg x)) 0\nm: (fmul (load) 2.0) 1 forced\nr: (ret x) 3")
	set, err := saturate.Compile(rules.Builtin(), saturate.Config{})
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		target, err := parse(text)
		if err != nil {
			var placed *diag.Error
			require.ErrorAs(t, err, &placed)
			return
		}
		model := cost.NewModel(target, target.Features(target.Machines[0].Features...))
		program := sample(t)
		var selector cost.Selector
		price, _ := selector.Charges(model, program)
		require.False(t, math.IsInf(price, 0) || math.IsNaN(price) || price < 0, "price %v", price)

		program.Held = map[code.PlacedConstant]int32{}
		task := pipeline.Task{Program: program, Rules: set, Model: model, Effort: effort.Default, Selector: &selector}
		require.LessOrEqual(t, pipeline.Saving(t.Context(), new(pipeline.Saturation), &task), price)
	})
}

func sample(t *testing.T) *code.Program {
	t.Helper()
	program := instance.New()
	for _, use := range []struct {
		pattern string
		of      ir.Type
	}{
		{"(br (not (icmp.eq (and a (not b)) 5)))", ir.IntType(32)},
		{"(ret (select (icmp.slt a b) (or a (not b)) (neg a)))", ir.IntType(32).Vector(4)},
		{"(store (fneg (fadd x (fmul (load) 2.0))))", ir.FloatType(ir.Float)},
	} {
		_, err := program.Parse(use.pattern, use.of)
		require.NoError(t, err)
	}
	return &program.Program
}
