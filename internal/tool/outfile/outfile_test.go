//go:build unix

package outfile

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func fillNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	require.NoError(t, err)
	return info.Mode()
}

func TestANewFileFollowsTheUmaskAndAnOldOneKeepsItsMode(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	require.NoError(t, Write(t.Context(), "out", fillNew))
	assert.Equal(t, fs.FileMode(0o640), modeOf(t, "out"))

	require.NoError(t, os.Chmod("out", 0o765))
	require.NoError(t, Write(t.Context(), "out", fillNew))
	assert.Equal(t, fs.FileMode(0o765), modeOf(t, "out"))
	assert.Equal(t, "new", read(t, "out"))
}

func TestLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("a/b", 0o755))
	require.NoError(t, os.Symlink("a/b", "shortcut"))
	require.NoError(t, os.Symlink("../target", "a/b/inner"))
	require.NoError(t, os.Symlink("shortcut/inner", "outer"))
	for range 2 { // the target is missing, and then there
		require.NoError(t, Write(t.Context(), "outer", fillNew))
		assert.Equal(t, "new", read(t, "a/target"))
		assert.Equal(t, fs.ModeSymlink, modeOf(t, "outer").Type())
		assert.Equal(t, fs.ModeSymlink, modeOf(t, "a/b/inner").Type())
	}

	require.NoError(t, os.Symlink("loop", "loop"))
	assert.ErrorIs(t, Write(t.Context(), "loop", fillNew), syscall.ELOOP)
}

func TestAFIFOIsWrittenTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	done := make(chan error)
	go func() { done <- Write(t.Context(), path, fillNew) }()
	assert.Equal(t, "new", read(t, path))
	require.NoError(t, <-done)
	assert.Equal(t, fs.ModeNamedPipe, modeOf(t, path).Type())
}

func TestAnOpenDescriptorIsAddedTo(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	defer log.Close()
	_, err = log.WriteString("old ")
	require.NoError(t, err)
	require.NoError(t, Write(t.Context(), fmt.Sprint("/dev/fd/", log.Fd()), fillNew))
	assert.Equal(t, "old new", read(t, log.Name()))
}

func TestAFailureLeavesTheOldFileAndNothingElse(t *testing.T) {
	for _, tc := range []struct {
		name, want string
		fail       func(interrupt func()) error
	}{
		{"full disk", "cannot write out: no space left on device", func(func()) error {
			return &fs.PathError{Op: "write", Path: "draft", Err: syscall.ENOSPC}
		}},
		{"interrupt", "cannot write out: context canceled", func(interrupt func()) error {
			interrupt()
			return nil
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			require.NoError(t, os.WriteFile("out", []byte("old"), 0o644))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			require.EqualError(t, Write(ctx, "out", func(w io.Writer) error {
				require.NoError(t, fillNew(w))
				return tc.fail(cancel)
			}), tc.want)
			assert.Equal(t, "old", read(t, "out"))
			entries, err := os.ReadDir(".")
			require.NoError(t, err)
			assert.Len(t, entries, 1)
		})
	}
}
