package llvmtool

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// install makes PATH a folder of shell scripts that all have one body.
func install(t *testing.T, body string, names ...string) {
	t.Helper()
	folder := t.TempDir()
	for _, name := range names {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+body), 0o755))
	}
	t.Setenv("PATH", folder)
}

func TestFindPrefersLLVM22(t *testing.T) {
	for _, tc := range []struct {
		name, want string
		installed  []string
	}{
		{"22 before the bare name", "opt-22", []string{"opt", "opt-22", "opt-23"}},
		{"the bare name before other releases", "opt", []string{"opt", "opt-19"}},
		{"the newest of the rest", "opt-19", []string{"opt-14", "opt-19"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			install(t, "", tc.installed...)
			tool, err := Find("opt")
			require.NoError(t, err)
			assert.Equal(t, tc.want, filepath.Base(string(tool)))
		})
	}
}

func TestFindNamesWhatIsMissing(t *testing.T) {
	install(t, "")
	_, err := Find("opt")
	require.ErrorIs(t, err, ErrMissing)
	assert.EqualError(t, err, "opt: not found in PATH")
}

func TestRunReportsOutputAndFailure(t *testing.T) {
	install(t, `read -r line; echo "$line $1"; echo broken >&2; exit "$2"`, "tool")
	tool, err := Find("tool")
	require.NoError(t, err)

	out, err := tool.Run(t.Context(), []byte("in\n"), "$arg", "0")
	require.NoError(t, err)
	assert.Equal(t, "in $arg\n", string(out))

	_, err = tool.Run(t.Context(), nil, "", "3")
	require.EqualError(t, err, "tool failed: exit status 3\nbroken")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = tool.Run(ctx, nil, "", "0")
	assert.ErrorIs(t, err, context.Canceled)
}
