package scan

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A function is one definition of a scanned module.
type function struct {
	index    int
	name     string
	identity string
	regions  []region
	savings  map[*cause]int // by llc
}

// A region is one that eqsat shortens.
type region struct {
	kind     kind
	function int
	rules    []string
	values   []ir.ValueID // its instructions, and the values that its new form takes from elsewhere
	saving   float64
	source   string
}

// Regions of one kind are taken to have one cause, so only the first is reduced.
type kind struct {
	machine string
	change
}

// A change sums up what a proposal does.
type change struct {
	rules   string
	removed string // the operators that go
}

// findRegions returns an entry for each of a job's functions.
func findRegions(ctx context.Context, job pipeline.Job) ([]function, error) {
	functions := make([]function, len(job.Module.Definitions))
	note := func(p pipeline.Proposal, saving float64) {
		f := p.Before.Function
		found := &functions[indexOf(f)]
		if found.regions == nil {
			found.index, found.name, found.identity = indexOf(f), f.Definition.Name, identity(f)
			found.savings = map[*cause]int{}
		}
		found.regions = append(found.regions, newRegion(p, saving))
	}
	job.NewEngine = func() pipeline.Engine { return &filter{onTaken: note} }
	_, err := job.Run(ctx)
	return functions, err
}

func indexOf(f *ir.Function) int {
	byStart := func(d ir.Definition, start uint32) int { return int(d.Span.Start) - int(start) }
	index, _ := slices.BinarySearchFunc(f.Module.Definitions, f.Span.Start, byStart)
	return index
}

// identity is the same for the copies of a function that several modules define, such as an inline one.
// Their texts differ in the numbers of attributes and metadata.
func identity(f *ir.Function) string {
	hash := sha256.New()
	fmt.Fprintln(hash, machineOf(f), f.Definition.Name)
	for v := range f.Instrs {
		hash.Write([]byte{byte(f.Instrs[v].Op), byte(f.Instrs[v].Type.Kind)})
		for _, operand := range f.Operands(ir.ValueID(v)) {
			if constant, isConstant := f.Constant(operand); isConstant {
				fmt.Fprintln(hash, constant)
			}
		}
	}
	return string(hash.Sum(nil))
}

func machineOf(f *ir.Function) string { return f.Module.Triple + " " + attributesOf(f) }

func newRegion(p pipeline.Proposal, saving float64) region {
	f := p.Before.Function
	r := region{kind: kindOf(p), function: indexOf(f), rules: p.Rules, saving: saving}
	for _, v := range p.Before.Values {
		if v.IsInstruction() && v.Source != ir.NoValue {
			r.values = append(r.values, v.Source)
		}
	}
	for _, v := range p.After.Values {
		isSame := func(old code.Value) bool { return old.Source == v.Source }
		if v.Op == code.Input && v.Source != ir.NoValue && !slices.ContainsFunc(p.Before.Values, isSame) {
			r.values = append(r.values, v.Source)
		}
	}
	for _, v := range removed(p) {
		if file, line := f.Source(v.Source); line > 0 {
			r.source = fmt.Sprintf("%s:%d", file, line)
		}
	}
	return r
}

func kindOf(p pipeline.Proposal) kind {
	operators := map[string]bool{}
	for _, v := range removed(p) {
		operators[v.Op.String()] = true
	}
	sorted := slices.Sorted(maps.Keys(operators))
	return kind{machineOf(p.Before.Function), change{strings.Join(p.Rules, " "), strings.Join(sorted, " ")}}
}

// removed returns the instructions that a proposal takes out or moves.
func removed(p pipeline.Proposal) (gone []code.Value) {
	for _, old := range p.Before.Values {
		stays := func(v code.Value) bool { return v.Class == old.Class && v.Label == old.Label && v.Block == old.Block }
		if old.IsInstruction() && old.Source != ir.NoValue && !slices.ContainsFunc(p.After.Values, stays) {
			gone = append(gone, old)
		}
	}
	return gone
}
