package targets_test

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

const sized = `machine m
legal i32,i64,float
constants even range -1000 1000 2
constants small range -8 7
add: (add a b) also sub i32,i64=1
add: (add a #k:even) i32,i64=1
mul: (mul a b) 3
size add #k:small 3 if short
size add #k i32=6
size add,sub i32=2 float=9
`

// selected lists the instructions that have a price on a type, with that price.
func selected(target *targets.Target, on ir.Type, features ...string) (all []string) {
	for _, in := range target.Select(target.Features(features...)) {
		if price, ok := in.PriceOn(on); ok {
			all = append(all, fmt.Sprint(in.Name, " ", price))
		}
	}
	return all
}

func TestSizesReplacePricesUnderOptsize(t *testing.T) {
	target, i32, i64 := mustParse(t, sized), ir.IntType(32), ir.IntType(64)
	assert.Equal(t, []string{"add 1", "sub 1", "add 1", "mul 3"}, selected(target, i32, "short"))
	assert.Equal(t, []string{"add 0.5", "sub 0.5", "add 1.5", "mul 3"}, selected(target, i32, "optsize"))
	assert.Equal(t, []string{"add 1", "sub 1", "add 1", "mul 3"}, selected(target, i64, "optsize"), "no size lists it")
	assert.Equal(t, []string{"add 1", "sub 1", "add 0.75", "add 1", "mul 3"}, selected(target, i64, "optsize", "short"))
	assert.Equal(t, []string{"mul 3"}, selected(target, ir.Type{Kind: ir.Float, Bits: 32}, "optsize"), "a size adds no type")
	assert.Contains(t, target.KnownFeatures(), "short")
}

func TestASizeNarrowsTheSetOfItsInstruction(t *testing.T) {
	target := mustParse(t, sized)
	short := target.Select(target.Features("optsize", "short"))[4]
	require.NotNil(t, short.Size)
	set := target.SetOf(short, short.Pattern.Args[1])
	for value, want := range map[int64]bool{6: true, 7: false, 8: false} {
		assert.Equal(t, want, set.Has(ir.Splat(ir.IntType(32), big.NewInt(value))), value)
	}
}
