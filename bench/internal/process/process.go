//go:build unix

// Package process builds eqsat for a benchmark, and measures what a run of a program used.
package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
)

// WithBuild compiles this checkout's eqsat into a scratch folder that lasts while use runs.
func WithBuild(use func(eqsat, scratch string) error) error {
	scratch, err := os.MkdirTemp("", "eqsat-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "eqsat")
	out, err := exec.Command("go", "build", "-o", path, "github.com/eqsat-go/eqsat/cmd/eqsat").CombinedOutput()
	if err != nil {
		return fmt.Errorf("building eqsat: %w\n%s", err, out)
	}
	return use(path, scratch)
}

// Usage is what a process and its children used.
type Usage struct {
	Seconds   float64 // of processor time
	Megabytes float64 // resident at the peak
}

// UsageOf returns the usage of a process that has ended.
func UsageOf(state *os.ProcessState) Usage {
	bytes := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		bytes *= 1024
	}
	return Usage{(state.UserTime() + state.SystemTime()).Seconds(), bytes / (1 << 20)}
}

// Least returns the lower of each figure. Other work on the machine only ever adds to them.
func (u Usage) Least(other Usage) Usage {
	return Usage{min(u.Seconds, other.Seconds), min(u.Megabytes, other.Megabytes)}
}
