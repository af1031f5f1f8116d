package extract

// bypassPairs breaks the commonest cycle: two classes, such as x and -x, each
// either a free copy of some class or a function of the other. A choice that
// derives one from the other must take the copy for that other, so the
// function may as well use what is copied. It reports whether it found any.
func (b *builder) bypassPairs() (found bool) {
	g := b.graph
	for c := range int32(g.classes()) {
		d, ok := b.partner(c)
		if !ok || g.negative {
			continue
		}
		if back, ok := b.partner(d); ok && back == c {
			b.bypass[g.nodes[g.first[c]+1].source] = g.nodes[g.first[d]].source
			found = true
		}
	}
	return found
}

// partner returns d if c has just two nodes, a free copy and a function of d.
func (b *builder) partner(c int32) (d int32, ok bool) {
	p, g := b.problem, b.graph
	nodes := g.nodes[g.first[c]:g.first[c+1]]
	if len(nodes) != 2 || nodes[0].cost != 0 {
		return 0, false
	}
	for _, n := range nodes {
		from := &p.nodes[n.source]
		if from.hi != from.lo+1 || from.need != absent || n.group != absent || b.bypass[n.source] != None {
			return 0, false
		}
	}
	operand := p.Operands(nodes[1].source)[0]
	return b.place[operand], b.place[operand] >= 0 && b.settled[operand] == None
}
