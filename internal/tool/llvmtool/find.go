package llvmtool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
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
	for _, candidate := range spellings(name) {
		path, err := exec.LookPath(candidate)
		if err == nil {
			return Tool(path), nil
		}
	}
	return "", fmt.Errorf("%s: %w", name, ErrMissing)
}

func spellings(name string) []string {
	names := []string{suffixed(name, preferredLLVM), name}
	for release := newestLLVM; release >= oldestLLVM; release-- {
		names = append(names, suffixed(name, release))
	}
	return names
}

func suffixed(name string, release int) string { return name + "-" + strconv.Itoa(release) }

// A Release says whose programs should read a module.
type Release struct {
	Major int // 0 stands for any
	// Binding is set if the user chose it. Otherwise it is the module's own claim, which may be wrong.
	Binding bool
}

// Find returns the release's own program. If that is not installed it settles for what [Find] gives.
func (r Release) Find(ctx context.Context, name string) (Tool, error) {
	if r.Major != 0 {
		path, err := exec.LookPath(suffixed(name, r.Major))
		if err == nil {
			return Tool(path), nil
		}
		path, err = exec.LookPath(name)
		if err == nil && Tool(path).isRelease(ctx, r.Major) {
			return Tool(path), nil
		}
	}
	return Find(name)
}

// Use calls use with the program that [Release.Find] gives. If that one refuses its input, and the
// release is not binding, Use tries each other that is installed. The error is the first.
func (r Release) Use(ctx context.Context, name string, use func(Tool) error) error {
	first, err := r.Find(ctx, name)
	if err != nil {
		return err
	}
	err = use(first)
	_, refused := ExitStatus(err)
	if !refused || r.Binding {
		return err
	}
	tried := []string{first.resolved()}
	for _, candidate := range spellings(name) {
		path, missing := exec.LookPath(candidate)
		if missing != nil || slices.Contains(tried, Tool(path).resolved()) {
			continue
		}
		if use(Tool(path)) == nil {
			return nil
		}
		tried = append(tried, Tool(path).resolved())
	}
	return err
}

// resolved returns the same path for all links to one program.
func (t Tool) resolved() string {
	path, err := filepath.EvalSymlinks(string(t))
	if err != nil {
		return string(t)
	}
	return path
}

func (t Tool) isRelease(ctx context.Context, release int) bool {
	banner, _ := t.Run(ctx, nil, "--version") // a tool that cannot say is not the one
	return bytes.Contains(banner, fmt.Appendf(nil, "LLVM version %d.", release))
}

// IsProgramPath reports whether a word is the path of a program, and not just a name.
func IsProgramPath(word string) bool {
	if filepath.Base(word) == word {
		return false
	}
	_, err := exec.LookPath(word)
	return err == nil
}
