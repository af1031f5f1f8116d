package scan

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/irtext"
	"github.com/eqsat-go/eqsat/internal/check/shrink"
	"github.com/eqsat-go/eqsat/ir"
)

// A candidate is a region that stands alone, and may become the example of its cause.
type candidate struct {
	optimizer
	origin  Origin
	machine string
	fixed   string // the attributes that shrinking must leave
	// The excerpt has all of the region, and the minimal function only what the optimizer needs of it.
	excerpt, minimal *ir.Module
	allowed          []string // the rules behind the region
	rules            []string // those behind the minimal function
}

// An extent is how much of its function a region takes along.
type extent struct {
	flat  bool
	depth int // of the operands, whose facts or tiles a rewrite may need
}

// extents has the smallest first.
var extents = []extent{{true, 0}, {true, 2}, {false, 0}, {false, 2}, {true, 8}, {false, 8}}

// maxTriedBytes bounds the shrinking of one region, as the size of all the modules that are tried.
// A larger result is still a true example.
const maxTriedBytes = 1 << 19

// reduce returns nil if no excerpt of the region gets shorter by the region's rules.
func (o optimizer) reduce(ctx context.Context, module *ir.Module, r region) (*candidate, error) {
	var f ir.Function
	if err := module.ParseFunction(r.function, &f); err != nil {
		return nil, err
	}
	c := &candidate{optimizer: o, machine: r.kind.machine, fixed: fixedAttributes(&f), allowed: r.rules}
	c.origin = Origin{module.File.Name, f.Definition.Name, r.source}
	var err error
	shows := func(m *ir.Module, last shrink.Effect) bool {
		result, failure := o.rewrite(ctx, m, within(c.allowed))
		err = cmp.Or(err, failure)
		// Rewiring could turn any miss into a plainer one that the code never had, such as (not (not x)).
		if !result.changed || last == shrink.Rewires && !slices.Equal(result.rules, c.rules) {
			return false
		}
		c.rules = result.rules
		return true
	}
	for _, e := range extents {
		kept := e.around(&f, r.values)
		excerpt := shrink.Excerpt{Flat: e.flat, Name: sourceName, Attributes: attributesOf(&f)}
		excerpt.Keeps = func(v ir.ValueID) bool { return kept[v] }
		// An excerpt of some rare constructs cannot be read, and then a larger one may.
		c.excerpt, _ = parse(excerpt.Of(&f))
		if c.excerpt != nil && shrink.IsValid(c.excerpt) && shows(c.excerpt, shrink.Removes) {
			minimal, failure := c.shrink(c.excerpt, shows)
			c.minimal = minimal
			return c, cmp.Or(err, failure)
		}
	}
	return nil, err
}

// shrink keeps to the candidate's CPU, and leaves a loop its exit: Alive2 can say little without one.
func (c *candidate) shrink(module *ir.Module, holds shrink.Property) (*ir.Module, error) {
	budget := maxTriedBytes
	return shrink.Function(module, 0, func(m *ir.Module, last shrink.Effect) bool {
		budget -= len(m.File.Text)
		has := func(text string) bool { return bytes.Contains(m.File.Text, []byte(text)) }
		return budget >= 0 && has(c.fixed) && has("  ret ") && holds(m, last)
	})
}

// around marks some values, their operands, and the loads and stores whose addresses they are.
func (e extent) around(f *ir.Function, values []ir.ValueID) []bool {
	kept := make([]bool, len(f.Instrs))
	for range e.depth + 1 {
		var next []ir.ValueID
		for _, v := range values {
			if v == ir.NoValue || kept[v] || !isComputation(f.Instrs[v].Op) {
				continue
			}
			kept[v] = true
			for _, operand := range f.Operands(v) {
				next = append(next, operand.Value)
			}
		}
		values = next
	}
	for v := range ir.ValueID(len(f.Instrs)) {
		if op := f.Instrs[v].Op; op == ir.Load || op == ir.Store || op == ir.Ret {
			usesKept := func(operand ir.Operand) bool { return operand.Value != ir.NoValue && kept[operand.Value] }
			kept[v] = kept[v] || slices.ContainsFunc(f.Operands(v), usesKept)
		}
	}
	return kept
}

func isComputation(op ir.Op) bool {
	return op.Pure() || op == ir.Phi || op == ir.Load || op == ir.OtherGEP
}

// maxCandidates is how many examples of a cause LLVM is asked about before it counts as unconfirmed.
const maxCandidates = 4

func (c *cause) wantsCandidate(machine string) bool {
	isFor := func(old *candidate) bool { return old.machine == machine }
	return len(c.candidates) < maxCandidates && !slices.ContainsFunc(c.candidates, isFor)
}

// consider keeps the shortest candidate for each machine, and then others while there is room.
func (c *cause) consider(found *candidate) {
	isSame := func(old *candidate) bool { return bytes.Equal(old.excerpt.File.Text, found.excerpt.File.Text) }
	if slices.ContainsFunc(c.candidates, isSame) {
		return
	}
	c.candidates = append(c.candidates, found)
	slices.SortStableFunc(c.candidates, func(a, b *candidate) int {
		return cmp.Or(lines(a.minimal)-lines(b.minimal), lines(a.excerpt)-lines(b.excerpt))
	})
	var firsts, others []*candidate
	for _, next := range c.candidates {
		if slices.ContainsFunc(firsts, func(first *candidate) bool { return first.machine == next.machine }) {
			others = append(others, next)
		} else {
			firsts = append(firsts, next)
		}
	}
	c.candidates = append(firsts, others...)[:min(len(c.candidates), maxCandidates)]
}

func lines(m *ir.Module) int { return bytes.Count(m.File.Text, []byte("\n")) }

// fixedAttributes name the CPU, and spare the assembly its unwind tables.
func fixedAttributes(f *ir.Function) string {
	if f.Attributes.CPU == "" {
		return "nounwind"
	}
	return `nounwind "target-cpu"=` + irtext.Quote(f.Attributes.CPU)
}

// attributesOf spells those that the cost model reads, but not the many features that clang lists as absent.
func attributesOf(f *ir.Function) string {
	text := fixedAttributes(f)
	if f.Attributes.MinSize {
		text += " minsize"
	}
	if f.Attributes.OptSize {
		text += " optsize"
	}
	if f.Attributes.Reciprocals != "" {
		text += ` "reciprocal-estimates"=` + irtext.Quote(f.Attributes.Reciprocals)
	}
	isAbsent := func(name string) bool { return !strings.HasPrefix(name, "+") }
	if present := slices.DeleteFunc(strings.Split(f.Attributes.Features, ","), isAbsent); len(present) > 0 {
		text += ` "target-features"=` + irtext.Quote(strings.Join(present, ","))
	}
	return text
}
