package code

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eqsat-go/eqsat/ir"
)

func TestLabelFieldsDoNotOverlap(t *testing.T) {
	const everyFlag, everyOutcome = ir.FastMath | ir.Poisoning&^ir.InBounds, ir.Equal | ir.Greater | ir.Less | ir.Unordered
	full := NewLabel(ir.FCmp, MaxTypes-1, everyOutcome, everyFlag, MaxAccuracy)
	assert.Equal(t, NewLabel(ir.FCmp, MaxTypes-1, everyOutcome, 0, MaxAccuracy), full.WithFlags(0))
	for _, tc := range []struct {
		name  string
		label Label
		want  [4]int
	}{
		{"type", NewLabel(ir.FCmp, MaxTypes-1, 0, 0, 0), [4]int{0: MaxTypes - 1}},
		{"predicate", NewLabel(ir.FCmp, 0, everyOutcome, 0, 0), [4]int{1: int(everyOutcome)}},
		{"flags", NewLabel(ir.FCmp, 0, 0, everyFlag, 0), [4]int{2: int(everyFlag)}},
		{"accuracy", NewLabel(ir.FCmp, 0, 0, 0, MaxAccuracy), [4]int{3: int(MaxAccuracy)}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			l := tc.label
			assert.Equal(t, tc.want, [4]int{int(l.Type()), int(l.Predicate()), int(l.Flags()), int(l.Accuracy())})
		})
	}
}
