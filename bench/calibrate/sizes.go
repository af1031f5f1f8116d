package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/targets"
)

// sizeLevels gives the attributes of a function under -Os and under -Oz. They are features too.
var sizeLevels = [][]string{{targets.OptSize}, {targets.OptSize, "minsize"}}

// unpricedBytes is the size of a short jump, and of a load, on the machines whose instructions differ in size.
const unpricedBytes = 2

// sizeProbes builds each line at each of its sizes, in functions that have some attributes. Their figures are bytes.
func (s *subject) sizeProbes(ctx context.Context, attributes []string) ([]probe, error) {
	target, features := s.model.Target, maps.Clone(s.features)
	for _, name := range attributes {
		features[name] = true
	}
	small := *s
	small.model, small.lines = cost.NewModel(target, features), target.Select(features)
	probes, _ := small.probes()
	probes = slices.DeleteFunc(probes, func(p probe) bool { return p.line.Size == nil })
	countBytes := func(ctx context.Context, module []byte) (map[string]int, error) {
		text := strings.ReplaceAll(string(module), " nounwind", " nounwind "+strings.Join(attributes, " "))
		functions, err := machine.Measure(ctx, s.compiler, []byte(text), true)
		counts := map[string]int{}
		for name, code := range functions {
			counts[name] = code.Bytes
		}
		return counts, err
	}
	return probes, small.measureBy(ctx, probes, meter{countBytes, targets.BytesPerInstruction, unpricedBytes})
}

func (s settings) reportSizes(ctx context.Context, w io.Writer, subject *subject) error {
	for _, attributes := range sizeLevels {
		probes, err := subject.sizeProbes(ctx, attributes)
		if err != nil || len(probes) == 0 {
			return err
		}
		near := 0
		for _, p := range probes {
			if p.gap() <= 1 {
				near++
			}
		}
		fmt.Fprintf(w, "  sizes under %s: %d of %d within a byte\n", attributes[len(attributes)-1], near, len(probes))
		subject.listWorst(w, probes, s.worst)
	}
	return nil
}
