// Package launcher puts a rewrite of LLVM IR between clang's optimizer and its code generator.
//
// It does not interpret the command line. Clang's driver does, and says which programs it would
// run; the launcher runs those, with each compile split in two. So every flag and file name means
// what it does to clang. Nothing is shown until all steps have succeeded: whenever one cannot be
// reproduced faithfully, the command goes to the compiler as it was typed.
package launcher

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// A Launcher runs compile commands.
type Launcher struct {
	// Rewrite gets the text of each optimized module, and returns the text to generate code from.
	Rewrite func(ctx context.Context, module diag.File) ([]byte, error)

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Color says that Stderr is a terminal with colors. The compiler cannot tell, as it writes to a pipe.
	Color bool
}

// A CompilerError says that the compiler failed, and has printed why if it could.
type CompilerError struct {
	Cause error
}

func (e *CompilerError) Error() string { return e.Cause.Error() }

// Status returns the compiler's exit status, unless it never started or was killed.
func (e *CompilerError) Status() (status int, exited bool) { return llvmtool.ExitStatus(e.Cause) }

// errStraight says that a command must go straight to the compiler.
var errStraight = errors.New("the command cannot be split")

// A codegenError is a failure to generate code. It is the rewrite's fault if the compiler alone succeeds.
type codegenError struct{ message string }

func (e *codegenError) Error() string { return e.message }

// A session is one command under way.
type session struct {
	*Launcher
	compiler       llvmtool.Tool
	args           []string
	hints          hints
	scratch        string
	stdin          []byte // nil until a compile has read it
	stdout, stderr bytes.Buffer
}

// Run runs a compiler. The error is a [*CompilerError], or else the rewrite's or the system's.
func (l *Launcher) Run(ctx context.Context, compiler string, args []string) error {
	s := &session{Launcher: l, compiler: llvmtool.Tool(compiler), args: args, hints: readHints(args)}
	if !s.hints.mayOptimize() {
		return s.runStraight(ctx)
	}
	err := s.runSplit(ctx)
	codegen, codegenFailed := errors.AsType[*codegenError](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, errStraight):
		return s.runStraight(ctx)
	case codegenFailed:
		if err = s.runStraight(ctx); err == nil {
			fmt.Fprintf(l.Stderr, "eqsat: warning: compiled without eqsat, because %v\n", codegen)
		}
		return err
	}
	_, _ = s.stderr.WriteTo(l.Stderr) // there is nowhere to report that it is closed
	_, printErr := s.stdout.WriteTo(l.Stdout)
	return cmp.Or(err, printErr)
}

func (s *session) runStraight(ctx context.Context) error {
	call := llvmtool.Call{Args: s.args, Stdin: s.Stdin, Stdout: s.Stdout, Stderr: s.Stderr, Foreground: true}
	if s.stdin != nil {
		call.Stdin = bytes.NewReader(s.stdin)
	}
	if err := s.compiler.Call(ctx, call); err != nil {
		return &CompilerError{err}
	}
	return nil
}

func (s *session) runSplit(ctx context.Context) (err error) {
	if s.scratch, err = os.MkdirTemp("", "eqsat-cc-"); err != nil {
		return fmt.Errorf("making a temporary folder: %w", err)
	}
	defer os.RemoveAll(s.scratch)
	if done, err := s.takeShortcut(ctx); done {
		return err
	}
	s.stdout.Reset()
	s.stderr.Reset()
	jobs, err := s.plan(ctx)
	for i := 0; err == nil && i < len(jobs); i++ {
		if jobs[i].splits() {
			err = s.compile(ctx, jobs[i])
		} else {
			err = s.run(ctx, jobs[i])
		}
	}
	return err
}

// compile runs a job in two halves.
func (s *session) compile(ctx context.Context, j job) error {
	if err := s.run(ctx, j.firstHalf(s.modulePath())); err != nil {
		return err
	}
	return s.generate(ctx, j)
}

// run runs a job as it is. If it fails, only the driver can say what it would have said.
func (s *session) run(ctx context.Context, j job) (err error) {
	call := llvmtool.Call{Args: j[1:], Stdout: &s.stdout, Stderr: &s.stderr}
	if j.input() == "-" && s.stdin == nil {
		if s.stdin, err = io.ReadAll(s.Stdin); err != nil {
			return err
		}
		call.Stdin = bytes.NewReader(s.stdin)
	}
	if llvmtool.Tool(j[0]).Call(ctx, call) != nil {
		return errStraight
	}
	return nil
}

// generate rewrites the module that a job's first half left, and runs the second half.
func (s *session) generate(ctx context.Context, j job) error {
	text, err := os.ReadFile(s.modulePath())
	if err != nil {
		return errStraight
	}
	if text, err = s.Rewrite(ctx, diag.File{Name: "the IR of " + j.input(), Text: text}); err != nil {
		return err
	}
	var messages bytes.Buffer
	half := j.secondHalf()
	err = llvmtool.Tool(half[0]).Call(ctx, llvmtool.Call{Args: half[1:], Stdin: bytes.NewReader(text), Stdout: &s.stdout, Stderr: &messages})
	if err != nil {
		return &codegenError{fmt.Sprintf("on the rewritten IR of %s, %v\n%s", j.input(), err, bytes.TrimSpace(messages.Bytes()))}
	}
	if messages.Len() > 0 {
		return errStraight // without the source, a warning about inline assembly or a large frame has no place
	}
	return nil
}

func (s *session) modulePath() string { return filepath.Join(s.scratch, "module.ll") }
