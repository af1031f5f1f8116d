// Package llccheck holds the optimizer's changes to what a code generator really emits. It compiles one
// version of a module after another, and undoes in each the changes that do not make a function better.
package llccheck

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
)

// A Candidate is a version of a module, made from what was left of the one before.
// Functions are named by their index in the module's definitions.
type Candidate interface {
	Bytes() []byte
	// Changes returns how many changes to a function are new in this version, and Undo takes them back.
	Changes(function int) int
	Undo(function int)
}

// Settings say how to compile and compare code.
type Settings struct {
	Generator machine.Generator
	// Triple and CPU are what the generator compiles for, where the module does not decide.
	Triple, CPU string
	// Searching says that more candidates may follow the first. It also refuses code that may be slower
	// than the input's, except under minsize.
	Searching bool
	// AllBytes counts bytes even where they decide nothing.
	AllBytes bool
	// Threads is 1 to compile the input and the first candidate in turn, and not at once.
	Threads int
}

// A Judge tries the candidates for one module.
type Judge struct {
	// Verdicts has what became of each definition so far.
	Verdicts []Verdict

	settings  Settings
	module    *ir.Module
	tried     int
	withBytes bool
	input     machine.Module            // nil until a candidate changes something
	best      machine.Module            // the code of each function in the form that was last kept
	timers    map[string]*machine.Timer // by CPU
}

// NewJudge returns a judge that has compiled nothing yet.
func NewJudge(module *ir.Module, settings Settings) *Judge {
	return &Judge{
		Verdicts: make([]Verdict, len(module.Definitions)),
		settings: settings, module: module, timers: map[string]*machine.Timer{},
	}
}

// Try undoes the changes that make a function longer. After the first candidate, whose changes the
// model has other reasons for, it also undoes those that make it no shorter.
func (j *Judge) Try(ctx context.Context, c Candidate) error {
	j.tried++
	changed := j.changedBy(c)
	if len(changed) == 0 {
		return nil
	}
	code, err := j.compileWithInput(ctx, c)
	if err != nil {
		return err
	}
	j.undoLosses(ctx, c, code)
	if isOutlined(j.best) || isOutlined(code) {
		code, err = j.confirmTogether(ctx, c)
	}
	if err != nil {
		return err
	}
	for _, i := range j.changedBy(c) {
		j.Verdicts[i].Outcome = Kept
		j.best.Take(j.module.Definitions[i].Name, code)
	}
	for i, v := range j.Verdicts {
		if v.Outcome == Kept { // the outliner may have changed those of earlier candidates too
			j.Verdicts[i] = j.compare(i, j.input, j.best)
			j.Verdicts[i].Outcome = Kept
		}
	}
	return context.Cause(ctx)
}

func (j *Judge) changedBy(c Candidate) (functions []int) {
	for i := range j.module.Definitions {
		if c.Changes(i) > 0 {
			functions = append(functions, i)
		}
	}
	return functions
}

func wantsSize(attributes *ir.Attributes) bool { return attributes.ForSize() }

// compileWithInput compiles a candidate, and the input too if this is the first time.
func (j *Judge) compileWithInput(ctx context.Context, c Candidate) (machine.Module, error) {
	if j.input != nil {
		return j.compile(ctx, "output", c.Bytes())
	}
	j.withBytes = j.settings.AllBytes
	for i, definition := range j.module.Definitions {
		mayChange := j.settings.Searching || c.Changes(i) > 0
		j.withBytes = j.withBytes || mayChange && wantsSize(definition.Attributes)
	}
	var code machine.Module
	var inputErr error
	var group errgroup.Group
	group.SetLimit(cmp.Or(j.settings.Threads, -1))
	group.Go(func() error {
		j.input, inputErr = j.compile(ctx, "input", j.module.File.Text)
		return nil // it comes before the other, whichever was first
	})
	group.Go(func() (err error) {
		code, err = j.compile(ctx, "output", c.Bytes())
		return err
	})
	err := group.Wait()
	j.best = maps.Clone(j.input)
	return code, cmp.Or(inputErr, err)
}

func (j *Judge) compile(ctx context.Context, what string, text []byte) (machine.Module, error) {
	ctx, cancel := llvmtool.WithPatience(ctx, 2*len(text))
	defer cancel()
	code, err := machine.Measure(ctx, j.settings.Generator, text, j.withBytes)
	if err != nil {
		return nil, fmt.Errorf("compiling the %s: %w", what, err)
	}
	return code, nil
}

// undoLosses undoes each function that does not deserve to be kept, and reports whether there was one.
func (j *Judge) undoLosses(ctx context.Context, c Candidate, code machine.Module) (undone bool) {
	for _, i := range j.changedBy(c) {
		v := j.compare(i, j.best, code)
		if v.Outcome == Kept && j.tried > 1 && v.growth() == 0 {
			v.Outcome = Unchanged
		}
		if v.Outcome == Kept && j.isSlower(ctx, i, code) {
			v.Outcome = Slower
		}
		if v.Outcome != Kept {
			j.undo(c, i, v)
			undone = true
		}
	}
	return undone
}

// undo records why only for the first candidate. The others are guesses, and most of them fail.
func (j *Judge) undo(c Candidate, function int, why Verdict) {
	c.Undo(function)
	if j.tried == 1 {
		j.Verdicts[function] = why
	}
}

// compare returns the verdict on a function by its size alone.
func (j *Judge) compare(function int, old, code machine.Module) Verdict {
	definition := &j.module.Definitions[function]
	before, wasCounted := old.Function(definition.Name)
	after, isCounted := code.Function(definition.Name)
	v := Verdict{
		Outcome: Kept, Before: sizeOf(before), After: sizeOf(after),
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

// isSlower compares with the input, so that small losses cannot add up.
func (j *Judge) isSlower(ctx context.Context, function int, code machine.Module) bool {
	definition := &j.module.Definitions[function]
	if !j.settings.Searching || definition.Attributes.MinSize {
		return false
	}
	cpu := cmp.Or(definition.Attributes.CPU, j.settings.CPU)
	timer, known := j.timers[cpu]
	if !known {
		timer = machine.NewTimer(cmp.Or(j.settings.Triple, j.module.Triple), cpu)
		j.timers[cpu] = timer
	}
	before, _ := j.input.Function(definition.Name)
	after, _ := code.Function(definition.Name)
	return timer.Slower(ctx, before, after)
}
