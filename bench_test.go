package eqsat

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func BenchmarkOptimize(b *testing.B) {
	example, err := os.ReadFile("examples/negate.ll")
	require.NoError(b, err)
	for _, input := range []struct {
		name string
		text []byte
	}{{"small", example}, {"functions", []byte(chains(2000))}, {"chain", []byte(chain("f", 20_000))}} {
		b.Run(input.name, func(b *testing.B) {
			b.SetBytes(int64(len(input.text)))
			b.ReportAllocs()
			for b.Loop() {
				_, err := Optimize(b.Context(), input.text, Options{Target: "x86-64-v3", Threads: 1})
				require.NoError(b, err)
			}
		})
	}
}
