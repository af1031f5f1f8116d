package prove

import (
	"context"
	"encoding/binary"
	"errors"
	"sync"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A memo holds what was decided about the matches of one rule.
type memo struct {
	hasParticulars bool // the rule has constant variables, predicate variables or optional flags
	shuffles       bool

	lock    sync.Mutex
	entries map[string]*memoEntry
}

type memoEntry struct {
	sync.Mutex // held while it is worked out, so that the work is done once
	done       bool
	found      refusal
}

func (p *Prover) memoOf(rule *rules.Rule) *memo {
	known, ok := p.memos.Load(rule)
	if !ok {
		fresh := &memo{entries: map[string]*memoEntry{}}
		for t := range terms(rule) {
			isParticular := t.Kind == pattern.ConstantVariable || t.Predicate.Variable != 0 || t.Carried != 0
			fresh.hasParticulars = fresh.hasParticulars || isParticular
			fresh.shuffles = fresh.shuffles || t.Op == ir.Shuffle
		}
		known, _ = p.memos.LoadOrStore(rule, fresh)
	}
	return known.(*memo)
}

// recall returns what is known under a key, and works it out the first time. It forgets only work
// that was interrupted: a solver that has failed is not run again for every match.
func (m *memo) recall(key []byte, work func() (refusal, error)) refusal {
	m.lock.Lock()
	e := m.entries[string(key)]
	if e == nil {
		e = new(memoEntry)
		m.entries[string(key)] = e
	}
	m.lock.Unlock()

	e.Lock()
	defer e.Unlock()
	if !e.done {
		var err error
		e.found, err = work()
		e.done = !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded)
	}
	return e.found
}

// appendSituation appends to a key all of a match but its particulars.
func appendSituation(key []byte, m *rules.Match) []byte {
	key = appendBool(appendBool(key, m.FlushesDenormals), m.LLVMVersion > rules.LastOldNSZ)
	for _, t := range m.Types {
		key = appendBool(append(key, byte(t.Kind)), t.Scalable)
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(t.Bits)), uint64(t.Lanes))
	}
	return key
}

func appendParticulars(key []byte, m *rules.Match) []byte {
	key = binary.AppendUvarint(key, uint64(m.Carried))
	for i, variable := range m.Rule.Scope.Predicates {
		key = append(key, byte(m.Predicates.Value(&pattern.Predicate{Variable: i + 1}, variable.Op)))
	}
	for _, c := range m.Constants {
		key = binary.AppendUvarint(key, uint64(len(c.Lanes)))
		for _, lane := range c.Lanes {
			key = append(key, byte(lane.State))
			if lane.State == ir.Defined {
				key = append(lane.Bits.Append(key, 16), ' ')
			}
		}
	}
	return key
}

func appendBool(key []byte, b bool) []byte {
	if b {
		return append(key, 1)
	}
	return append(key, 0)
}
