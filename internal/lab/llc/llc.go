// Package llc counts the machine instructions of functions, for the machine that priced them.
package llc

import (
	"context"

	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
)

// NoMachine is the notice for a module of which [pipeline.Machine.IsReal] is false.
const NoMachine = "llc counts nothing where no real machine is named; give -target NAME or -target all"

// Flags returns those that make llc and opt work for a machine.
func Flags(m pipeline.Machine) ([]string, error) {
	return machine.Flags(m.Name, m.Custom, m.Triple, m.CPU, m.Attributes)
}

// Count compiles only some of a module's definitions. See [machine.CountOf] for the result.
func Count(ctx context.Context, compiler machine.Compiler, module *ir.Module, chosen []int) (map[string]int, error) {
	text, err := module.Extract(chosen...)
	if err != nil {
		return nil, err
	}
	ctx, cancel := llvmtool.WithPatience(ctx, len(text))
	defer cancel()
	return compiler.Count(ctx, text)
}
