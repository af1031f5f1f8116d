package llvmtool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
)

// ErrMissing is the cause of the error for a tool that is not installed.
var ErrMissing = errors.New("not found in PATH")

// The LLVM releases whose suffixes Find tries.
const (
	oldestLLVM    = 14
	preferredLLVM = 22
	newestLLVM    = 26
)

// Find looks for a program in PATH. Debian installs LLVM's programs as NAME-22 and the like, so it
// tries NAME-22, then NAME, then the other releases from the newest down.
func Find(name string) (Tool, error) {
	candidates := []string{suffixed(name, preferredLLVM), name}
	for release := newestLLVM; release >= oldestLLVM; release-- {
		candidates = append(candidates, suffixed(name, release))
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return Tool(path), nil
		}
	}
	return "", fmt.Errorf("%s: %w", name, ErrMissing)
}

// FindRelease looks for a program of one major release of LLVM, where 0 stands for any. If that is
// not installed it settles for what [Find] gives, and exact is false.
func FindRelease(ctx context.Context, name string, release int) (tool Tool, exact bool, err error) {
	if release != 0 {
		if path, err := exec.LookPath(suffixed(name, release)); err == nil {
			return Tool(path), true, nil
		}
		if path, err := exec.LookPath(name); err == nil && Tool(path).isRelease(ctx, release) {
			return Tool(path), true, nil
		}
	}
	tool, err = Find(name)
	return tool, release == 0, err
}

func suffixed(name string, release int) string { return name + "-" + strconv.Itoa(release) }

func (t Tool) isRelease(ctx context.Context, release int) bool {
	banner, _ := t.Run(ctx, nil, "--version") // a tool that cannot say is not the one
	return bytes.Contains(banner, fmt.Appendf(nil, "LLVM version %d.", release))
}
