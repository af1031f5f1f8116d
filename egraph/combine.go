package egraph

import "slices"

// Clone returns an independent copy of the graph, with the same IDs, analyses and
// explanations. The two share Client, and whatever their facts point to.
func (g *Graph) Clone() *Graph {
	c := &Graph{
		Client: g.Client,
		class:  slices.Clone(g.class), nodes: slices.Clone(g.nodes),
		links: slices.Clone(g.links), visible: slices.Clone(g.visible),
		wide: slices.Clone(g.wide), uses: slices.Clone(g.uses), table: g.table.clone(),
		stale: slices.Clone(g.stale), outdated: slices.Clone(g.outdated),
		numClasses: g.numClasses, numNodes: g.numNodes, clock: g.clock,
		commutative: g.commutative,
		settling:    settling{abandoned: g.settling.abandoned},
	}
	for _, a := range g.analyses {
		c.analyses = append(c.analyses, a.clone())
	}
	if g.proof != nil {
		c.proof = g.proof.clone()
	}
	return c
}

// Absorb adds every term and every equality of another graph, so that g becomes
// the union of the two. It returns the class in g for each ID of the other. It
// rebuilds both, which must have the same commutative operators. A node is
// subsumed if it is in either, and explanations call the equalities [Given].
func (g *Graph) Absorb(other *Graph) []ID {
	g.prepareToCombine(other)
	if other == g {
		return slices.Clone(g.class)
	}
	image := make([]ID, other.IDLimit())
	var reached, operands []ID
	added := make([]bool, other.IDLimit())
	add := func(n NodeID) {
		if added[n] {
			return
		}
		operands = operands[:0]
		for _, operand := range other.Operands(n) {
			if image[operand] == 0 {
				return
			}
			operands = append(operands, image[operand])
		}
		added[n] = true
		class, id := other.class[n], g.addLike(other, n, operands, other.Subsumed(n))
		if image[class] == 0 {
			image[class], reached = id, append(reached, class)
		}
		g.Union(image[class], id)
	}
	for n := range other.AllNodes() {
		add(n)
	}
	for i := 0; i < len(reached); i++ { // add lengthens the list
		for n := range other.users(reached[i]) {
			add(n)
		}
	}
	g.Rebuild()
	for id, class := range other.class {
		image[id] = g.class[image[class]]
	}
	return image
}

// addLike adds a node with the operator and the payload of one in another graph.
func (g *Graph) addLike(other *Graph, n NodeID, operands []ID, subsumed bool) ID {
	id := g.Add(other.Op(n), other.Data(n), operands...)
	if subsumed {
		g.repair()
		g.Subsume(g.LookupNode(other.Op(n), other.Data(n), operands...))
	}
	return id
}

func (g *Graph) prepareToCombine(other *Graph) {
	if !slices.Equal(g.commutative, other.commutative) {
		panic("egraph: the graphs have different commutative operators")
	}
	g.Rebuild()
	other.Rebuild()
}

// Intersect returns a new graph of the terms that are in both g and another, in
// which two are equal if they are in both. It has the client, the analyses and the
// explanation mode of g. It rebuilds the two graphs, which must have the same
// commutative operators. A node is subsumed if it is in both.
func (g *Graph) Intersect(other *Graph) *Graph {
	g.prepareToCombine(other)
	x := intersection{
		left: g, right: other, result: g.Clone(),
		byClasses: map[[2]ID]ID{}, partners: make([][]pair, g.IDLimit()),
	}
	x.result.Reset()
	for n := range g.AllNodes() {
		if len(g.Operands(n)) == 0 {
			x.add(n, nil)
		}
	}
	for i := 0; i < len(x.pairs); i++ { // extend lengthens the list
		p := x.pairs[i]
		x.partners[p.left] = append(x.partners[p.left], p)
		for n := range g.users(p.left) {
			for position, operand := range g.Operands(n) {
				if operand == p.left {
					x.extend(n, nil, position, p)
				}
			}
		}
	}
	x.result.Rebuild()
	return x.result
}

// An intersection builds the product of two graphs from the leaves up. Each of its
// classes stands for a pair of classes that have a term in common.
type intersection struct {
	left, right, result *Graph

	pairs     []pair       // in the order found
	byClasses map[[2]ID]ID // the result for each pair
	partners  [][]pair     // by class of left: the pairs that have had their turn
}

type pair struct{ left, right, result ID }

// extend tries each choice of pairs for the remaining operands of n, with p at one position.
func (x *intersection) extend(n NodeID, chosen []pair, position int, p pair) {
	operands, next := x.left.Operands(n), len(chosen)
	switch next {
	case len(operands):
		x.add(n, chosen)
	case position:
		x.extend(n, append(chosen, p), position, p)
	default:
		for _, partner := range x.partners[operands[next]] {
			if partner != p || next > position { // otherwise the earlier position has tried it
				x.extend(n, append(chosen, partner), position, p)
			}
		}
	}
}

// add adds a node of left over some pairs, if right has it too.
func (x *intersection) add(n NodeID, operands []pair) {
	var inRight, inResult []ID
	for _, p := range operands {
		inRight, inResult = append(inRight, p.right), append(inResult, p.result)
	}
	counterpart := x.right.LookupNode(x.left.Op(n), x.left.Data(n), inRight...)
	if counterpart == 0 {
		return
	}
	id := x.result.addLike(x.left, n, inResult, x.left.Subsumed(n) && x.right.Subsumed(counterpart))
	classes := [2]ID{x.left.class[n], x.right.class[counterpart]}
	if class, known := x.byClasses[classes]; known {
		x.result.Union(class, id)
		return
	}
	x.byClasses[classes] = id
	x.pairs = append(x.pairs, pair{classes[0], classes[1], id})
}
