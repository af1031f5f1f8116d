package pattern

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
)

func TestMirrors(t *testing.T) {
	for text, want := range map[string]bool{
		"(add (add a b) c) (add a (add b c))":              true,
		"(icmp.P a b) (icmp.~P b a)":                       true,
		"(fma (fneg x) y z) (fma x (fneg y) z)":            true,
		"(fma (fneg x) y z) (fma x y (fneg z))":            false,
		"(sub (sub a b) c) (sub a (sub b c))":              false,
		"(add (add a #k) b) (add (add a b) #k)":            false,
		"(add.nsw (add a b) c) (add a (add b c))":          false,
		"(icmp.P=ult a b) (icmp.~P b a)":                   false,
		"(icmp.P a b) (icmp.!P b a)":                       false,
		"(select c (add a 1) b) (select c (add a 2) b)":    false,
		"(icmp.eq (zext a:i8) b) (icmp.eq (zext c:i16) b)": false,
	} {
		for line := range Lines(diag.File{Text: []byte(text)}) {
			scope := new(Scope)
			left, err := line.Term(scope)
			require.NoError(t, err, text)
			right, err := line.Term(scope)
			require.NoError(t, err, text)
			scope.Unify(left, right)
			scope.Close(left, right)
			assert.Equal(t, want, scope.Mirrors(left, right), text)
		}
	}
}
