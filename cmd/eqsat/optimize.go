package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/tool/bitcode"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

const aboutOptimize = `Reads a module of LLVM IR from FILE, or from standard input if that is - or missing, and
rewrites its pure code to the form whose machine code is shortest. Run it between
opt and llc. The module may be text or bitcode. Flags may come before or after FILE.`

func runOptimize(ctx context.Context, args []string) error {
	flags := newFlags("optimize [flags] [FILE]", aboutOptimize)
	optimizer, output := addOptimizerFlags(flags), addModuleOutputFlags(flags)
	remarksPath := flags.String("pass-remarks-output", "", "write optimization remarks to `file`, in LLVM's YAML")
	operands, err := flags.parse(args, 0, 1)
	if err != nil {
		return err
	}
	if output.text && output.bitcode {
		return usagef("-S asks for text and -emit-bitcode for bitcode; give one of them")
	}
	optimizer.optionFlags.OmitRules = true
	if err := optimizer.load(); err != nil {
		return err
	}
	input, err := readModule(ctx, append(operands, "-")[0])
	if err != nil {
		return err
	}
	module := source{moduleFile: input, label: input.Name}
	done, err := optimizer.run(ctx, module)
	if err == nil && *remarksPath != "" {
		err = writeRemarks(ctx, *remarksPath, done)
	}
	if err := cmp.Or(err, checkModulePath(output.path, input.Name)); err != nil {
		return err
	}
	return output.write(ctx, input, done.Result, optimizer.release(module, done.LLVMVersion()))
}

// A moduleOutput says where a module goes, and in which form.
type moduleOutput struct {
	path                 string
	text, bitcode, force bool
}

func addModuleOutputFlags(flags flagSet) *moduleOutput {
	o := new(moduleOutput)
	flags.StringVar(&o.path, "o", "-",
		"write the module to `file`: as text to *.ll, as bitcode to *.bc, and otherwise as it came")
	flags.BoolVar(&o.text, "S", false, "write text")
	flags.BoolVar(&o.bitcode, "emit-bitcode", false, "write bitcode")
	flags.BoolVar(&o.force, "f", false, "write bitcode even to a terminal")
	return o
}

func (o *moduleOutput) wantsBitcode(input moduleFile) bool {
	switch extension := filepath.Ext(o.path); {
	case o.text || o.bitcode:
		return o.bitcode
	case extension == ".ll" || extension == ".bc":
		return extension == ".bc"
	default:
		return input.bitcode != nil
	}
}

func (o *moduleOutput) write(ctx context.Context, in moduleFile, result *eqsat.Result, release llvmtool.Release) error {
	switch {
	case !o.wantsBitcode(in):
		return streamOutput(ctx, o.path, result.Print)
	case o.path == "-" && !o.force && isTerminal(os.Stdout):
		return usagef("bitcode would garble the terminal; give -S for text, -o FILE, or -f to write it anyway")
	case in.bitcode != nil && !result.Changed() && bitcode.Release(in.bitcode) <= release.Major:
		return streamOutput(ctx, o.path, printer(in.bitcode))
	}
	code, err := bitcode.Assemble(ctx, result.Bytes(), release)
	if err != nil {
		return err
	}
	written := bitcode.Release(code)
	if release.Major != 0 && written > release.Major {
		printNotes(fmt.Sprintf("the bitcode needs LLVM %d: llvm-as-%d is not installed, or cannot read the text",
			written, release.Major))
	}
	return streamOutput(ctx, o.path, printer(code))
}
