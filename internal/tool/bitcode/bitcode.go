// Package bitcode converts between LLVM's bitcode and its text, through llvm-dis and llvm-as.
//
// LLVM reads older bitcode but never newer, so both conversions use the release that wrote the
// input, where that is installed.
package bitcode

import (
	"context"
	"fmt"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// Disassemble returns the text of a module.
func Disassemble(ctx context.Context, code []byte) ([]byte, error) {
	text, _, err := convert(ctx, "reading", "llvm-dis", Release(code), code)
	return text, err
}

// Assemble returns the bitcode of a module for a major release of LLVM, or for any if that is 0.
// If only another release is installed, it uses that one and exact is false.
func Assemble(ctx context.Context, text []byte, release int) (code []byte, exact bool, err error) {
	return convert(ctx, "writing", "llvm-as", release, text)
}

func convert(ctx context.Context, verb, name string, release int, input []byte) ([]byte, bool, error) {
	ctx, cancel := llvmtool.WithPatience(ctx, len(input))
	defer cancel()
	tool, exact, err := llvmtool.FindRelease(ctx, name, release)
	if err != nil {
		return nil, false, fmt.Errorf("%s bitcode needs %w\nhelp: install LLVM's tools (Debian's llvm-22), or use the text of IR", verb, err)
	}
	output, err := tool.Run(ctx, input, "-o", "-")
	if err == nil && len(output) == 0 {
		err = fmt.Errorf("%s wrote nothing", tool.Name())
	}
	return output, exact, err
}
