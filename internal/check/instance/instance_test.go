package instance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/ir"
)

func TestAPatternPrintsAsAFunction(t *testing.T) {
	in := New()
	_, err := in.Parse("(store (select (fcmp (fneg x) (load)) (fpext (fneg x)) 2.0))", ir.FloatType(ir.Float))
	require.NoError(t, err)
	assert.Equal(t, `define void @f(ptr %to0, float %v0, ptr %from2) nounwind {
  %v1 = fneg float %v0
  %v2 = load float, ptr %from2
  %v3 = fcmp olt float %v1, %v2
  %v4 = fpext float %v1 to double
  %v6 = select i1 %v3, double %v4, double 2.000000e+00
  store double %v6, ptr %to0
  ret void
}
`, in.Function("f"))
}

func TestATypeThatDoesNotSuitIsRefused(t *testing.T) {
	_, err := New().Parse("(bswap a)", ir.IntType(8))
	require.ErrorContains(t, err, "has no instance of type i8")
}
