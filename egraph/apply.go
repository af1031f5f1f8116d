package egraph

// An applier applies matches to a graph, in the order of their delivery.
type applier struct {
	graph *Graph
	set   *RuleSet
	match Match
	regs  [numRegisters]ID
}

// apply applies one match, as a batch holds it.
func (a *applier) apply(r *compiledRule, words []uint32) {
	g := a.graph
	if r.plain() && g.proof == nil {
		for i, v := range words[2:] {
			a.regs[register(i+1)] = g.class[v]
		}
		if root, built := g.class[words[1]], a.build(r); root != built {
			g.merge(root, built)
		}
	} else {
		a.applyMatch(r, a.decode(r, words))
	}
	// Repairing at once keeps later matches from adding nodes that exist already.
	if len(g.stale) > 0 {
		g.repair()
	}
}

// build adds a rule's right side, given its variables in the registers. Adding
// merges nothing, so canonical registers stay so.
func (a *applier) build(r *compiledRule) ID {
	g, regs := a.graph, &a.regs
	out := register(len(r.varRegs))
	for i := range r.build {
		in := &r.build[i]
		out++
		if in.head.wide() {
			regs[out] = a.buildWide(in)
		} else {
			regs[out] = g.class[g.internInline(in.head, in.data, regs[in.args[0]], regs[in.args[1]], regs[in.args[2]])]
		}
	}
	return regs[r.result]
}

func (a *applier) buildWide(in *instruction) ID {
	var operands [MaxPatternSize]ID
	for i, reg := range in.wide {
		operands[i] = a.regs[reg]
	}
	return a.graph.class[a.graph.intern(in.head, in.data, operands[:len(in.wide)])]
}

func (a *applier) decode(r *compiledRule, words []uint32) *Match {
	g, m := a.graph, &a.match
	m.Rule, m.Root, m.Vars, m.Nodes = int(words[0]), g.class[words[1]], m.Vars[:0], m.Nodes[:0]
	vars, nodes := words[2:2+len(r.varRegs)], words[2+len(r.varRegs):]
	for _, v := range vars {
		m.Vars = append(m.Vars, g.class[v])
	}
	for _, n := range nodes {
		m.Nodes = append(m.Nodes, NodeID(n))
	}
	return m
}

func (a *applier) applyMatch(r *compiledRule, m *Match) {
	g := a.graph
	if r.If != nil && !r.If(g, m) {
		return
	}
	if g.proof != nil {
		g.proof.begin(g, r, m)
		defer g.proof.end()
	}
	if r.Apply != nil {
		r.Apply(g, m)
	} else {
		g.Union(m.Root, g.AddTerm(r.RHS, m.Vars...))
	}
	if r.Subsume {
		g.Subsume(m.Nodes[0])
	}
}
