package greedy

import (
	"hash/maphash"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
)

// A Memo holds the prices of windows on one task, by their hashes. It pays where several strategies
// run on that task, since they try mostly the same steps. A nil one remembers nothing.
type Memo map[uint64]float64

func (m Memo) price(task *pipeline.Task, window *code.Program) float64 {
	if m == nil {
		return task.Selector.Price(task.Model, window)
	}
	key := hashWindow(window)
	if _, known := m[key]; !known {
		m[key] = task.Selector.Price(task.Model, window)
	}
	return m[key]
}

var hashSeed = maphash.MakeSeed()

func hashWindow(p *code.Program) (hash uint64) {
	for constant, uses := range p.Held {
		hash += mix(maphash.Comparable(hashSeed, constant), uint64(uses))
	}
	for _, v := range p.Values {
		hash = mix(hash, maphash.Comparable(hashSeed, v))
	}
	for _, use := range p.Uses {
		hash = mix(hash, maphash.Comparable(hashSeed, use))
	}
	return hash
}
