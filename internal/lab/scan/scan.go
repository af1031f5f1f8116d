// Package scan finds what LLVM missed in a tree of optimized IR, and makes reports that can be filed.
//
// [Scan.Add] cuts each region that eqsat shortens down to a minimal function, and takes the rules that
// this needs for the region's cause. [Scan.Finish] has LLVM confirm an example of each cause, and then
// has llc count what rewriting that cause's regions saves in the scanned code.
package scan

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A Verdict is what LLVM says of a miss.
type Verdict string

// The verdicts, from the least that a miss can get through to the most.
const (
	Unchecked Verdict = "not checked"
	Refused   Verdict = "LLVM failed"
	TooLarge  Verdict = "no small example shows it"
	NoShorter Verdict = "the example is no shorter"
	Folded    Verdict = "opt -O2 changes the example"
	NoSaving  Verdict = "the scanned code is no shorter"
	Confirmed Verdict = "confirmed"
)

var verdicts = []Verdict{Unchecked, Refused, TooLarge, NoShorter, Folded, NoSaving, Confirmed}

// A Miss is one cause for which LLVM leaves code longer than it need be.
type Miss struct {
	Example
	Verdict Verdict `json:"verdict"`
	// Saving is the sum over the places. Estimate is the cost model's figure for it.
	Saving   int     `json:"saving"`
	Estimate float64 `json:"estimate"`
	Places   []Place `json:"places"` // those that save most first
	// Evidence is set if LLVM shows the miss on the example.
	Evidence *Evidence `json:"evidence,omitempty"`
	// Refusal is what opt or llc said, if one failed.
	Refusal string `json:"refusal,omitempty"`
}

// An Origin is where a region was found.
type Origin struct {
	File     string `json:"file"`
	Function string `json:"function"`
	Source   string `json:"source,omitempty"` // file:line, from debug information
}

// A Place is a function with a region that has a miss's cause. One that several modules define is listed once.
type Place struct {
	Origin
	// Saving is how many fewer instructions llc emits for the function once the regions with this cause,
	// and no others, are rewritten. It is counted only for a miss with evidence.
	Saving int `json:"saving"`
}

// A Result is a whole scan.
type Result struct {
	Misses []*Miss `json:"misses"` // the confirmed ones first, by their saving
	// Regions counts those that eqsat shortens, and Unreduced those that it does not once they stand alone.
	Regions   int `json:"regions"`
	Unreduced int `json:"unreduced"`
	// Notices say where LLVM failed.
	Notices []string `json:"notices,omitempty"`
}

// A Scan gathers misses from one module after another.
type Scan struct {
	settings  pipeline.Settings
	functions map[string]bool // by [identity]
	kinds     map[kind]*cause // nil for a kind that could not be reduced
	byRules   map[string]*cause
	byChange  map[change]*cause
	causes    []*cause
	modules   []*scanned
	result    Result
}

// A cause is a miss while it is being gathered.
type cause struct {
	Miss
	candidates []*candidate
	sameAs     *cause // if its example turned out to be another's
}

// A scanned module is cut down to the functions that have misses.
type scanned struct {
	optimizer
	name      string
	text      []byte
	functions []function // in the order of the text
	notice    string
}

// New starts a scan.
func New(settings pipeline.Settings) *Scan {
	return &Scan{
		settings: settings, functions: map[string]bool{},
		kinds: map[kind]*cause{}, byRules: map[string]*cause{}, byChange: map[change]*cause{},
	}
}

// Add scans a module.
func (s *Scan) Add(ctx context.Context, module *ir.Module) error {
	job, err := pipeline.NewJob(module, s.settings)
	if err != nil {
		return err
	}
	found, err := findRegions(ctx, *job)
	if err != nil {
		return err
	}
	m := &scanned{optimizer: newOptimizer(job), name: module.File.Name}
	var indices []int
	for _, f := range found {
		if f.regions != nil && !s.functions[f.identity] {
			s.functions[f.identity] = true
			m.functions, indices = append(m.functions, f), append(indices, f.index)
		}
	}
	if indices == nil {
		return nil
	}
	if err := s.reduceNewKinds(ctx, module, m); err != nil {
		return err
	}
	s.modules = append(s.modules, m)
	m.text, err = module.Extract(indices...)
	return err
}

// reduceNewKinds finds a cause for each kind of region that the scan has not met before. It is spared
// the reducing if another machine had the same change, or if the region needs just the rules of a cause.
func (s *Scan) reduceNewKinds(ctx context.Context, module *ir.Module, m *scanned) error {
	var regions []region
	for _, f := range m.functions {
		for _, r := range f.regions {
			if _, known := s.kinds[r.kind]; known {
				continue
			}
			c := cmp.Or(s.byRules[r.kind.rules], s.byChange[r.kind.change])
			s.kinds[r.kind] = c
			if c == nil || c.wantsCandidate(r.kind.machine) {
				regions = append(regions, r)
			}
		}
	}
	candidates := make([]*candidate, len(regions))
	err := s.inParallel(ctx, len(regions), func(ctx context.Context, i int) (err error) {
		candidates[i], err = m.reduce(ctx, module, regions[i])
		return err
	})
	for i, c := range candidates {
		if c != nil {
			found := s.causeOf(c)
			s.kinds[regions[i].kind], s.byChange[regions[i].kind.change] = found, found
		}
	}
	return err
}

func (s *Scan) causeOf(found *candidate) *cause {
	key := strings.Join(found.rules, " ")
	c := s.byRules[key]
	if c == nil {
		c = &cause{Miss: Miss{Verdict: Unchecked}}
		s.byRules[key], s.causes = c, append(s.causes, c)
	}
	c.consider(found)
	return c
}

// Steps returns how often [Scan.Finish] will report progress.
func (s *Scan) Steps() int { return len(s.causes) + len(s.modules) }

// Finish returns the misses. With no tools, none is checked. Several goroutines may call step.
func (s *Scan) Finish(ctx context.Context, tools *LLVM, step func()) (*Result, error) {
	err := s.inParallel(ctx, len(s.causes), func(ctx context.Context, i int) error {
		defer step()
		return s.causes[i].chooseExample(ctx, tools)
	})
	if err != nil {
		return nil, err
	}
	s.mergeCauses()
	err = s.inParallel(ctx, len(s.modules), func(ctx context.Context, i int) error {
		defer step()
		return s.measure(ctx, s.modules[i], tools)
	})
	if err != nil {
		return nil, err
	}
	return s.rank(), nil
}

func (s *Scan) inParallel(ctx context.Context, count int, work func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(s.settings.Threads, runtime.GOMAXPROCS(0)))
	for i := range count {
		group.Go(func() error { return work(ctx, i) })
	}
	return group.Wait()
}

func further(a, b Verdict) int { return slices.Index(verdicts, a) - slices.Index(verdicts, b) }
