package rules

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

func generalRule(t *testing.T, name string) *Rule {
	t.Helper()
	text, err := os.ReadFile("testdata/general.rules")
	require.NoError(t, err)
	all, err := parseText(string(text))
	require.NoError(t, err)
	return all[slices.IndexFunc(all, func(r *Rule) bool { return r.Name == name })]
}

func TestAndBindsTighterThanOr(t *testing.T) {
	conditions := generalRule(t, "neutral").Conditions
	require.Len(t, conditions, 2)
	require.Len(t, conditions[0], 1)
	require.Len(t, conditions[1], 2)
	assert.True(t, conditions[0][0].IsConstant())
	assert.False(t, conditions[1][0].IsConstant())
}

func TestNamedConditionsHaveTheirTerms(t *testing.T) {
	rule := generalRule(t, "one-use")
	assert.Equal(t, OneUse, rule.Conditions[0][0].Kind)
	assert.Same(t, rule.Left.Args[0].Args[0], rule.Conditions[0][0].Term)
	assert.Len(t, rule.Scope.Types, 2, "the copy of the subterm leaves no type behind")
	assert.Equal(t, NoUndef, generalRule(t, "freeze-defined").Conditions[0][0].Kind)
	assert.Equal(t, NotUndef, generalRule(t, "double").Conditions[0][0].Kind)
}

func TestTypesFollowFromTheMatch(t *testing.T) {
	i8, i16, i32, i64 := ir.IntType(8), ir.IntType(16), ir.IntType(32), ir.IntType(64)
	float := ir.FloatType(ir.Float)
	for _, tc := range []struct {
		name, rule string
		left       []ir.Type // in preorder
		right      []ir.Type // likewise; nil if the rule does not apply
	}{
		{"a half", "any-low-half", []ir.Type{i16}, []ir.Type{i16, i8, i16}},
		{"half of each lane", "any-low-half", []ir.Type{i16.Vector(4)}, []ir.Type{i16.Vector(4), i8.Vector(4), i16.Vector(4)}},
		{"an odd width has no half", "any-low-half", []ir.Type{ir.IntType(7)}, nil},
		{"a double", "wide-product", []ir.Type{i8}, []ir.Type{i8, i16, i16, i8, i16, i8}},
		{"a cast to a given type", "low-half", []ir.Type{i64.Vector(2)}, []ir.Type{i64.Vector(2), i32.Vector(2), i64.Vector(2)}},
		{"a comparison", "ctlz-zero", []ir.Type{i32}, []ir.Type{i32, ir.Bool, i32, i32}},
		{"a restriction", "ctlz-zero", []ir.Type{i16}, nil},
		{"a pair", "umulov-sq", []ir.Type{ir.Bool, ir.PairOf(i16), i16}, []ir.Type{ir.Bool, i16, i16, i8}},
		{
			"shuffles", "shuffle-shuffle",
			[]ir.Type{float.Vector(2), float.Vector(8), float.Vector(4), float.Vector(4), i32.Vector(8), float.Vector(8), i32.Vector(2)},
			[]ir.Type{float.Vector(2), float.Vector(4), float.Vector(4), i32.Vector(2), i32.Vector(8), i32.Vector(8), i32.Vector(2)},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			rule := generalRule(t, tc.rule)
			types := make([]ir.Type, len(rule.Scope.Types))
			for i, term := range slices.Collect(rule.Left.All())[:len(tc.left)] {
				types[term.Type] = tc.left[i]
			}
			require.Equal(t, tc.right != nil, rule.Scope.Complete(types))
			for i, term := range slices.Collect(rule.Right.All())[:len(tc.right)] {
				assert.Equal(t, tc.right[i], types[term.Type])
			}
			assert.Zero(t, testing.AllocsPerRun(1, func() { rule.Scope.Complete(types) }))
		})
	}
}

func TestOptionalInBoundsBringsNUSWAlong(t *testing.T) {
	address := generalRule(t, "gep-gep").Right
	assert.Equal(t, ir.InBounds|ir.NUSW, address.FlagsGiven(ir.InBounds))
	assert.Zero(t, address.FlagsGiven(ir.NUSW))
}

func TestABareGetElementPtrCountsBytes(t *testing.T) {
	address := generalRule(t, "gep-bytes").Right
	one, _ := pattern.ParseLiteral("1")
	assert.Equal(t, one, address.Args[2].Literal)
	assert.Equal(t, ir.NUSW, address.Flags)
}
