package launcher

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// A Generator is the second half of a compile: the compiler's own code generator, with the command's
// flags. Its methods write no file.
type Generator struct{ job job }

// Assemble returns the assembly of a module, with LLVM's comments.
func (g Generator) Assemble(ctx context.Context, module []byte) ([]byte, error) {
	return g.try(ctx, "-S", module)
}

// Object returns the object file of a module.
func (g Generator) Object(ctx context.Context, module []byte) ([]byte, error) {
	return g.try(ctx, "-emit-obj", module)
}

func (g Generator) try(ctx context.Context, action string, module []byte) ([]byte, error) {
	flags := without(g.job.codegenFlags(), "-split-dwarf-output")
	flags = slices.DeleteFunc(flags, func(flag string) bool {
		return flag == "-fno-verbose-asm" || slices.Contains(codegenActions, flag)
	})
	output, _, err := g.run(ctx, append(flags, action), "-", module)
	return output, err
}

// run gives a module to the code generator. If that fails, the error is a [*codegenError].
func (g Generator) run(ctx context.Context, flags []string, to string, text []byte) (stdout, stderr []byte, err error) {
	var printed, messages bytes.Buffer
	err = llvmtool.Tool(flags[0]).Call(ctx, llvmtool.Call{
		Args:  slices.Concat(flags[1:], []string{"-o", to, "-x", "ir", "-"}),
		Stdin: bytes.NewReader(text), Stdout: &printed, Stderr: &messages,
	})
	if err != nil {
		const format = "on the rewritten IR of %s, %v\n%s"
		return nil, nil, &codegenError{fmt.Sprintf(format, g.job.input(), err, bytes.TrimSpace(messages.Bytes()))}
	}
	return printed.Bytes(), messages.Bytes(), nil
}

// A codegenError is a failure to generate code. It is the rewrite's fault if the compiler alone succeeds.
type codegenError struct{ message string }

func (e *codegenError) Error() string { return e.message }
