//go:build unix

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

func TestALibraryIsHeldOutOnEveryTarget(t *testing.T) {
	paths := []string{"arm/a.ll", "arm/b-Oz.ll", "x86/b.ll", "x86/c.ll"}
	assert.Equal(t, []string{"arm/b-Oz.ll", "x86/b.ll"}, inPart(paths, heldOut))
	assert.Equal(t, []string{"arm/a.ll", "x86/c.ll"}, inPart(paths, tuning))
	assert.Equal(t, paths, inPart(paths, whole))
}

func TestTheCacheFollowsTheText(t *testing.T) {
	tooltest.Need(t, "llc")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	for _, name := range []string{"f", "f", "g"} {
		text := []byte("define void @" + name + "() { ret void }")
		module, err := subject{"in.ll", "aarch64"}.measure(t.Context(), "input", text, true)
		require.NoError(t, err)
		assert.Equal(t, 4, module[name].Bytes)
	}
}
