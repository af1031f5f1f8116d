//go:build unix

package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

func TestShapesAreValidIR(t *testing.T) {
	assembler := tooltest.Need(t, "llvm-as")
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "shape.ll")
			require.NoError(t, generate(path, s, min(s.size/200, 20)))
			_, err := assembler.Run(t.Context(), nil, "-disable-output", path)
			require.NoError(t, err)
		})
	}
}
