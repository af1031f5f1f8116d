package sem

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAModelIsReadWithEitherLineEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n"} {
		output := strings.Join([]string{"sat", "#x3f", "true", "#b101", ""}, end)
		assert.Equal(t, []Bits{Uint(8, 63), Uint(1, 1), Uint(3, 5)}, ParseValues(output))
	}
}
