package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPriceJudgesChoices(t *testing.T) {
	var g graph
	require.NoError(t, json.Unmarshal([]byte(`{"root_eclasses": ["A"], "nodes": {
		"pair": {"eclass": "A", "cost": 1, "children": ["leaf", "leaf"]},
		"leaf": {"eclass": "B", "cost": 2},
		"back": {"eclass": "B", "cost": 0, "children": ["pair"]}}}`), &g))
	cost, err := g.price([]byte(`{"A": "pair", "B": "leaf"}`))
	require.NoError(t, err)
	assert.InDelta(t, 3, cost, 0)
	for _, tc := range []struct{ name, choice, want string }{
		{"cycle", `{"A": "pair", "B": "back"}`, "on a cycle"},
		{"missing class", `{"A": "pair"}`, "no usable node"},
		{"node of another class", `{"A": "leaf"}`, "no usable node"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := g.price([]byte(tc.choice))
			assert.ErrorContains(t, err, tc.want)
		})
	}
}
