package irtext

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eqsat-go/eqsat/ir"
)

func TestFunctionsShareTheirDeclarations(t *testing.T) {
	var b Builder
	i8 := ir.IntType(8)
	for _, name := range []string{"f", "g"} {
		b.Label("entry")
		x := b.Parameter(i8, "%x", "noundef")
		b.Line("ret %v", b.Operation("%r", ir.UMin, 0, 0, i8, x, Constant(ir.Splat(i8, big.NewInt(3)))))
		b.Define(i8, name, "nounwind")
	}
	const body = `(i8 noundef %x) nounwind {
entry:
  %r = call i8 @llvm.umin.i8(i8 %x, i8 3)
  ret i8 %r
}

`
	assert.Equal(t, "define i8 @f"+body+"define i8 @g"+body+"declare i8 @llvm.umin.i8(i8, i8)\n", b.String())
}
