// Package bitcode converts between LLVM's bitcode and its text, through llvm-dis and llvm-as.
//
// LLVM reads older bitcode but never newer, so both conversions use the release that wrote the
// input, where that is installed.
package bitcode

import (
	"context"
	"errors"
	"fmt"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// Disassemble returns the text of a module.
func Disassemble(ctx context.Context, code []byte) ([]byte, error) {
	return convert(ctx, "reading", "llvm-dis", llvmtool.Release{Major: Release(code)}, code)
}

// Assemble returns the bitcode of a module. It is from a later release than the one asked for only if
// that is not binding, and is not installed or cannot read the text.
func Assemble(ctx context.Context, text []byte, release llvmtool.Release) ([]byte, error) {
	code, err := convert(ctx, "writing", "llvm-as", release, text)
	if err == nil && release.Binding && Release(code) > release.Major {
		const format = "writing bitcode for LLVM %d needs llvm-as-%[1]d: %w"
		return nil, fmt.Errorf(format, release.Major, llvmtool.ErrMissing)
	}
	return code, err
}

func convert(ctx context.Context, verb, name string, release llvmtool.Release, input []byte) ([]byte, error) {
	ctx, cancel := llvmtool.WithPatience(ctx, len(input))
	defer cancel()
	var output []byte
	err := release.Use(ctx, name, func(tool llvmtool.Tool) (err error) {
		output, err = tool.Run(ctx, input, "-o", "-")
		if err == nil && len(output) == 0 {
			return fmt.Errorf("%s wrote nothing", tool.Name())
		}
		return err
	})
	if errors.Is(err, llvmtool.ErrMissing) {
		const help = "help: install LLVM's tools (Debian's llvm-22), or use the text of IR"
		return nil, fmt.Errorf("%s bitcode needs %w\n%s", verb, err, help)
	}
	return output, err
}
