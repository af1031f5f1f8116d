package egraph

import (
	"cmp"
	"slices"
)

// An Analysis keeps a fact of type T about every class, such as its constant
// value, its range or its free variables. Facts must form a semilattice of
// finite height under Join, and Make must be monotone. Classes share facts, so
// no function may change a slice or a map that it is given. An Analysis holds no
// state, so one can serve many graphs at once.
type Analysis[T any] struct {
	// Name is the reason that explanations give for the unions of Modify.
	Name string
	// Make returns what a node implies about its class, given the facts of its
	// operands. It must not change the graph.
	Make func(g *Graph, n NodeID) T
	// Join combines two facts about one class.
	Join func(a, b T) T
	// Equal, if set, says whether two facts are the same. The default is ==, except
	// that a NaN equals a NaN, and that slices and maps are compared by content, slowly.
	Equal func(a, b T) bool
	// Modify, if set, is called by Rebuild for each class whose fact is new or has
	// changed, once however many unions led to that. It may add nodes, merge
	// classes and subsume nodes.
	Modify func(g *Graph, class ID, fact T)
}

// Attach makes g maintain the analysis from now on. The graph must be empty.
func (a *Analysis[T]) Attach(g *Graph) Facts[T] {
	if g.numNodes > 0 {
		panic("egraph: Attach on a graph that is not empty")
	}
	equal := a.Equal
	if equal == nil {
		equal = defaultEqual[T]()
	}
	attached := &factsOf[T]{analysis: a, equal: equal}
	g.analyses = append(g.analyses, attached)
	return Facts[T]{g, &attached.byClass}
}

// Facts reads one analysis of one graph.
type Facts[T any] struct {
	graph   *Graph
	byClass *[]T
}

// Of is [Analysis.Of] without the search for the analysis.
func (f Facts[T]) Of(class ID) T { return (*f.byClass)[f.graph.class[class]] }

// Of returns the fact about a class of g, to which a must be attached. Until
// the next Rebuild, it may not reflect unions among the class's descendants.
func (a *Analysis[T]) Of(g *Graph, class ID) T {
	for _, attached := range g.analyses {
		if f, ok := attached.(*factsOf[T]); ok && f.analysis == a {
			return f.byClass[g.class[class]]
		}
	}
	panic("egraph: analysis is not attached to this graph")
}

// facts is an attached analysis, with its type hidden.
type facts interface {
	reset()
	clone() facts
	added(g *Graph, n NodeID)
	merged(g *Graph, keep, drop ID)
	remake(g *Graph, n NodeID)
	enqueue(class ID)
	modify(g *Graph) bool
	bytes() int
}

type factsOf[T any] struct {
	analysis *Analysis[T]
	equal    func(a, b T) bool
	byClass  []T

	// These are empty unless the analysis has Modify.
	changed []ID   // classes that Modify has yet to see, among others that were merged away
	queued  []bool // by class: whether Modify has yet to see it
	sources []ID   // by class, with explanations: the exact term from which Make derived its fact
}

func (f *factsOf[T]) reset() {
	clear(f.byClass)
	f.byClass, f.changed, f.queued, f.sources = f.byClass[:0], f.changed[:0], f.queued[:0], f.sources[:0]
}

func (f *factsOf[T]) clone() facts {
	c := *f
	c.byClass, c.changed = slices.Clone(f.byClass), slices.Clone(f.changed)
	c.queued, c.sources = slices.Clone(f.queued), slices.Clone(f.sources)
	return &c
}

func (f *factsOf[T]) added(g *Graph, n NodeID) {
	fact := f.analysis.Make(g, n)
	f.byClass = extended(f.byClass, n)
	f.byClass[n] = fact
	if f.analysis.Modify == nil {
		return
	}
	f.queued = extended(f.queued, n)
	f.enqueue(ID(n))
	if g.proof != nil {
		f.sources = extended(f.sources, n)
		f.sources[n] = ID(n)
	}
}

// extended returns s with an element for n. Numbers that name only an exact term leave gaps.
func extended[T any](s []T, n NodeID) []T {
	var blank T
	for len(s) <= int(n) {
		s = append(roomy(s), blank)
	}
	return s
}

func (f *factsOf[T]) enqueue(class ID) {
	if len(f.queued) > 0 && !f.queued[class] {
		f.queued[class] = true
		f.changed = append(roomy(f.changed), class)
	}
}

// update gives a class a fact, and reports whether that is a change.
func (f *factsOf[T]) update(g *Graph, class ID, fact T) bool {
	if f.equal(fact, f.byClass[class]) {
		return false
	}
	f.byClass[class] = fact
	f.enqueue(class)
	g.Touch(class)
	return true
}

func (f *factsOf[T]) merged(g *Graph, keep, drop ID) {
	joined := f.analysis.Join(f.byClass[keep], f.byClass[drop])
	keepChanged := f.update(g, keep, joined)
	dropChanged := f.update(g, drop, joined)
	if len(f.queued) > 0 && f.queued[drop] {
		f.queued[drop] = false
		f.enqueue(keep)
	}
	// Of two sources of the same fact, a leaf needs no further explanation.
	if len(f.sources) > 0 && !dropChanged && (keepChanged || len(g.proof.operandsOf(f.sources[drop])) == 0) {
		f.sources[keep] = f.sources[drop]
	}
}

func (f *factsOf[T]) remake(g *Graph, n NodeID) {
	class := g.class[n]
	changed := f.update(g, class, f.analysis.Join(f.byClass[class], f.analysis.Make(g, n)))
	if changed && len(f.sources) > 0 {
		f.sources[class] = ID(n)
	}
}

// modify shows Modify the classes that are waiting now, and reports whether there were any.
func (f *factsOf[T]) modify(g *Graph) bool {
	waiting := len(f.changed)
	for i := range waiting {
		f.show(g, f.changed[i])
	}
	f.changed = slices.Delete(f.changed, 0, waiting)
	return waiting > 0
}

func (f *factsOf[T]) show(g *Graph, class ID) {
	if !f.queued[class] {
		return
	}
	f.queued[class] = false
	if !g.settling.step(g) {
		return
	}
	if p := g.proof; p != nil {
		// The operands go first, so that a fold can be explained by their folded forms.
		for _, operand := range p.operandsOf(f.sources[class]) {
			f.show(g, g.class[operand])
		}
		class = g.class[class]
		defer p.resume(p.suspend(motive{cmp.Or(f.analysis.Name, ByAnalysis), class, &f.sources}))
	}
	f.analysis.Modify(g, class, f.byClass[class])
}

func (f *factsOf[T]) bytes() int {
	return sizeOf(f.byClass) + sizeOf(f.changed) + sizeOf(f.queued) + sizeOf(f.sources)
}
