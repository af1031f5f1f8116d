package scan

import (
	"context"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/explain"
	"github.com/eqsat-go/eqsat/internal/llvmtool"
	"github.com/eqsat-go/eqsat/internal/machine"
	"github.com/eqsat-go/eqsat/internal/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A Confirmation is llc's code for an example after opt -O2, and its shorter code once eqsat has run too.
type Confirmation struct {
	Flags  []string `json:"flags,omitempty"` // of both tools
	Before []string `json:"before"`
	After  []string `json:"after"`
}

// LLVM is the tools that confirm a miss.
type LLVM struct {
	opt llvmtool.Tool
	llc machine.Compiler
}

// FindLLVM looks for opt and llc. If one is not installed, the error is [llvmtool.ErrMissing].
func FindLLVM(m pipeline.Machine) (tools *LLVM, err error) {
	tools = new(LLVM)
	flags, err := machine.Flags(m.Name, m.Custom, m.Triple, m.CPU, m.Attributes)
	if err == nil {
		tools.opt, err = llvmtool.Find("opt")
	}
	if err == nil {
		tools.llc, err = machine.New(flags...)
	}
	return tools, err
}

// Finish gives a miss its example: the first that LLVM confirms, if tools is not nil and one is.
func (s *Scan) Finish(ctx context.Context, m *Miss, tools *LLVM) (err error) {
	chosen := m.examples[0]
	for i := 0; tools != nil && m.Confirmation == nil && i < len(m.examples); i++ {
		if m.Confirmation, err = s.confirm(ctx, m.examples[i], tools); err != nil {
			return err
		}
		if m.Confirmation != nil {
			chosen = m.examples[i]
		}
	}
	module, err := ir.Parse(diag.File{Name: "<example>", Text: []byte(chosen.text)})
	if err != nil {
		return err
	}
	functions, _, err := explain.Module(ctx, module, s.settings, explain.Options{Function: chosen.function})
	m.Example, m.Rules = chosen.text, []string{}
	for _, f := range functions {
		m.Better = f.After
		for _, change := range f.Changes {
			for _, step := range change.Steps {
				m.Rules = append(m.Rules, step.Rule)
			}
		}
	}
	slices.Sort(m.Rules)
	m.Rules = slices.Compact(m.Rules)
	return err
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
		code[i] = machine.Instructions(assembly)[e.function]
	}
	if len(code[1]) >= len(code[0]) {
		return nil, nil
	}
	return &Confirmation{tools.llc.Flags, code[0], code[1]}, nil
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
