package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

// One file serves several processors, so a latency may be off by a cycle or by a third.
func TestLatenciesHoldToLLVMMCA(t *testing.T) {
	needLLVM22(t)
	tooltest.Need(t, "llvm-mca-22")
	for _, name := range []string{"x86-64", "x86-64-v3", "aarch64", "riscv64", "ppc64le"} {
		latencies, err := mustLoad(t, name).latencies(t.Context())
		require.NoError(t, err)
		require.Len(t, latencies, len(slowOperators), name)
		for _, l := range latencies {
			assert.InDelta(t, l.measured, l.listed, max(1.1, l.measured/3), "%v on %s", l.op, name)
		}
	}
}
