package egraph

import "slices"

// Add returns the class of a node, which it inserts if it is new. The ID is
// canonical, unless explanations are on or an analysis merges the class.
func (g *Graph) Add(op Op, data uint32, operands ...ID) ID {
	if op >= MaxOp {
		panic("egraph: operator out of range")
	}
	if g.proof != nil {
		return g.addExact(headOf(op, len(operands)), data, operands)
	}
	return g.class[g.intern(headOf(op, len(operands)), data, operands)]
}

// AddTerm adds every node of a term, in which variable i stands for vars[i],
// and returns the class of the whole. If vars is the Vars of the [Match] at hand,
// variables that were read from text go by name.
func (g *Graph) AddTerm(t Term, vars ...ID) ID {
	s := g.scopeOf(&t, vars)
	return g.addTerm(&t, &s)
}

func (g *Graph) addTerm(t *Term, s *scope) ID {
	if t.form == variable {
		return s.classOf(t)
	}
	operands := make([]ID, 0, inline)
	for i := range t.Operands {
		operands = append(operands, g.addTerm(&t.Operands[i], s))
	}
	return g.Add(t.Op, t.Data, operands...)
}

// Lookup returns the class of a node without inserting it. Between a Union and
// the next Rebuild, it may miss a node whose operands were merged.
func (g *Graph) Lookup(op Op, data uint32, operands ...ID) (ID, bool) {
	n := g.LookupNode(op, data, operands...)
	return g.class[n], n != 0
}

// LookupTerm is like [Graph.AddTerm], but inserts nothing.
func (g *Graph) LookupTerm(t Term, vars ...ID) (ID, bool) {
	s := g.scopeOf(&t, vars)
	class := g.lookupTerm(&t, &s)
	return class, class != 0
}

func (g *Graph) lookupTerm(t *Term, s *scope) ID {
	if t.form == variable {
		return g.class[s.classOf(t)]
	}
	operands := make([]ID, 0, inline)
	for i := range t.Operands {
		class := g.lookupTerm(&t.Operands[i], s)
		if class == 0 {
			return 0
		}
		operands = append(operands, class)
	}
	return g.class[g.LookupNode(t.Op, t.Data, operands...)]
}

// LookupNode is like [Graph.Lookup], but returns the live node itself, or zero.
func (g *Graph) LookupNode(op Op, data uint32, operands ...ID) NodeID {
	h := headOf(op, len(operands))
	if h.wide() {
		var buf [16]ID
		canonical := append(buf[:0], operands...)
		g.canonicalize(h, canonical)
		return g.findWide(hashWide(h, data, canonical), h, data, canonical)
	}
	a, b, c := g.unpack(operands)
	if a > b && g.commutes(h) {
		a, b = b, a
	}
	return g.find(hashNode(h, data, a, b, c), h, data, a, b, c)
}

// unpack returns up to three operands in canonical form, padded with zeros.
func (g *Graph) unpack(operands []ID) (a, b, c ID) {
	switch len(operands) {
	case 3:
		c = g.class[operands[2]]
		fallthrough
	case 2:
		b = g.class[operands[1]]
		fallthrough
	case 1:
		a = g.class[operands[0]]
	}
	return a, b, c
}

func (g *Graph) canonicalize(h head, operands []ID) {
	for i, id := range operands {
		operands[i] = g.class[id]
	}
	if g.commutes(h) && operands[0] > operands[1] {
		operands[0], operands[1] = operands[1], operands[0]
	}
}

func (g *Graph) find(hash uint32, h head, data uint32, a, b, c ID) NodeID {
	for i := g.table.home(hash); ; i = g.table.after(i) {
		s := g.table.slots[i]
		if s.node == 0 {
			return 0
		}
		if s.hash != hash {
			continue
		}
		if n := &g.nodes[s.node]; n.is(h, data) && n.args[0] == a && n.args[1] == b && n.args[2] == c {
			return s.node
		}
	}
}

func (g *Graph) findWide(hash uint32, h head, data uint32, operands []ID) NodeID {
	for i := g.table.home(hash); ; i = g.table.after(i) {
		s := g.table.slots[i]
		if s.node == 0 {
			return 0
		}
		if s.hash == hash && g.nodes[s.node].is(h, data) && slices.Equal(g.Operands(s.node), operands) {
			return s.node
		}
	}
}

// intern returns the live node with the given contents, new or old.
func (g *Graph) intern(h head, data uint32, operands []ID) NodeID {
	if h.wide() {
		return g.internWide(h, data, operands)
	}
	a, b, c := g.unpack(operands)
	if g.commutes(h) && a > b {
		a, b = b, a
	}
	hash := hashNode(h, data, a, b, c)
	if n := g.find(hash, h, data, a, b, c); n != 0 {
		return n
	}
	return g.insert(hash, h, data, a, b, c)
}

func (g *Graph) internWide(h head, data uint32, operands []ID) NodeID {
	start := len(g.wide)
	g.wide = append(g.wide, operands...)
	canonical := g.wide[start:]
	g.canonicalize(h, canonical)
	hash := hashWide(h, data, canonical)
	if n := g.findWide(hash, h, data, canonical); n != 0 {
		g.wide = g.wide[:start]
		return n
	}
	return g.insert(hash, h, data, ID(start), ID(len(g.wide)), 0)
}

// insert makes a live node, in a class of its own.
func (g *Graph) insert(hash uint32, h head, data uint32, a, b, c ID) NodeID {
	n := g.number()
	nd := &g.nodes[n]
	nd.head, nd.data, nd.stamp = h, data, g.clock+1
	nd.args[0], nd.args[1], nd.args[2] = a, b, c
	g.table.insert(hash, n)
	for _, operand := range g.Operands(n) {
		l := &g.links[operand]
		g.uses = append(roomy(g.uses), use{n, l.firstUse})
		l.firstUse = uint32(len(g.uses) - 1)
		l.weight++
	}
	g.numClasses++
	g.numNodes++
	g.changes++
	for _, a := range g.analyses {
		a.added(g, n)
	}
	return n
}

// number returns the next number, with a blank node alone in its class.
func (g *Graph) number() NodeID {
	n := NodeID(len(g.nodes))
	g.nodes = append(roomy(g.nodes), node{})
	g.class = append(roomy(g.class), ID(n))
	g.links = append(roomy(g.links), links{next: n, weight: 1})
	if len(g.visible) > 0 {
		g.visible = append(roomy(g.visible), neighbors{n, n})
	}
	return n
}
