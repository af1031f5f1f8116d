package egraph

import (
	"encoding/binary"
	"slices"
)

// A proof records why classes were merged. With it, every ID also stands for
// one exact term, and the IDs of a class form a tree whose edges are single
// equalities between such terms.
type proof struct {
	terms []exactTerm   // by ID
	byKey map[string]ID // by operator, payload and exact operands
	cause cause         // of the unions that are being made now
	key   []byte
	size  int // in bytes, roughly
}

type exactTerm struct {
	operands []ID
	toward   ID // the next ID on the way to the root of its tree, or zero
	cause    cause
}

// A cause justifies the edge from one term to another.
type cause struct {
	rule      string
	backward  bool
	congruent bool // the operands are equal in pairs,
	swapped   bool // once the first two have changed places
}

func newProof() *proof { return &proof{terms: make([]exactTerm, 1), byKey: map[string]ID{}} }

// EnableExplanations makes the graph record what [Graph.Explain] needs. From
// then on, the ID that Add returns names that very term, and need not be
// canonical. The graph must be empty.
func (g *Graph) EnableExplanations() {
	if g.numNodes > 0 {
		panic("egraph: EnableExplanations on a graph that is not empty")
	}
	g.proof = newProof()
}

// addExact is Add with explanations on. A term that the graph holds only by
// congruence gets an ID of its own, with a node that is retired from the start.
func (g *Graph) addExact(op Op, data uint32, operands []ID) ID {
	p, h := g.proof, headOf(op, len(operands))
	p.key = binary.LittleEndian.AppendUint64(p.key[:0], uint64(op)<<32|uint64(data))
	for _, operand := range operands {
		p.key = binary.LittleEndian.AppendUint32(p.key, uint32(operand))
	}
	if id, ok := p.byKey[string(p.key)]; ok {
		return id
	}
	id := ID(len(g.nodes))
	p.byKey[string(p.key)] = id
	p.terms = append(doubled(p.terms), exactTerm{operands: append([]ID(nil), operands...)})
	const mapEntryBytes = 48
	p.size += mapEntryBytes + 2*len(p.key)
	if twin := g.intern(h, data, operands); ID(twin) != id {
		n, class := g.number(), g.class[twin]
		g.nodes[n] = g.nodes[twin]
		g.nodes[n].stamp, g.class[n] = retired, class
		g.links[n].next, g.links[class].next = g.links[class].next, n
		g.links[class].weight++
		p.terms[id].toward, p.terms[id].cause = ID(twin), p.congruence(g, id, ID(twin))
	}
	return id
}

func (g *Graph) holds(class ID, t Term, vars []ID) bool {
	found, _ := g.LookupTerm(t, vars...)
	return found == g.class[class]
}

// begin attributes the coming unions to a rule, and makes m.Root name the exact
// instance of its left side.
func (p *proof) begin(g *Graph, r *compiledRule, m *Match) {
	g.repair()
	nodes := m.Nodes
	m.Root = g.addMatched(&r.LHS, m.Vars, &nodes)
	p.cause = cause{rule: r.Name}
}

func (p *proof) end() { p.cause = cause{} }

// addMatched adds the instance of a pattern. It takes payloads from the matched
// nodes, of which there are none if the pattern gives them all.
func (g *Graph) addMatched(t *Term, vars []ID, nodes *[]NodeID) ID {
	if v, ok := t.Variable(); ok {
		return vars[v]
	}
	data := t.Data
	if len(*nodes) > 0 {
		data, *nodes = g.Data((*nodes)[0]), (*nodes)[1:]
	}
	operands := make([]ID, len(t.Operands))
	for i := range operands {
		operands[i] = g.addMatched(&t.Operands[i], vars, nodes)
	}
	return g.Add(t.Op, data, operands...)
}

func (p *proof) congruence(g *Graph, a, b ID) cause {
	paired := slices.EqualFunc(p.terms[a].operands, p.terms[b].operands, func(x, y ID) bool { return g.class[x] == g.class[y] })
	return cause{congruent: true, swapped: !paired}
}

func (p *proof) linkCongruent(g *Graph, a, b ID) { p.link(g, a, b, p.congruence(g, a, b)) }

// link joins the trees of a and b by an edge from a to b. It turns the lighter
// tree round, to hang from that edge.
func (p *proof) link(g *Graph, a, b ID, why cause) {
	if g.links[g.class[a]].weight > g.links[g.class[b]].weight {
		a, b, why = b, a, why.reversed()
	}
	for a != 0 {
		t := &p.terms[a]
		a, b, why, t.toward, t.cause = t.toward, a, t.cause.reversed(), b, why
	}
}

func (c cause) reversed() cause {
	c.backward = !c.backward
	return c
}

func (p *proof) bytes() int { return p.size + sizeOf(p.terms) }
