// Package machine counts the instructions that llc emits for each function of a module.
//
// The count leaves out copies between registers, padding and waits, which follow register
// allocation and scheduling rather than the form of the IR.
package machine

import (
	"context"
	"fmt"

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

// Count returns the number of instructions in each function of a module, by its symbol.
func (c Compiler) Count(ctx context.Context, module []byte) (map[string]int, error) {
	assembly, err := c.Assemble(ctx, module)
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for name, instructions := range Instructions(assembly) {
		counts[name] = len(instructions)
	}
	return counts, nil
}
