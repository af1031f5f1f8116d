package main

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/check/prove"
)

const seeds = 60

func TestNoRandomRuleGivesAWrongResult(t *testing.T) {
	t.Setenv(prove.CacheVariable, "off")
	trials, err := campaign(t.Context(), 0, seeds, optimize)
	require.NoError(t, err)
	for _, trial := range trials {
		assert.NotEqual(t, miscompiled, trial.fate, "%s\n%s", trial.rule.Text, trial.evidence)
	}
	assert.Positive(t, tally(trials)[refused])
	assert.Positive(t, tally(trials)[applied])
}

func TestAnOptimizerThatTrustsEveryRuleIsCaught(t *testing.T) {
	trusting := func(_ context.Context, t *trial, _ []byte) ([]byte, []string, error) {
		return module(t.rule, t.rule.Right, t.uses), nil, nil
	}
	trials, err := campaign(t.Context(), 0, seeds, trusting)
	require.NoError(t, err)
	assert.Greater(t, tally(trials)[miscompiled], seeds/10)
}
