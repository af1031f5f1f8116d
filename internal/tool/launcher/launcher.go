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
	"strings"
	"time"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/infile"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// A Launcher runs compile commands.
type Launcher struct {
	// Rewrite gets each optimized module, and returns the text to generate code from.
	Rewrite func(ctx context.Context, module Module) ([]byte, error)

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Color says that Stderr is a terminal with colors. The compiler cannot tell, as it writes to a pipe.
	Color bool
}

// A Module is the IR of one source, between the halves of its compile.
type Module struct {
	diag.File
	Source    string
	Output    string // "" if the object is only an input to the linker
	Generator Generator
}

// A Summary says how a command was run.
type Summary struct {
	// Sources and Output are the files that the command seems to compile, and the value of its -o.
	Sources []string
	Output  string
	// Straight is why the command went to the compiler as it was typed, so that no rewrite counted; or "".
	Straight string
	// CompilerTime is the time of the steps that made the output. The rest is what the launcher added.
	CompilerTime time.Duration
}

// A CompilerError says that the compiler failed, and has printed why if it could.
type CompilerError struct {
	Cause error
}

func (e *CompilerError) Error() string { return e.Cause.Error() }

// Status returns the compiler's exit status, unless it never started or was killed.
func (e *CompilerError) Status() (status int, exited bool) { return llvmtool.ExitStatus(e.Cause) }

// A straight is the reason why a command must go straight to the compiler.
type straight string

func (s straight) Error() string { return string(s) }

const stepFailed straight = "a step failed when it was run apart"

// maxStdin is the largest source that clang can read.
const maxStdin = 1<<31 - 1

// A session is one command under way.
type session struct {
	*Launcher
	Summary
	compiler       llvmtool.Tool
	args           []string
	hints          hints
	scratch        string
	stdin          []byte // nil until a compile has read it
	stdout, stderr bytes.Buffer
}

// Run runs a compiler. The error is a [*CompilerError], or else the rewrite's or the system's.
func (l *Launcher) Run(ctx context.Context, compiler string, args []string) (Summary, error) {
	s := &session{Launcher: l, compiler: llvmtool.Tool(compiler), args: args, hints: readHints(args)}
	s.Sources, s.Output = s.hints.sources(), s.hints.output()
	err := s.runEitherWay(ctx)
	return s.Summary, err
}

func (s *session) runEitherWay(ctx context.Context) error {
	err := s.runSplit(ctx)
	reason, goesStraight := errors.AsType[straight](err)
	codegen, codegenFailed := errors.AsType[*codegenError](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case goesStraight:
		return s.runStraight(ctx, reason)
	case codegenFailed:
		err = s.runStraight(ctx, "the code generator refused the rewritten IR")
		if err == nil {
			fmt.Fprintf(s.Stderr, "eqsat: warning: compiled without eqsat, because %v\n", codegen)
		}
		return err
	}
	_, _ = s.stderr.WriteTo(s.Stderr) // there is nowhere to report that it is closed
	_, printErr := s.stdout.WriteTo(s.Stdout)
	return cmp.Or(err, printErr)
}

func (s *session) runStraight(ctx context.Context, reason straight) error {
	s.Straight, s.CompilerTime = string(reason), 0
	call := llvmtool.Call{Args: s.args, Stdin: s.Stdin, Stdout: s.Stdout, Stderr: s.Stderr, Foreground: true}
	if s.stdin != nil {
		call.Stdin = bytes.NewReader(s.stdin)
	}
	defer s.charge(time.Now())
	if err := s.compiler.Call(ctx, call); err != nil {
		return &CompilerError{err}
	}
	return nil
}

// charge counts the time since a step began as the compiler's.
func (s *session) charge(start time.Time) { s.CompilerTime += time.Since(start) }

func (s *session) runSplit(ctx context.Context) (err error) {
	reason := s.hints.obstacle()
	if reason != "" {
		return reason
	}
	s.scratch, err = os.MkdirTemp("", "eqsat-cc-")
	if err != nil {
		return fmt.Errorf("making a temporary folder: %w", err)
	}
	defer os.RemoveAll(s.scratch)
	done, err := s.takeShortcut(ctx)
	if done {
		return err
	}
	s.stdout.Reset()
	s.stderr.Reset()
	s.CompilerTime = 0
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
		s.stdin, err = infile.Read(s.Stdin, "<stdin>", maxStdin)
		if err != nil {
			return err
		}
		call.Stdin = bytes.NewReader(s.stdin)
	}
	defer s.charge(time.Now())
	if llvmtool.Tool(j[0]).Call(ctx, call) != nil {
		return stepFailed
	}
	return nil
}

// generate rewrites the module that a job's first half left, and runs the second half.
func (s *session) generate(ctx context.Context, j job) error {
	text, err := os.ReadFile(s.modulePath())
	if err != nil {
		return stepFailed
	}
	file := diag.File{Name: "the IR of " + j.input(), Text: text}
	module := Module{File: file, Source: j.input(), Generator: Generator{j}}
	if !strings.HasPrefix(j.output(), s.scratch) {
		module.Output = j.output()
	}
	text, err = s.Rewrite(ctx, module)
	if err != nil {
		return err
	}
	defer s.charge(time.Now())
	printed, messages, err := module.Generator.run(ctx, j.codegenFlags(), j.output(), text)
	if len(messages) > 0 {
		// Without the source, a warning about inline assembly or a large frame has no place.
		return straight("the code generator has a message")
	}
	s.stdout.Write(printed)
	return err
}

func (s *session) modulePath() string { return filepath.Join(s.scratch, "module.ll") }
