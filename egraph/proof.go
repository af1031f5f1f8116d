package egraph

import (
	"maps"
	"slices"
)

// A proof records why classes were merged. With it, every ID also stands for
// one exact term, and the IDs of a class form a tree whose edges are single
// equalities between such terms.
type proof struct {
	terms    []exactTerm // by ID
	operands []ID        // of all terms, end to end
	table    table       // finds a term by its operator, payload and exact operands

	reasons  []string
	reasonOf map[string]uint32 // indices in reasons
	motive   motive
}

type exactTerm struct {
	end    uint32 // of its operands, which begin where those of the ID before it end
	toward ID     // the next ID on the way to the root of its tree, or zero
	cause  cause
}

// A cause justifies the edge from one term to another.
type cause struct {
	reason    uint32
	backward  bool
	congruent bool // the operands are equal in pairs,
	swapped   bool // once the first two have changed places
}

// A motive explains the unions that are being made now.
type motive struct {
	reason string
	// During Modify: the class that it was given, and the sources of its analysis's facts.
	subject ID
	sources *[]ID
}

// EnableExplanations makes the graph record what [Graph.Explain] needs. From
// then on, the ID that Add returns names that very term, and need not be
// canonical. The graph must be empty.
func (g *Graph) EnableExplanations() {
	if g.numNodes > 0 {
		panic("egraph: EnableExplanations on a graph that is not empty")
	}
	g.proof = &proof{reasonOf: map[string]uint32{}}
	g.proof.reset()
}

func (p *proof) reset() {
	p.terms, p.operands, p.reasons = append(p.terms[:0], exactTerm{}), p.operands[:0], p.reasons[:0]
	p.table.reset()
	clear(p.reasonOf)
	p.motive = motive{reason: Given}
}

func (p *proof) clone() *proof {
	return &proof{
		terms: slices.Clone(p.terms), operands: slices.Clone(p.operands), table: p.table.clone(),
		reasons: slices.Clone(p.reasons), reasonOf: maps.Clone(p.reasonOf), motive: motive{reason: Given},
	}
}

// suspend sets the motive, and returns the one to resume afterwards.
func (p *proof) suspend(m motive) (outer motive) {
	outer, p.motive = p.motive, m
	return outer
}

func (p *proof) resume(outer motive) { p.motive = outer }

func (p *proof) operandsOf(id ID) []ID { return p.operands[p.terms[id-1].end:p.terms[id].end] }

// addExact is Add with explanations on. A term that the graph holds only by
// congruence gets an ID of its own, with a node that is retired from the start.
func (g *Graph) addExact(h head, data uint32, operands []ID) ID {
	p, hash := g.proof, hashWide(h, hashNode(h, data, 0, 0, 0), operands)
	for i := p.table.home(hash); p.table.slots[i].node != 0; i = p.table.after(i) {
		s := p.table.slots[i]
		if s.hash == hash && g.nodes[s.node].is(h, data) && slices.Equal(p.operandsOf(ID(s.node)), operands) {
			return ID(s.node)
		}
	}
	id := ID(len(g.nodes))
	p.table.insert(hash, NodeID(id))
	for _, operand := range operands {
		p.operands = append(roomy(p.operands), operand)
	}
	p.terms = append(roomy(p.terms), exactTerm{end: uint32(len(p.operands))})
	if duplicate := g.intern(h, data, operands); ID(duplicate) != id {
		n, class := g.number(), g.class[duplicate]
		g.nodes[n] = g.nodes[duplicate]
		g.nodes[n].stamp, g.class[n] = retired, class
		g.links[n].next, g.links[class].next = g.links[class].next, n
		g.links[class].weight++
		p.terms[id].toward, p.terms[id].cause = ID(duplicate), p.congruence(g, id, ID(duplicate))
	}
	return id
}

// addLeftSide returns the exact instance of a rule's left side that a match stands for.
func (g *Graph) addLeftSide(r *compiledRule, m *Match) ID {
	g.repair()
	nodes := m.Nodes
	return g.addMatched(&r.LHS, m.Vars, &nodes)
}

// addMatched adds the instance of a pattern. It takes payloads from the matched
// nodes, of which there may be none if the pattern gives them all.
func (g *Graph) addMatched(t *Term, vars []ID, nodes *[]NodeID) ID {
	if t.form == variable {
		return vars[t.variable]
	}
	data := t.Data
	if len(*nodes) > 0 {
		data, *nodes = g.Data((*nodes)[0]), (*nodes)[1:]
	}
	operands := make([]ID, 0, inline)
	for i := range t.Operands {
		operands = append(operands, g.addMatched(&t.Operands[i], vars, nodes))
	}
	return g.Add(t.Op, data, operands...)
}

// endpoint returns the term at which the edge for a union with id begins. For the
// class that Modify was given, that is the node from which its fact came, over
// the sources of the operands' facts: (+ 1 2), rather than (+ (/ x x) 2).
func (g *Graph) endpoint(id ID) ID {
	m := g.proof.motive
	if id != m.subject {
		return id
	}
	g.repair()
	sources := *m.sources
	source := sources[g.class[id]]
	operands := make([]ID, 0, inline)
	for _, operand := range g.proof.operandsOf(source) {
		operands = append(operands, sources[g.class[operand]])
	}
	return g.Add(g.Op(NodeID(source)), g.Data(NodeID(source)), operands...)
}

func (p *proof) because(reason string) cause {
	index, known := p.reasonOf[reason]
	if !known {
		index = uint32(len(p.reasons))
		p.reasonOf[reason], p.reasons = index, append(p.reasons, reason)
	}
	return cause{reason: index}
}

func (p *proof) congruence(g *Graph, a, b ID) cause {
	paired := slices.EqualFunc(p.operandsOf(a), p.operandsOf(b), func(x, y ID) bool { return g.class[x] == g.class[y] })
	return cause{congruent: true, swapped: !paired}
}

// link joins the trees of a and b by an edge from a to b. It turns the lighter
// tree round, to hang from that edge.
func (p *proof) link(g *Graph, a, b ID, why cause) {
	if g.links[g.class[a]].weight > g.links[g.class[b]].weight {
		a, b, why = b, a, why.reversed()
	}
	for a != 0 {
		t := &p.terms[a]
		next, onward := t.toward, t.cause.reversed()
		t.toward, t.cause = b, why
		a, b, why = next, a, onward
	}
}

func (c cause) reversed() cause {
	c.backward = !c.backward
	return c
}

func (p *proof) bytes() int { return sizeOf(p.terms) + sizeOf(p.operands) + p.table.bytes() }
