package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBuiltinNamesAreDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range Builtin() {
		assert.False(t, seen[rule.Name], rule.Name)
		seen[rule.Name] = true
	}
	assert.NotEmpty(t, seen)
}
