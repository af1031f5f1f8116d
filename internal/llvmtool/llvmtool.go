// Package llvmtool runs LLVM's programs and other outside tools. No other package starts a process.
package llvmtool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
)

// ErrMissing is the cause of the error for a tool that is not installed.
var ErrMissing = errors.New("not found in PATH")

// A Tool is the path of a program.
type Tool string

// The LLVM releases whose suffixes Find tries.
const (
	oldestLLVM    = 14
	preferredLLVM = 22
	newestLLVM    = 26
)

// Find looks for a program in PATH. Debian installs LLVM's programs as NAME-22 and the like, so it
// tries NAME-22, then NAME, then the other releases from the newest down.
func Find(name string) (Tool, error) {
	candidates := []string{name + "-" + strconv.Itoa(preferredLLVM), name}
	for release := newestLLVM; release >= oldestLLVM; release-- {
		candidates = append(candidates, name+"-"+strconv.Itoa(release))
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return Tool(path), nil
		}
	}
	return "", fmt.Errorf("%s: %w", name, ErrMissing)
}

// Run gives the tool its standard input and returns its standard output. If the tool fails, the
// output so far comes with an error that quotes its standard error.
func (t Tool) Run(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, string(t), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	if err == nil {
		return stdout.Bytes(), nil
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	err = fmt.Errorf("%s failed: %w", filepath.Base(string(t)), err)
	if message := bytes.TrimSpace(stderr.Bytes()); len(message) > 0 {
		err = fmt.Errorf("%w\n%s", err, message)
	}
	return stdout.Bytes(), err
}
