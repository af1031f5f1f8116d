package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/launcher"
)

const aboutCC = `Runs a clang command, with eqsat between the optimizer and the code generator. The files,
messages and exit status are the compiler's own. A command that eqsat cannot help, such as
linking, -O0, LTO or another compiler's, is run as it is. Flags for eqsat come before COMPILER.

    make CC="eqsat cc clang"
    cmake -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_LAUNCHER="eqsat;cc"`

func runCC(ctx context.Context, args []string) error {
	flags := newFlags("cc [flags] COMPILER [arguments]", aboutCC)
	optimizer := addOptimizerFlags(flags)
	optimizer.quiet = true // a configure script takes any message for a failure
	if err := flags.Parse(args); err != nil {
		return flags.explain(err)
	}
	if flags.NArg() == 0 {
		return flags.wrongOperands()
	}
	if err := optimizer.load(); err != nil {
		return err
	}
	l := launcher.Launcher{
		Rewrite: optimizer.rewrite, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Color: isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == "",
	}
	err := l.Run(ctx, flags.Arg(0), flags.Args()[1:])
	if failure, ok := errors.AsType[*launcher.CompilerError](err); ok {
		if status, exited := failure.Status(); exited {
			return exitError(status)
		}
	}
	return err
}

// rewrite leaves alone a module that eqsat cannot read, so that a new clang does not break a build.
func (o *optimizer) rewrite(ctx context.Context, module diag.File) ([]byte, error) {
	result, err := o.run(ctx, source{moduleFile: moduleFile{File: module}, label: module.Name})
	if fault, ok := errors.AsType[*diag.Error](err); ok && fault.File == module.Name {
		fmt.Fprintf(os.Stderr, "eqsat: warning: cannot read line %d of %s, so it stays as it is: %s\n", fault.Line, fault.File, fault.Message)
		return module.Text, nil
	}
	if err != nil {
		return nil, err
	}
	return result.Bytes(), nil
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
