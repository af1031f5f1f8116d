// Package scan finds what LLVM missed in a tree of optimized IR. It cuts each region that eqsat
// improves down to a minimal function, groups those by shape, and has LLVM confirm one of each.
package scan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A Miss is one shape of code that LLVM leaves longer than it need be.
type Miss struct {
	Shape  string  `json:"shape"`
	Saving float64 `json:"saving"` // by the model, in all the regions that cut down to this shape
	Places []Place `json:"places"`
	// Example is a module with one small function, and Better what eqsat makes of that function.
	// Both are empty if the optimizer leaves the shape alone once it stands by itself.
	Example string   `json:"example"`
	Better  string   `json:"better"`
	Rules   []string `json:"rules"`
	// Whole is set if the example is a function as it was found, since no smaller one shows the miss.
	Whole bool `json:"whole,omitempty"`
	// Confirmation is nil unless LLVM itself shows the miss.
	Confirmation *Confirmation `json:"confirmation,omitempty"`
	// Refusal is what opt or llc said, if one failed on an example.
	Refusal string `json:"refusal,omitempty"`

	examples []example
}

// A Place is a function in which a shape occurs.
type Place struct {
	File     string `json:"file"`
	Function string `json:"function"`
}

// An example is a module that shows a shape on one machine.
type example struct {
	machine  string // equal for examples that would come out alike
	text     string
	function string
	features string // the attribute that lists them, as the examples spell it
	// removed is set if the text is a whole function, still to be cut down: see [removedBy].
	removed []string
}

// maxExamples is how many machines a shape is tried on before it counts as unconfirmed.
const maxExamples = 4

// A Scan gathers misses from one module after another.
type Scan struct {
	settings pipeline.Settings
	byShape  map[string]*Miss
	misses   []*Miss
}

// New starts a scan.
func New(settings pipeline.Settings) *Scan {
	return &Scan{settings: settings, byShape: map[string]*Miss{}}
}

// Add scans a module.
func (s *Scan) Add(ctx context.Context, module *ir.Module) error {
	job, err := pipeline.NewJob(module, s.settings)
	if err != nil {
		return err
	}
	w := &watcher{Saturation: new(pipeline.Saturation), scan: s, reducer: reducer{engine: new(pipeline.Saturation)}}
	job.Threads, job.NewEngine = 1, func() pipeline.Engine { return w }
	_, err = job.Run(ctx)
	return cmp.Or(err, w.err)
}

// A watcher is the saturation engine, which also cuts down each region that it improves.
type watcher struct {
	*pipeline.Saturation
	scan    *Scan
	reducer reducer
	minimal *code.Program // of the last region, or nil if it gains only in context
	err     error
}

// Propose implements [pipeline.Engine].
func (w *watcher) Propose(ctx context.Context, task *pipeline.Task, decide func(pipeline.Proposal) bool) saturate.Limit {
	return w.Saturation.Propose(ctx, task, func(proposal pipeline.Proposal) bool {
		accepted := decide(proposal)
		if accepted {
			w.minimal = w.reducer.reduce(ctx, task, proposal.Before)
			w.note(task, proposal)
		}
		return accepted
	})
}

func (w *watcher) note(task *pipeline.Task, proposal pipeline.Proposal) {
	saving := unweighted(task, proposal.Before) - unweighted(task, proposal.After)
	if saving <= 0 { // work left a loop, which a count of instructions cannot confirm
		return
	}
	f := task.Program.Function
	e := example{machine: f.Module.Triple + attributes(f), function: exampleName, features: features(f)}
	var shape string
	if w.minimal != nil {
		e.text, shape = functionText(f, w.minimal), shapeOf(w.minimal)
	} else {
		index := slices.IndexFunc(f.Module.Definitions, func(d ir.Definition) bool { return d.Span == f.Span })
		text, err := f.Module.Extract(index)
		e.text, e.function, e.removed = string(text), f.Definition.Name, removedBy(proposal.Before, proposal.After)
		shape, w.err = contextShape+strings.Join(e.removed, " "), cmp.Or(w.err, err)
	}
	w.scan.record(shape, saving, Place{f.Module.File.Name, f.Definition.Name}, e)
}

func unweighted(task *pipeline.Task, p *code.Program) (total float64) {
	_, charges := task.Selector.Charges(task.Model, p)
	for _, c := range charges {
		total += c.Price
	}
	return total
}

func (s *Scan) record(shape string, saving float64, place Place, e example) {
	m := s.byShape[shape]
	if m == nil {
		m = &Miss{Shape: shape}
		s.byShape[shape], s.misses = m, append(s.misses, m)
	}
	if m.Saving += saving; len(m.Places) == 0 || m.Places[len(m.Places)-1] != place {
		m.Places = append(m.Places, place)
	}
	switch at := slices.IndexFunc(m.examples, func(other example) bool { return other.machine == e.machine }); {
	case at >= 0 && len(e.text) < len(m.examples[at].text):
		m.examples[at] = e
	case at < 0 && len(m.examples) < maxExamples:
		m.examples = append(m.examples, e)
	}
}

// Misses returns the shapes found, by their total saving. [Scan.Finish] must then complete each,
// which it may do for several at once.
func (s *Scan) Misses() []*Miss {
	slices.SortStableFunc(s.misses, func(a, b *Miss) int { return cmp.Compare(b.Saving, a.Saving) })
	return append([]*Miss{}, s.misses...)
}
