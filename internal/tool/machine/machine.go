// Package machine measures the code that LLVM emits for each function of a module: its instructions,
// its bytes, and the cycles of its loops. Every instruction counts, register copies too; only padding
// and waits are left out.
package machine

import (
	"context"
	"fmt"
	"strings"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/targets"
)

// A Compiler is llc, set up for one machine.
type Compiler struct {
	LLC llvmtool.Tool
	// Flags are -mtriple, -mcpu and -mattr. With none, llc follows the module.
	Flags []string
}

// New finds llc. If it is not installed, the error is [llvmtool.ErrMissing].
func New(flags ...string) (Compiler, error) {
	llc, err := llvmtool.Find("llc")
	return Compiler{llc, flags}, err
}

// Named returns the compiler for a built-in machine.
func Named(name string) (Compiler, error) {
	_, m, err := targets.Named(name)
	if err != nil {
		return Compiler{}, err
	}
	return For(m)
}

// For returns the compiler for a machine whose description has an llc line.
func For(m targets.Machine) (Compiler, error) {
	if len(m.LLC) == 0 {
		return Compiler{}, fmt.Errorf("llc cannot compile for %s: its description has no llc line", m.Name)
	}
	return New(m.LLC...)
}

// Assemble returns the assembly that llc -O2 emits for a module.
func (c Compiler) Assemble(ctx context.Context, module []byte) ([]byte, error) {
	return c.LLC.Run(ctx, module, append([]string{"-O2", "-o", "-"}, c.Flags...)...)
}

// Object returns the object file that llc -O2 emits for a module.
func (c Compiler) Object(ctx context.Context, module []byte) ([]byte, error) {
	return c.LLC.Run(ctx, module, append([]string{"-O2", "-filetype=obj", "-o", "-"}, c.Flags...)...)
}

// Flag returns the value that llc takes for a flag such as "-mcpu", or "".
func (c Compiler) Flag(name string) (value string) {
	for _, flag := range c.Flags {
		given, found := strings.CutPrefix(flag, name+"=")
		if found {
			value = given
		}
	}
	return value
}

// Count returns the number of instructions in each function of a module; see [CountOf].
func (c Compiler) Count(ctx context.Context, module []byte) (map[string]int, error) {
	functions, err := Measure(ctx, c, module, false)
	counts := map[string]int{}
	for name, code := range functions {
		counts[name] = len(code.Instructions)
	}
	return counts, err
}

// CountOf looks up a function in what [Compiler.Count] returned.
func CountOf(counts map[string]int, function string) (count int, found bool) {
	count, found = counts[unescaped(function)]
	return count, found
}
