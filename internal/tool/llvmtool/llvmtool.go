// Package llvmtool runs LLVM's programs and other outside tools. No other package starts a process.
//
// A tool never outlives its context: when that ends, the tool and whatever it started are asked to
// stop, and then killed.
package llvmtool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A Tool is the path of a program, or a name to look for in PATH.
type Tool string

// A Call is one run of a tool. A nil stream is the null device.
type Call struct {
	Args           []string
	Env            []string // added to this program's environment
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Foreground lets the tool use the terminal. What it starts is then its own to stop.
	Foreground bool
}

const (
	// StopTime is how long a tool gets to delete its temporary files before it is killed.
	StopTime = 300 * time.Millisecond
	// drainTime bounds the wait for a tool's streams, which a daemon that it started may hold open.
	drainTime = time.Minute
)

// Run gives the tool its standard input and returns its standard output. If the tool fails, the
// output so far comes with an error that quotes its standard error.
func (t Tool) Run(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	stdin = bytes.TrimPrefix(stdin, []byte("\uFEFF")) // a user's file may have a byte-order mark, which LLVM refuses
	var stdout, stderr bytes.Buffer
	err := t.Call(ctx, Call{Args: args, Stdin: bytes.NewReader(stdin), Stdout: &stdout, Stderr: &stderr})
	if message := bytes.TrimSpace(stderr.Bytes()); err != nil && len(message) > 0 {
		err = fmt.Errorf("%w\n%s", err, message)
	}
	return stdout.Bytes(), err
}

// Call runs the tool to its end. See [ExitStatus] for the error.
func (t Tool) Call(ctx context.Context, call Call) error {
	cmd := exec.CommandContext(ctx, string(t), call.Args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = call.Stdin, call.Stdout, call.Stderr
	cmd.Env = append(os.Environ(), call.Env...)
	cmd.SysProcAttr = processAttributes(call.Foreground)
	cmd.WaitDelay = drainTime
	var killer *time.Timer
	cmd.Cancel = func() error {
		killer = time.AfterFunc(StopTime, func() { kill(cmd) })
		terminate(cmd)
		return nil
	}
	err := cmd.Run()
	if killer != nil {
		killer.Stop()
		kill(cmd) // the tool has ended, but its children may not have
	}
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return fmt.Errorf("%s failed: %w", t.Name(), err)
}

// Name returns the tool's name without its folder.
func (t Tool) Name() string { return filepath.Base(string(t)) }

// ExitStatus returns the status of the tool behind an error, if the tool started and then chose to exit.
func ExitStatus(err error) (status int, exited bool) {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || !exit.Exited() {
		return 0, false
	}
	return exit.ExitCode(), true
}
