package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/launcher"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

const aboutCC = `Runs a clang command, with eqsat between the optimizer and the code generator. The files,
messages and exit status are the compiler's own. A command that eqsat cannot help, such as
linking, -O0, LTO or another compiler's, is run as it is. Flags for eqsat come before COMPILER,
or in the environment variable EQSAT_CC_FLAGS.

    make CC="eqsat cc clang"
    cmake -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_LAUNCHER="eqsat;cc"
    CCACHE_PREFIX=eqsat make CC="ccache clang"`

// A compilation is one command of eqsat cc.
type compilation struct {
	*optimizer
	reportFolder string
	wantsRemarks bool
	start        time.Time
	units        []unit
}

// A unit is one source that reached the optimizer.
type unit struct {
	source, output string
	outcome        // it has no result if the IR could not be read
}

func runCC(ctx context.Context, args []string) error {
	flags := newFlags("cc [flags] COMPILER [arguments]", aboutCC)
	c := &compilation{optimizer: addOptimizerFlags(flags), start: time.Now()}
	flags.StringVar(&c.reportFolder, "report", "", "record each file in this `folder`, for eqsat report")
	flags.BoolVar(&c.wantsRemarks, "remarks", false, "write remarks beside each object, as NAME"+remarksSuffix)
	if err := flags.Parse(append(strings.Fields(os.Getenv("EQSAT_CC_FLAGS")), args...)); err != nil {
		return flags.explain(err)
	}
	if flags.NArg() == 0 {
		return flags.wrongOperands()
	}
	c.quiet = true // a configure script takes any message for a failure
	c.countsBytes = c.reportFolder != ""
	c.optionFlags.OmitRules = c.reportFolder == "" && !c.wantsRemarks
	if err := c.load(); err != nil {
		return err
	}
	return c.launch(ctx, flags.Arg(0), flags.Args()[1:])
}

func (c *compilation) launch(ctx context.Context, compiler string, args []string) error {
	l := launcher.Launcher{
		Rewrite: c.rewrite, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Color: isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == "",
	}
	summary, err := l.Run(ctx, compiler, args)
	if failure, ok := errors.AsType[*launcher.CompilerError](err); ok {
		if status, exited := failure.Status(); exited {
			return exitError(status)
		}
	}
	if err != nil {
		return err
	}
	return c.giveAccount(ctx, summary)
}

// rewrite leaves alone a module that eqsat cannot read, so that a new clang does not break a build.
func (c *compilation) rewrite(ctx context.Context, module launcher.Module) ([]byte, error) {
	done, err := c.run(ctx, source{moduleFile{File: module.File}, module.Source, module.Generator})
	c.units = append(c.units, unit{module.Source, module.Output, done})
	if fault, ok := errors.AsType[*diag.Error](err); ok && fault.File == module.Name {
		const format = "eqsat: warning: cannot read line %d of %s, so it stays as it is: %s\n"
		fmt.Fprintf(os.Stderr, format, fault.Line, fault.File, fault.Message)
		return module.Text, nil
	}
	if err != nil {
		return nil, err
	}
	return done.Bytes(), nil
}

// asPrefixCommand turns the arguments with which ccache runs its prefix command into those of eqsat cc,
// and leaves any others alone. Ccache replaces each word of CCACHE_PREFIX by the program of that name:
// "eqsat" gets the compiler's path, and "eqsat cc" gets the path of cc before that.
func asPrefixCommand(args []string) []string {
	if len(args) == 0 || !llvmtool.IsProgramPath(args[0]) {
		return args
	}
	if filepath.Base(args[0]) == "cc" && len(args) > 1 && llvmtool.IsProgramPath(args[1]) {
		args = args[1:]
	}
	return slices.Concat([]string{"cc"}, args)
}
