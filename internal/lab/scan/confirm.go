package scan

import (
	"context"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
)

// A Confirmation is llc's code for an example after opt -O2, and its shorter code once eqsat has run too.
type Confirmation struct {
	Version string   `json:"version"`         // of LLVM
	Flags   []string `json:"flags,omitempty"` // of both tools
	Before  []string `json:"before"`
	After   []string `json:"after"`
}

// LLVM is the tools that confirm a miss.
type LLVM struct {
	opt     llvmtool.Tool
	llc     machine.Compiler
	version string
}

// FindLLVM looks for opt and llc, of the release that the settings name. If one is not installed, the
// error is [llvmtool.ErrMissing].
func FindLLVM(ctx context.Context, settings pipeline.Settings) (tools *LLVM, err error) {
	tools = new(LLVM)
	m, release := settings.Machine, llvmtool.Release{Major: settings.Config.LLVMVersion}
	tools.llc.Flags, err = machine.Flags(m.Name, m.Custom, m.Triple, m.CPU, m.Attributes)
	if err == nil {
		tools.opt, err = release.Find(ctx, "opt")
	}
	if err == nil {
		tools.llc.LLC, err = release.Find(ctx, "llc")
	}
	if err == nil {
		tools.version, err = versionOf(ctx, tools.llc.LLC)
	}
	return tools, err
}

// versionOf returns the line of a tool's banner that names the release.
func versionOf(ctx context.Context, tool llvmtool.Tool) (string, error) {
	ctx, cancel := llvmtool.WithPatience(ctx, 0)
	defer cancel()
	banner, err := tool.Run(ctx, nil, "--version")
	for line := range strings.Lines(string(banner)) {
		if strings.Contains(line, "LLVM version") {
			return strings.TrimSpace(line), err
		}
	}
	return "LLVM", err
}

// confirm returns nil if LLVM does as well by itself.
func (s *Scan) confirm(ctx context.Context, e example, tools *LLVM) (*Confirmation, error) {
	ctx, cancel := llvmtool.WithPatience(ctx, len(e.text))
	defer cancel()
	greedy, err := tools.opt.Run(ctx, []byte(e.text), append([]string{"-O2", "-S"}, tools.llc.Flags...)...)
	if err != nil {
		return nil, err
	}
	better, err := s.optimize(ctx, greedy)
	if err != nil || slices.Equal(better, greedy) {
		return nil, err
	}
	var code [2][]string
	for i, module := range [][]byte{greedy, better} {
		assembly, err := tools.llc.Assemble(ctx, module)
		if err != nil {
			return nil, err
		}
		code[i] = machine.Parse(assembly)[e.function].Instructions
	}
	if len(code[1]) == 0 || len(code[1]) >= len(code[0]) {
		return nil, nil
	}
	return &Confirmation{tools.version, tools.llc.Flags, code[0], code[1]}, nil
}

func (s *Scan) optimize(ctx context.Context, text []byte) ([]byte, error) {
	module, err := ir.Parse(diag.File{Name: "<opt's output>", Text: text})
	if err != nil {
		return nil, err
	}
	job, err := pipeline.NewJob(module, s.settings)
	if err != nil {
		return nil, err
	}
	outcomes, err := job.Run(ctx)
	if err != nil {
		return nil, err
	}
	return pipeline.Print(module, outcomes), nil
}
