package study

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/rules"
)

func TestDiscoveryFindsWhatIsLeftOutAndNothingThatFollows(t *testing.T) {
	config := saturate.Config{Only: []string{"signs"}, Disabled: []string{"not-bswap"}}
	d, err := NewDiscovery(rules.Builtin(), config, effort.Max)
	require.NoError(t, err)
	for group := range d.Groups() {
		require.NoError(t, d.Examine(t.Context(), group))
	}
	var found []string
	for _, identity := range d.Identities {
		found = append(found, identity.Text)
	}
	all := strings.Join(found, "\n")
	assert.Equal(t, 1, strings.Count(all, "(not (bswap (not a))) <=> (bswap a)"), all)
	assert.NotContains(t, all, "bitreverse")
	assert.NotContains(t, all, "(fsub", "it agrees on most samples, but for the sign of zero")
}
