package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/targets"
)

// sizeDisagreements returns llc's bytes less the model's, for each probe that is beyond its bound.
func sizeDisagreements(t *testing.T, s *subject) map[string]float64 {
	t.Helper()
	var all []probe
	for _, attributes := range sizeLevels {
		probes, err := s.sizeProbes(t.Context(), attributes)
		require.NoError(t, err)
		require.NotEmpty(t, probes)
		all = append(all, probes...)
	}
	return beyondBounds(s, all)
}

func TestSizesHoldToLLC(t *testing.T) {
	needLLVM22(t)
	for _, name := range targets.RealNames() {
		if s := mustLoad(t, name); len(s.model.Target.Sizes) > 0 {
			t.Run(name, func(t *testing.T) { holdToRecord(t, name+"-bytes", sizeDisagreements(t, s)) })
		}
	}
}

func TestAWrongSizeIsFound(t *testing.T) {
	needLLVM22(t)
	const line = "probed: (mul a #k) i64=2 forced\nconstants seven oneof 7\n"
	for sizes, isRight := range map[string]bool{ // li and mul; or slli and sub, for 7
		"size probed 7":                         true,
		"size probed 1":                         false,
		"size probed #k:seven 1\nsize probed 7": false,
		"size probed #k:seven 7\nsize probed 1": false,
	} {
		_, isDisputed := sizeDisagreements(t, riscv64With(t, line+sizes))["probed: (mul a #k) on i64"]
		assert.Equal(t, !isRight, isDisputed, sizes)
	}
}
