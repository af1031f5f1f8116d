//go:build unix

package llvmtool

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// needShell stands in for package tooltest, which imports this one.
func needShell(t *testing.T) {
	t.Helper()
	for _, name := range []string{"sh", "sleep"} {
		if _, err := Find(name); err != nil {
			t.Skipf("this test needs %v", err)
		}
	}
}

func TestCancellingStopsAToolAndItsChildren(t *testing.T) {
	needShell(t)
	for name, script := range map[string]string{
		"both heed the request": "sleep 999 & echo ready; wait",
		"neither does":          "trap '' TERM; sleep 999 & echo ready; wait",
		"only the parent does":  "(trap '' TERM; echo ready; exec sleep 999) & wait",
	} {
		t.Run(name, func(t *testing.T) {
			reader, writer, err := os.Pipe()
			require.NoError(t, err)
			defer reader.Close()
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				_, _ = bufio.NewReader(reader).ReadString('\n')
				cancel()
			}()
			require.ErrorIs(t, Tool("sh").Call(ctx, Call{Args: []string{"-c", script}, Stdout: writer}), context.Canceled)
			require.NoError(t, writer.Close())
			_, err = io.ReadAll(reader) // it ends once no process holds the pipe
			assert.NoError(t, err)
		})
	}
}

func TestPatienceRunsOut(t *testing.T) {
	needShell(t)
	for setting, want := range map[string]string{
		"1ms":  "sleep failed: no answer in 1ms; set EQSAT_TOOL_TIMEOUT to wait longer",
		"soon": `sleep failed: EQSAT_TOOL_TIMEOUT is "soon", not a time such as 90s`,
	} {
		t.Run(setting, func(t *testing.T) {
			t.Setenv(timeoutVariable, setting)
			ctx, cancel := WithPatience(t.Context(), 0)
			defer cancel()
			_, err := Tool("sleep").Run(ctx, nil, "999")
			assert.EqualError(t, err, want)
		})
	}
}

func TestFindRelease(t *testing.T) {
	for _, tc := range []struct {
		name, want string
		release    int
	}{
		{"by its suffix", "opt-14", 14},
		{"by what it says", "opt", 17},
		{"not installed", "opt-22", 19},
		{"any", "opt-22", 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			install(t, "echo Debian LLVM version 17.0.6", "opt", "opt-14", "opt-22")
			tool, err := Release{Major: tc.release}.Find(t.Context(), "opt")
			require.NoError(t, err)
			assert.Equal(t, tc.want, filepath.Base(string(tool)))
		})
	}
}
