package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A Job is a module and how to optimize it.
type Job struct {
	Module *ir.Module
	Rules  *saturate.Set
	Effort *effort.Effort
	Models *Models

	NewEngine func() Engine // called at least once for each goroutine; nil means saturation
	Threads   int           // 0 means up to one for each processor
	OmitRules bool          // see [Task.OmitRules]
	// Selects, if set, says which functions to optimize. The others are not even read.
	Selects func(*ir.Definition) bool
	// Limit, if set, is how many regions may be replaced, counted in the order of the text.
	Limit *int

	variation variation // see [Job.Vary]
}

// A Fault is a bug in eqsat, met while it optimized a function.
type Fault struct {
	Function string
	Cause    error
}

func (f *Fault) Error() string {
	return fmt.Sprintf("internal fault in function @%s: %v\n"+
		"This is a bug in eqsat. Please report it at https://github.com/eqsat-go/eqsat/issues, "+
		"with the function, the command and the output of \"eqsat version\".", f.Function, f.Cause)
}

func (f *Fault) Unwrap() error { return f.Cause }

// bytesPerThread is how much text it takes to pay for starting another goroutine and its memory.
const bytesPerThread = 128 << 10

// maxConstants bounds what a worker remembers about constants, which would otherwise grow with the module.
const maxConstants = 1 << 14

// Run optimizes the module's functions and returns an outcome for each. The outcomes, or the error,
// are the same on any number of threads.
func (j *Job) Run(ctx context.Context) ([]Outcome, error) {
	outcomes, faults := make([]Outcome, len(j.Module.Definitions)), make([]error, len(j.Module.Definitions))
	threads := min(cmp.Or(j.Threads, min(runtime.GOMAXPROCS(0), 1+len(j.Module.File.Text)/bytesPerThread)), len(outcomes))
	remaining := math.MaxInt
	if j.Limit != nil {
		threads, remaining = 1, *j.Limit
	}
	var next atomic.Int64
	var failed atomic.Bool
	work := func(remaining int) {
		w := j.newWorker()
		for !failed.Load() && ctx.Err() == nil {
			i := int(next.Add(1) - 1)
			if i >= len(outcomes) {
				return
			}
			if w.lifter.Constants() > maxConstants {
				w = j.newWorker()
			}
			outcomes[i], faults[i] = w.guarded(ctx, i, remaining)
			if faults[i] != nil {
				failed.Store(true)
			}
			remaining -= len(outcomes[i].Changes)
		}
	}
	var others sync.WaitGroup
	for range threads - 1 {
		others.Go(func() { work(remaining) })
	}
	work(remaining)
	others.Wait()
	return outcomes, cmp.Or(append(faults, ctx.Err())...)
}

func (j *Job) newWorker() *worker {
	w := &worker{Job: j}
	w.selector.SetBias(j.variation.bias)
	if j.NewEngine == nil {
		w.engine = new(Saturation)
	} else {
		w.engine = j.NewEngine()
	}
	return w
}

// guarded optimizes a function, and turns any failure that is not the input's into a Fault.
func (w *worker) guarded(ctx context.Context, index, limit int) (outcome Outcome, err error) {
	definition := &w.Module.Definitions[index]
	if w.Selects != nil && !w.Selects(definition) {
		return Outcome{Name: definition.Name}, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v\n%s", cause, debug.Stack())
		}
		if _, inInput := errors.AsType[*diag.Error](err); err != nil && !inInput {
			err = &Fault{definition.Name, err}
		}
	}()
	return w.optimize(ctx, index, limit)
}

// Texts returns the new text of each function that changed, for [ir.Module.Print].
func Texts(outcomes []Outcome) []*ir.FunctionText {
	var texts []*ir.FunctionText
	for _, outcome := range outcomes {
		if outcome.Text != nil {
			texts = append(texts, outcome.Text)
		}
	}
	return texts
}

// Print returns the text of a module with its functions as a job left them.
func Print(module *ir.Module, outcomes []Outcome) []byte {
	var text bytes.Buffer
	_ = module.Print(&text, Texts(outcomes)) // a buffer takes every write
	return text.Bytes()
}

// Reparse returns the module that [Print] writes.
func Reparse(module *ir.Module, outcomes []Outcome) (*ir.Module, error) {
	return ir.Parse(diag.File{Name: module.File.Name + " after eqsat", Text: Print(module, outcomes)})
}
