package greedy

import (
	"context"
	"sync"

	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
)

// Run does a job with the combiner as its engine. Besides the outcomes, it returns the first loop
// of each function that had one, by name.
func Run(ctx context.Context, job pipeline.Job, settings Settings) ([]pipeline.Outcome, map[string]Loop, error) {
	strategy, err := Compile(job.Rules, settings)
	if err != nil {
		return nil, nil, err
	}
	var lock sync.Mutex
	loops := map[string]Loop{}
	note := func(task *pipeline.Task, loop Loop) {
		lock.Lock()
		defer lock.Unlock()
		if name := task.Program.Function.Definition.Name; loops[name].Steps == nil {
			loops[name] = loop
		}
	}
	job.NewEngine = func() pipeline.Engine {
		c := NewCombiner(strategy)
		c.OnLoop = note
		return c
	}
	outcomes, err := job.Run(ctx)
	return outcomes, loops, err
}
