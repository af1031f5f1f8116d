// Package llccheck holds the optimizer's changes to what a code generator really emits. Of one or
// more rewritten versions of a module it picks, for each function, the shortest; or none, if the
// input is shorter.
package llccheck

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
)

// A Candidate is a rewritten version of a module.
type Candidate struct {
	Text    []byte
	Changed []bool // by index in the module's definitions
}

// A Judge compiles candidates and compares their code.
type Judge struct {
	Generator machine.Generator
	// Mix returns the text of the module with the functions that some verdicts keep.
	Mix func([]Verdict) []byte
	// Triple and CPU are what the generator compiles for, where the module does not decide.
	Triple, CPU string
	// NoSlower also refuses code that may be slower than the input's, except under minsize.
	NoSlower bool
	// AllBytes counts bytes even where they decide nothing.
	AllBytes bool
	// Threads is the most modules to compile at once; by default, one for each processor.
	Threads int
}

// A trial is one module before a judge.
type trial struct {
	Judge
	module     *ir.Module
	candidates []Candidate
	withBytes  bool
	before     machine.Module
	after      []machine.Module          // by candidate
	timers     map[string]*machine.Timer // by CPU
}

// Choose returns a verdict for each of a module's definitions. Of equals, it keeps the first candidate.
func (j Judge) Choose(ctx context.Context, module *ir.Module, candidates []Candidate) ([]Verdict, error) {
	t := &trial{Judge: j, module: module, candidates: candidates, timers: map[string]*machine.Timer{}}
	verdicts := make([]Verdict, len(module.Definitions))
	if !t.changesAny(func(*ir.Attributes) bool { return true }) {
		return verdicts, nil
	}
	t.withBytes = t.AllBytes || t.changesAny(wantsSize)
	if err := t.compileAll(ctx); err != nil {
		return nil, err
	}
	for i := range verdicts {
		verdicts[i] = t.judge(ctx, i)
	}
	if isOutlined(t.before) || slices.ContainsFunc(t.after, isOutlined) {
		if err := t.confirmTogether(ctx, verdicts); err != nil {
			return nil, err
		}
	}
	return verdicts, context.Cause(ctx)
}

func wantsSize(attributes *ir.Attributes) bool { return attributes.OptSize || attributes.MinSize }

// changesAny reports whether a candidate changes a function whose attributes pass a test.
func (t *trial) changesAny(test func(*ir.Attributes) bool) bool {
	for _, candidate := range t.candidates {
		for i, changed := range candidate.Changed {
			if changed && test(t.module.Definitions[i].Attributes) {
				return true
			}
		}
	}
	return false
}

func (t *trial) compileAll(ctx context.Context) error {
	t.after = make([]machine.Module, len(t.candidates))
	var inputErr error
	var group errgroup.Group
	group.SetLimit(cmp.Or(t.Threads, runtime.GOMAXPROCS(0)))
	group.Go(func() error {
		t.before, inputErr = t.compile(ctx, t.module.File.Text)
		return nil // it comes before any other, whichever was first
	})
	for i, candidate := range t.candidates {
		if slices.Contains(candidate.Changed, true) {
			group.Go(func() (err error) {
				t.after[i], err = t.compile(ctx, candidate.Text)
				return err
			})
		}
	}
	err := group.Wait()
	switch {
	case inputErr != nil:
		return fmt.Errorf("compiling the input: %w", inputErr)
	case err != nil:
		return fmt.Errorf("compiling the output: %w", err)
	}
	return nil
}

func (t *trial) compile(ctx context.Context, text []byte) (machine.Module, error) {
	ctx, cancel := llvmtool.WithPatience(ctx, 2*len(text))
	defer cancel()
	return machine.Measure(ctx, t.Generator, text, t.withBytes)
}

// judge tries a function's candidates from the shortest up, so that few loops have to be timed.
func (t *trial) judge(ctx context.Context, index int) Verdict {
	var verdicts []Verdict
	for c, candidate := range t.candidates {
		if candidate.Changed[index] {
			verdicts = append(verdicts, t.bySize(index, c, t.after[c]))
		}
	}
	if len(verdicts) == 0 {
		return Verdict{}
	}
	slices.SortStableFunc(verdicts, func(a, b Verdict) int { return cmp.Compare(a.growth(), b.growth()) })
	for i, v := range verdicts {
		if !v.isKept() {
			continue
		}
		if !t.isSlower(ctx, index, v.Candidate) {
			return v
		}
		verdicts[i].Outcome = Slower
	}
	return verdicts[0]
}

func (t *trial) bySize(index, candidate int, code machine.Module) Verdict {
	definition := &t.module.Definitions[index]
	before, wasCounted := t.before.Function(definition.Name)
	after, isCounted := code.Function(definition.Name)
	v := Verdict{
		Outcome: Kept, Candidate: candidate, Before: sizeOf(before), After: sizeOf(after),
		ByBytes: wantsSize(definition.Attributes) && before.Bytes > 0 && after.Bytes > 0,
	}
	switch {
	case !wasCounted || !isCounted:
		v.Outcome = Uncounted
	case v.growth() > 0:
		v.Outcome = Longer
	}
	return v
}

func sizeOf(code machine.Code) Size { return Size{len(code.Instructions), code.Bytes} }

func (t *trial) isSlower(ctx context.Context, index, candidate int) bool {
	definition := &t.module.Definitions[index]
	if !t.NoSlower || definition.Attributes.MinSize {
		return false
	}
	cpu := cmp.Or(definition.Attributes.CPU, t.CPU)
	timer, known := t.timers[cpu]
	if !known {
		timer = machine.NewTimer(cmp.Or(t.Triple, t.module.Triple), cpu)
		t.timers[cpu] = timer
	}
	before, _ := t.before.Function(definition.Name)
	after, _ := t.after[candidate].Function(definition.Name)
	return timer.Slower(ctx, before, after)
}
