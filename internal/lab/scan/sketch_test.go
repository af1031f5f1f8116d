package scan

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/check/fuzz/irgen"
	"github.com/eqsat-go/eqsat/ir"
)

func parseOnly(t *testing.T, text string) *ir.Function {
	module, err := parse(text)
	require.NoError(t, err, text)
	f, flow := new(ir.Function), new(ir.Flow)
	require.NoError(t, module.ParseFunction(0, f), text)
	f.Flow(flow)
	require.NoError(t, flow.Check(), text)
	return f
}

func TestEverySketchIsValid(t *testing.T) {
	for seed := range uint64(60) {
		tries := 0
		newSketch(parseOnly(t, string(irgen.Module(irgen.Generate(seed, irgen.Options{}))))).shrunk(func(text string) bool {
			parseOnly(t, text)
			tries++
			return tries%7 == 0 && tries < 100
		})
		assert.Positive(t, tries)
	}
}

func TestThinKeepsJustWhatIsNeeded(t *testing.T) {
	kept := []int{0, 1, 2, 3, 4, 5, 6, 7, 8}
	thin(kept, func(rest []int) bool {
		enough := slices.Contains(rest, 2) && slices.Contains(rest, 8)
		if enough {
			kept = rest
		}
		return enough
	})
	assert.Equal(t, []int{2, 8}, kept)
}
