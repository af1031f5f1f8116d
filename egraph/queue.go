package egraph

import "slices"

// A queue holds matches in batches, so that it grows without copying.
type queue struct {
	batches []batch // beyond its length lie empty ones, for reuse
	words   int
	most    int // words that it has held in this run
}

// push returns room for one match.
func (q *queue) push(words int) []uint32 {
	last := len(q.batches) - 1
	if last < 0 || len(q.batches[last])+words > batchWords {
		last++
		q.batches = slices.Grow(q.batches, 1)[:last+1]
		q.batches[last] = slices.Grow(q.batches[last][:0], batchWords)
	}
	b := &q.batches[last]
	*b = (*b)[:len(*b)+words]
	q.words += words
	return (*b)[len(*b)-words:]
}

func (q *queue) bytes() int { return 4 * max(q.words, q.most) }

func (q *queue) clear() { q.batches, q.words, q.most = q.batches[:0], 0, max(q.words, q.most) }
