package study

import (
	"context"
	"sync"

	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
)

// A counter is the saturation engine, adding each rule's matches and nodes to its worth.
type counter struct {
	pipeline.Saturation
	worths  map[string]*Worth
	lock    *sync.Mutex // of the worths
	matches map[string]int
}

func newCounter(worths map[string]*Worth, lock *sync.Mutex) *counter {
	c := &counter{worths: worths, lock: lock, matches: map[string]int{}}
	c.Saturator.OnMatch = func(m saturate.Match) {
		if m.Obstacle == saturate.NoObstacle {
			c.matches[m.Rewrite.Name]++
		}
	}
	c.Saturator.OnIteration = func(iteration int) {
		if iteration == 0 {
			clear(c.matches)
		}
	}
	return c
}

// Propose implements [pipeline.Engine].
func (c *counter) Propose(
	ctx context.Context, task *pipeline.Task, decide func(pipeline.Proposal) bool,
) saturate.Limit {
	limit := c.Saturation.Propose(ctx, task, decide)
	c.lock.Lock()
	defer c.lock.Unlock()
	for rule, matches := range c.matches {
		c.worths[rule].Matches += matches
	}
	for _, a := range c.Saturator.Applications() {
		if a.Rule == nil {
			continue
		}
		c.worths[a.Rule.Name].Nodes += int(a.EndNew - a.FirstNew)
		if a.Rewrite == nil {
			c.worths[a.Rule.Name].Matches++
		}
	}
	return limit
}
