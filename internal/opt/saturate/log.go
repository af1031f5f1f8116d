package saturate

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/rules"
)

// An Application is one match that changed the graph.
type Application struct {
	Rule      *rules.Rule // nil where two refinements in a row became one
	Rewrite   *Rewrite    // nil for a step
	Iteration int         // from 1
	Matched   []egraph.NodeID
	Result    egraph.ID
	Equal     bool // the result was merged with the matched class, not made a refinement of it
	// The nodes that it made are numbered from FirstNew up to EndNew.
	FirstNew, EndNew egraph.NodeID

	depth   int // how many speculative matches it rests on, itself included
	isPlain bool
	met     egraph.NodeID // the right side, less an involution over it, if the graph had that already
}

// A log records how a graph grew.
type log struct {
	applications []Application
	matched      []egraph.NodeID
	makers       []int32 // by node: an application's index, plus one
	iteration    int
	origins      *origins // worked out when a derivation is first asked for
}

func (l *log) reset() {
	*l = log{applications: l.applications[:0], matched: l.matched[:0], makers: l.makers[:0]}
}

func (l *log) add(a Application, matched []egraph.NodeID, idLimit int) {
	first := len(l.matched)
	l.matched = append(l.matched, matched...)
	a.Matched, a.Iteration, a.EndNew = l.matched[first:], l.iteration, egraph.NodeID(idLimit)
	l.applications = append(scratch.Roomy(l.applications), a)
	l.makers = append(l.makers, make([]int32, int(a.FirstNew)-len(l.makers))...)
	for range a.EndNew - a.FirstNew {
		l.makers = append(l.makers, int32(len(l.applications)))
	}
}

// maker returns the index of the application that made a node, or -1.
func (l *log) maker(n egraph.NodeID) int32 {
	if int(n) >= len(l.makers) {
		return -1
	}
	return l.makers[n] - 1
}

// Applications returns every match that changed the last graph, in order.
func (s *Saturator) Applications() []Application { return s.log.applications }

// Maker returns the application that made a node of the last graph, or nil.
func (s *Saturator) Maker(n egraph.NodeID) *Application {
	if maker := s.log.maker(n); maker >= 0 {
		return &s.log.applications[maker]
	}
	return nil
}

// isQuiet reports whether the last iteration applied no match.
func (l *log) isQuiet(iteration int) bool {
	return len(l.applications) == 0 || l.applications[len(l.applications)-1].Iteration < iteration
}
