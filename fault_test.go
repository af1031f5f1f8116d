package eqsat

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/rules"
)

// The hook stands for any bug: it runs in the middle of one function, when others have been rewritten.
func TestAPanicGivesNoResultAndLeavesNoTrace(t *testing.T) {
	t.Setenv(prove.CacheVariable, "off")
	const needsDenormals = "equal: (fcmp.oeq (fsub.nnan x y) 0.0) => (fcmp.oeq x y)"
	own, err := rules.Parse(diag.File{Name: "own.rules", Text: []byte(needsDenormals)})
	require.NoError(t, err)
	armed := false
	optimizer, err := NewOptimizer(t.Context(), Options{Rules: own, Threads: 2, OnProof: func(string) func() {
		if armed {
			panic("a bug")
		}
		return func() {}
	}})
	require.NoError(t, err)
	file := diag.File{Text: []byte(chains(20) + `define i1 @last(half %x, half %y) "denormal-fp-math"="preserve-sign" {
  %d = fsub nnan half %x, %y
  %r = fcmp oeq half %d, 0.0
  ret i1 %r
}
`)}

	armed = true
	result, err := optimizer.Optimize(t.Context(), file)
	require.ErrorContains(t, err, "internal fault in function @last: a bug")
	assert.Nil(t, result)

	armed = false
	result, err = optimizer.Optimize(t.Context(), file)
	require.NoError(t, err)
	assert.Contains(t, string(result.Bytes()), "fsub nnan half")
	assert.Len(t, result.SkippedRules, 1)
}
