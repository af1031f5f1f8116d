package main

import (
	"os"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// A subject is a machine, as the model and as LLVM know it.
type subject struct {
	machine  pipeline.Machine
	features targets.Features
	model    *cost.Model
	compiler machine.Compiler
	opt      llvmtool.Tool
	lines    []*targets.Instruction // those that hold on the machine
	address  ir.Type                // its widest integer, which indexes memory
}

// load returns a built-in machine, or the first one in a file. A cpu replaces the machine's own.
func load(name, cpu string) (*subject, error) {
	if slices.Contains(targets.Names(), name) {
		target, m, err := targets.Named(name)
		if err != nil {
			return nil, err
		}
		return newSubject(target, m, cpu)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	target, err := targets.Parse(diag.File{Name: name, Text: text})
	if err != nil {
		return nil, err
	}
	return newSubject(target, target.Machines[0], cpu)
}

func newSubject(target *targets.Target, m targets.Machine, cpu string) (s *subject, err error) {
	if cpu != "" {
		m.Features = append(slices.Clone(m.Features), cpu)
		m.LLC = append(slices.Clone(m.LLC), "-mcpu="+cpu)
	}
	chosen := *target
	chosen.Machines = []targets.Machine{m}
	s = &subject{machine: pipeline.Machine{Custom: &chosen}}
	s.features = target.Features(m.Features...)
	s.model, s.lines = cost.NewModel(target, s.features), target.Select(s.features)
	for _, t := range s.model.Legal() {
		if t.IsInt() && !t.IsVector() && t.Bits > s.address.Bits {
			s.address = t
		}
	}
	s.compiler, err = machine.For(m)
	if err != nil {
		return nil, err
	}
	s.opt, err = llvmtool.Find("opt")
	return s, err
}
