// Package matches finds where some rules match in real code, what came of each match, and what the
// rules are worth there. It watches the real pipeline, and its results are plain data.
package matches

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// An Outcome is what came of a match.
type Outcome string

// The outcomes, from the nearest to success to the furthest.
const (
	Taken          Outcome = "taken"           // the output rests on it
	Outdone        Outcome = "outdone"         // it pays, but other rules changed the same code
	Tied           Outcome = "tied"            // the right side costs as much
	Dearer         Outcome = "dearer"          // the right side costs more
	NotChosen      Outcome = "not chosen"      // the e-graph had the right side, and extraction left it
	HeldBack       Outcome = "held back"       // by a budget
	Unproved       Outcome = "not proved"      // at those types
	Unsafe         Outcome = "not safe"        // the right side cannot be built there
	FalseCondition Outcome = "condition false" // or not known to hold
	NearMiss       Outcome = "near miss"       // the operators fit, and something else does not
)

// Outcomes returns them all, in order.
func Outcomes() []Outcome {
	return []Outcome{Taken, Outdone, Tied, Dearer, NotChosen, HeldBack, Unproved, Unsafe, FalseCondition, NearMiss}
}

func (o Outcome) rank() int { return slices.Index(Outcomes(), o) }

// A Site is an instruction at which a rule matched, or nearly did.
type Site struct {
	Rule        string  `json:"rule"`
	Reversed    bool    `json:"reversed,omitempty"` // its right side matched
	Target      string  `json:"target"`
	File        string  `json:"file"`
	Line        int     `json:"line"`
	Source      string  `json:"source,omitempty"` // FILE:LINE, by the debug information
	Function    string  `json:"function"`
	Instruction string  `json:"instruction"`
	Outcome     Outcome `json:"outcome"`
	Detail      string  `json:"detail,omitempty"`
	// Prices are those of the region that changed if the match was taken. Otherwise they are those of the
	// instruction's surroundings, without this one rewrite and with it.
	Prices *Prices `json:"prices,omitempty"`

	offset     int
	mismatches int // of a near miss
}

// Prices are by the cost model.
type Prices struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

// A Tally counts the sites of one rule.
type Tally struct {
	Rule   string          `json:"rule"`
	Counts map[Outcome]int `json:"counts"`
}

// A Result is all that a census found.
type Result struct {
	Effort    string   `json:"effort"`
	Functions int      `json:"functions"` // that were looked at, on each target
	Sites     []Site   `json:"sites"`
	Tallies   []Tally  `json:"tallies"`
	Effects   []Effect `json:"effects"`
	Notices   []string `json:"notices,omitempty"`
}

// Options say what a census covers.
type Options struct {
	Function   string // if not all
	NearMisses bool   // list them all, and not just a few for each rule that never matched
	Effects    bool   // optimize again without each rule
	LLC        bool   // and count both results' instructions, if llc is installed
}

// A Census follows some rules through one module after another.
type Census struct {
	options Options
	watched []string
	result  Result
	tallies map[string]*Tally
	sets    map[string]*pipeline.Sets // by the rule that is left out
}

// New starts a census of some rules.
func New(watched []*rules.Rule, options Options) *Census {
	c := &Census{options: options, tallies: map[string]*Tally{}, sets: map[string]*pipeline.Sets{}}
	for _, rule := range rules.WithoutSteps(watched) {
		c.watched = append(c.watched, rule.Name)
		c.tallies[rule.Name] = &Tally{rule.Name, map[Outcome]int{}}
	}
	return c
}

// Add optimizes a module and notes the matches. The settings may differ between calls only in their machine.
func (c *Census) Add(ctx context.Context, module *ir.Module, settings pipeline.Settings) error {
	job, err := c.newJob(module, settings, "", nil)
	if err != nil {
		return err
	}
	c.result.Effort = job.Effort.Name
	c.note(job.Models.Notice)
	job.Selects = func(d *ir.Definition) bool { return c.options.Function == "" || d.Name == c.options.Function }
	for i := range module.Definitions {
		if job.Selects(&module.Definitions[i]) {
			c.result.Functions++
		}
	}
	sites, outcomes, err := c.watch(ctx, job)
	if err != nil {
		return err
	}
	target := settings.Machine.Title(module)
	c.record(module, target, sites)
	if !c.options.Effects {
		return nil
	}
	return c.addEffects(ctx, trial{module, settings, target, outcomes}, sites)
}

// newJob leaves some rules out, and compiles each such choice once.
func (c *Census) newJob(module *ir.Module, s pipeline.Settings, key string, without []string) (*pipeline.Job, error) {
	c.sets[key] = cmp.Or(c.sets[key], new(pipeline.Sets))
	s.Sets, s.Config.Disabled = c.sets[key], slices.Concat(s.Config.Disabled, without)
	return pipeline.NewJob(module, s)
}

// watch returns the sites in the order of the text.
func (c *Census) watch(ctx context.Context, job *pipeline.Job) (sites []Site, outcomes []pipeline.Outcome, err error) {
	var order []string
	for _, r := range job.Rules.Rewrites {
		if c.tallies[r.Name] != nil {
			order = append(order, greedy.NameOf(r))
		}
	}
	strategy, err := greedy.Compile(job.Rules, greedy.Settings{Order: order})
	if err != nil {
		return nil, nil, err
	}
	job.Threads = cmp.Or(job.Threads, runtime.GOMAXPROCS(0))
	var lock sync.Mutex
	job.NewEngine = func() pipeline.Engine {
		return newWatcher(c, job.Rules, strategy, func(found []Site) {
			lock.Lock()
			defer lock.Unlock()
			sites = append(sites, found...)
		})
	}
	outcomes, err = job.Run(ctx)
	slices.SortStableFunc(sites, func(a, b Site) int { return a.offset - b.offset })
	return sites, outcomes, err
}

func (c *Census) record(module *ir.Module, target string, sites []Site) {
	line, counted := 1, 0
	for _, site := range sites {
		line += bytes.Count(module.File.Text[counted:site.offset], []byte("\n"))
		counted = site.offset
		site.Target, site.File, site.Line = target, module.File.Name, line
		c.tallies[site.Rule].Counts[site.Outcome]++
		c.result.Sites = append(c.result.Sites, site)
	}
	c.dropNearMisses()
}

// nearestMisses is how many near misses are kept for a rule that has not matched.
const nearestMisses = 3

func (c *Census) dropNearMisses() {
	if c.options.NearMisses {
		return
	}
	var misses []*Site
	for i := range c.result.Sites {
		if site := &c.result.Sites[i]; site.Outcome == NearMiss {
			misses = append(misses, site)
		}
	}
	slices.SortStableFunc(misses, func(a, b *Site) int { return a.mismatches - b.mismatches })
	kept := map[string]int{}
	for _, miss := range misses {
		kept[miss.Rule]++
		if kept[miss.Rule] > nearestMisses || len(c.tallies[miss.Rule].Counts) > 1 {
			*miss = Site{}
		}
	}
	c.result.Sites = slices.DeleteFunc(c.result.Sites, func(s Site) bool { return s.Rule == "" })
}

func (c *Census) note(notice string) {
	if notice != "" && !slices.Contains(c.result.Notices, notice) {
		c.result.Notices = append(c.result.Notices, notice)
	}
}

// Result returns what the modules so far have shown.
func (c *Census) Result() Result {
	r := c.result
	r.Sites, r.Effects, r.Tallies = append([]Site{}, r.Sites...), append([]Effect{}, r.Effects...), []Tally{}
	for _, name := range c.watched {
		r.Tallies = append(r.Tallies, *c.tallies[name])
	}
	order := slices.Concat(c.watched, []string{Together})
	slices.SortStableFunc(r.Effects, func(a, b Effect) int {
		return slices.Index(order, a.Rule) - slices.Index(order, b.Rule)
	})
	return r
}
