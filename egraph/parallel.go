package egraph

import "sync"

// Threads change only who does the work. The roots are cut into the same
// shares, each share yields the same batches, and the caller's goroutine applies
// them in the same order, while the others search ahead.

const (
	shareRows       = 1 << 12 // the least rows in a share, but for the last
	minParallelRows = 4 * shareRows
	parcelWords     = 1 << 16 // waking a goroutine for every batch would cost too much
	parcelsAhead    = 8       // for each searcher, which bounds their memory
)

// A parcel carries consecutive batches of one share between goroutines.
type parcel struct {
	words []uint32
	ends  []int // of the batches
	last  bool  // of its share
}

// A searcher finds the matches of some shares, on a goroutine of its own.
type searcher struct {
	matcher
	parcel      *parcel
	full, empty chan *parcel
	quit        <-chan struct{}
}

// searchAndApply applies the matches of one share, and of all that follow.
func (r *Runner) searchAndApply(first int) {
	shares := r.index.shares[first:]
	if r.Threads <= 1 || len(r.index.rows) < minParallelRows {
		r.matcher.sink = r
		for i := 0; i < len(shares) && r.report.Stop == 0; i++ {
			r.share = first + i
			r.matcher.search(shares[i])
		}
		return
	}
	var running sync.WaitGroup
	quit := make(chan struct{})
	defer running.Wait()
	defer close(quit)
	searchers := make([]*searcher, min(r.Threads-1, len(shares)))
	for i := range searchers {
		s := r.newSearcher(quit)
		searchers[i] = s
		running.Go(func() { s.run(shares[i:], len(searchers)) })
	}
	for i := 0; i < len(shares) && r.report.Stop == 0; i++ {
		r.share = first + i
		r.receive(searchers[i%len(searchers)])
	}
}

func (r *Runner) newSearcher(quit <-chan struct{}) *searcher {
	s := &searcher{parcel: new(parcel), quit: quit}
	s.full, s.empty = make(chan *parcel, parcelsAhead), make(chan *parcel, parcelsAhead)
	s.index, s.set, s.horizon, s.sink = &r.index, r.set, &r.horizon, s
	s.detailed = r.matcher.detailed
	for range parcelsAhead - 1 {
		s.empty <- new(parcel)
	}
	return s
}

// receive applies the next share of a searcher.
func (r *Runner) receive(s *searcher) {
	for last := false; !last; {
		p, start := <-s.full, 0
		for _, end := range p.ends {
			if !r.deliver(p.words[start:end]) {
				return
			}
			start = end
		}
		last, p.words, p.ends = p.last, p.words[:0], p.ends[:0]
		s.empty <- p
	}
}

// run searches the first share, and every stride-th after it.
func (s *searcher) run(shares [][]group, stride int) {
	for i := 0; i < len(shares); i += stride {
		s.search(shares[i])
		if s.stopped || !s.send(true) {
			return
		}
	}
}

func (s *searcher) deliver(b batch) bool {
	p := s.parcel
	p.words = append(p.words, b...)
	p.ends = append(p.ends, len(p.words))
	// Even empty batches must arrive, for the runner to notice cancellation.
	return len(p.words) < parcelWords && len(p.ends) < parcelWords/batchWords || s.send(false)
}

// send hands the parcel over and takes an empty one, unless the run has ended.
func (s *searcher) send(last bool) bool {
	s.parcel.last = last
	s.full <- s.parcel // there is room for all of them
	select {
	case s.parcel = <-s.empty:
		return true
	case <-s.quit:
		return false
	}
}
