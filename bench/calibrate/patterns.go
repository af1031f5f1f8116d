package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/instance"
	"github.com/eqsat-go/eqsat/internal/check/irtext"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// A probe is one line of a target on one type, in a function of its own.
type probe struct {
	line       *targets.Instruction
	on         ir.Type
	program    *instance.Instance
	model, llc float64
}

func (p probe) gap() float64 { return math.Abs(p.model - p.llc) }

// probes builds each line that holds on the machine, on every type that it has a price for.
// It also returns the lines that it can build on no type.
func (s *subject) probes() (probes []probe, unbuilt []*targets.Instruction) {
	for _, line := range s.lines {
		built := s.probesOf(line, func(legal ir.Type) []ir.Type { return []ir.Type{legal} })
		if len(built) == 0 {
			built = s.probesOf(line, pricedAs)
		}
		if len(built) == 0 {
			unbuilt = append(unbuilt, line)
		}
		probes = append(probes, built...)
	}
	return probes, unbuilt
}

func (s *subject) probesOf(line *targets.Instruction, types func(legal ir.Type) []ir.Type) (probes []probe) {
	for _, legal := range s.model.Legal() {
		for _, t := range types(legal) {
			if program := s.instantiate(line, t, legal); program != nil {
				probes = append(probes, probe{line: line, on: t, program: program})
			}
		}
	}
	return probes
}

// pricedAs returns other types that take the price of a legal one: its masks, the integers that are
// promoted to it, and a vector that is split into it.
func pricedAs(legal ir.Type) []ir.Type {
	switch {
	case legal.IsVector():
		return []ir.Type{legal.WithElement(ir.Bool)}
	case legal == ir.Bool:
		return nil
	case legal == ir.IntType(32):
		return []ir.Type{ir.IntType(8), ir.IntType(16), legal.Vector(2)}
	default:
		return []ir.Type{legal.Vector(2)}
	}
}

// A meter counts the instructions or the bytes of each function of a module.
type meter struct {
	count    func(ctx context.Context, module []byte) (map[string]int, error)
	unit     float64 // what it counts for a price of 1
	unpriced int     // and for each instruction that is [unpriced]
}

func (s *subject) measure(ctx context.Context, probes []probe) error {
	return s.measureBy(ctx, probes, meter{s.compiler.Count, 1, 1})
}

// measureBy prices each probe and compiles it. From both figures it takes those of a frame: the same
// function without the line's work.
func (s *subject) measureBy(ctx context.Context, probes []probe, m meter) error {
	var module irtext.Builder
	names := map[string]string{} // of the functions, by their text
	add := func(program *instance.Instance) string {
		text := program.Function("f")
		if names[text] == "" {
			names[text] = fmt.Sprint("f", len(names))
			program.Write(&module, names[text])
		}
		return names[text]
	}
	var pricer cost.Pricer
	whole, frames := make([]string, len(probes)), make([]string, len(probes))
	for i, p := range probes {
		whole[i], frames[i] = add(p.program), add(frameOf(p.program))
		probes[i].model = m.unit * pricer.Price(s.model, &p.program.Program)
	}
	counts, err := m.count(ctx, []byte(module.String()))
	for i, p := range probes {
		probes[i].llc = float64(counts[whole[i]] - counts[frames[i]] - m.unpriced*unpriced(p.program))
	}
	return err
}

// frameOf gives the program's user an operand that takes no work.
func frameOf(program *instance.Instance) *instance.Instance {
	frame, use := instance.New(), program.Uses[0]
	switch t := program.TypeOf(use.Value); use.Consumer {
	case ir.Load:
		frame.Access(frame.Input(t), program.Pool.Type(use.Accessed))
	case ir.Br:
		frame.Use(ir.Br, frame.Constant(ir.Splat(t, one)))
	default:
		frame.Use(use.Consumer, frame.Input(t))
	}
	return frame
}

// unpriced counts the instructions that a program has beyond its frame, and that the model leaves
// out since no rewrite can remove them: a jump, and the loads that give its inputs.
func unpriced(program *instance.Instance) (count int) {
	if program.Uses[0].Consumer == ir.Br {
		count++
	}
	for _, v := range program.Values {
		if v.Op == code.Input && v.FromMemory {
			count++
		}
	}
	return count
}

// describe spells a line up to its prices, and adds the operator that its "also" put in.
func (s *subject) describe(line *targets.Instruction) string {
	text := s.model.Target.File.Text
	rest := text[line.Pattern.Offset:]
	end := bytes.IndexAny(rest, " \t")
	if line.Pattern.Kind == pattern.Operation {
		end = bytes.LastIndexByte(rest[:bytes.IndexAny(append(slices.Clip(rest), '\n'), ";\n")], ')') + 1
	}
	written := strings.Join(strings.Fields(string(text[line.Offset:line.Pattern.Offset+end])), " ")
	words := strings.FieldsFunc(written, func(r rune) bool { return strings.ContainsRune(" ().:", r) })
	for t := range line.Pattern.All() {
		name, _, _ := strings.Cut(t.Op.String(), ".")
		if t.Kind == pattern.Operation && !slices.Contains(words[1:], name) {
			return written + " as " + t.Op.String()
		}
	}
	return written
}
