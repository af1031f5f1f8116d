package egraph

// An Analysis keeps a fact of type T about every class, such as its constant
// value or its range. Facts must form a semilattice of finite height under
// Join, and Make must be monotone. An Analysis holds no state, so one can serve
// many graphs at once.
type Analysis[T comparable] struct {
	// Make returns what a node implies about its class, given the facts of its
	// operands. It must not change the graph.
	Make func(g *Graph, n NodeID) T
	// Join combines two facts about one class.
	Join func(a, b T) T
	// Modify, if set, is called by Rebuild for each class whose fact is new or
	// has changed. It may add nodes and merge classes.
	Modify func(g *Graph, class ID, fact T)
}

// Attach makes g maintain the analysis from now on. The graph must be empty.
func (a *Analysis[T]) Attach(g *Graph) {
	if g.numNodes > 0 {
		panic("egraph: Attach on a graph that is not empty")
	}
	g.analyses = append(g.analyses, &factsOf[T]{analysis: a})
}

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
	added(g *Graph, n NodeID)
	merged(g *Graph, keep, drop ID)
	remake(g *Graph, n NodeID)
	modify(g *Graph) bool
	bytes() int
}

type factsOf[T comparable] struct {
	analysis *Analysis[T]
	byClass  []T
	changed  []ID // classes that Modify has yet to see
}

func (f *factsOf[T]) reset() {
	clear(f.byClass)
	f.byClass, f.changed = f.byClass[:0], f.changed[:0]
}

func (f *factsOf[T]) added(g *Graph, n NodeID) {
	var blank T
	for len(f.byClass) <= int(n) {
		f.byClass = append(doubled(f.byClass), blank)
	}
	f.set(ID(n), f.analysis.Make(g, n))
}

func (f *factsOf[T]) set(class ID, fact T) {
	f.byClass[class] = fact
	if f.analysis.Modify != nil {
		f.changed = append(f.changed, class)
	}
}

func (f *factsOf[T]) update(g *Graph, class ID, fact T) {
	if fact != f.byClass[class] {
		f.set(class, fact)
		g.Touch(class)
	}
}

func (f *factsOf[T]) merged(g *Graph, keep, drop ID) {
	joined := f.analysis.Join(f.byClass[keep], f.byClass[drop])
	f.update(g, keep, joined)
	f.update(g, drop, joined)
}

func (f *factsOf[T]) remake(g *Graph, n NodeID) {
	class := g.class[n]
	f.update(g, class, f.analysis.Join(f.byClass[class], f.analysis.Make(g, n)))
}

// modify reports whether there was any class to show to Modify.
func (f *factsOf[T]) modify(g *Graph) bool {
	pending := len(f.changed) > 0
	for i := 0; i < len(f.changed); i++ { // Modify may lengthen the list
		class := g.class[f.changed[i]]
		f.analysis.Modify(g, class, f.byClass[class])
	}
	f.changed = f.changed[:0]
	return pending
}

func (f *factsOf[T]) bytes() int { return sizeOf(f.byClass) }

// refreshFacts carries changed facts up to their users, and reports whether
// Modify then ran, which may leave more to repair.
func (g *Graph) refreshFacts() bool {
	for i := 0; i < len(g.outdated); i++ { // a changed fact lengthens the list
		if n := g.outdated[i]; g.Live(n) {
			for _, a := range g.analyses {
				a.remake(g, n)
			}
		}
	}
	g.outdated = g.outdated[:0]
	modified := false
	for _, a := range g.analyses {
		modified = a.modify(g) || modified
	}
	return modified
}
