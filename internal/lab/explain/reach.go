package explain

import (
	"maps"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A search looks for an expected function's values in the e-graph of the input.
type search struct {
	input, expected *ir.Function
	counterpart     map[ir.ValueID]ir.ValueID // of each of the input's arguments and effects
	graph           *code.Graph
	known           map[claim]bool
	held            []claim // those known to hold, in order
}

// A claim is that a class holds a value of the expected function.
type claim struct {
	class egraph.ID
	value ir.ValueID
}

// missing returns the first instruction of the expected function that the input's graph lacks, or "".
func (s *search) missing(g *code.Graph, set *saturate.Set) string {
	s.graph, s.known, s.held = g, map[claim]bool{}, nil
	lifted := map[[2]int32]code.Use{} // by user and operand
	for _, use := range g.Program.Uses {
		lifted[[2]int32{int32(use.User), use.Operand}] = use
	}
	for _, v := range slices.Sorted(maps.Keys(s.counterpart)) {
		block, other := s.input.Instrs[v].Block, s.counterpart[v]
		swapped := s.input.Instrs[v].Op == ir.Br &&
			!slices.Equal(s.input.Blocks[block].Successors, s.expected.Blocks[block].Successors)
		if swapped && !set.Has(rules.SwapTargets) {
			return s.text(other)
		}
		for i, operand := range s.expected.Operands(other) {
			use, isLifted := lifted[[2]int32{int32(v), int32(i)}]
			if isLifted && !s.holdsUse(use, operand, swapped) {
				return s.culprit(other)
			}
			if !isLifted && (swapped || !s.isSame(s.input.Operands(v)[i], operand)) {
				return s.text(other)
			}
		}
	}
	return ""
}

// isSame reports whether two operands that were not lifted agree. Pure code must be alike to the letter.
func (s *search) isSame(a, b ir.Operand) bool {
	if a.Value == ir.NoValue || b.Value == ir.NoValue {
		x, isNumber := s.input.Constant(a)
		y, _ := s.expected.Constant(b)
		return isNumber && x.Equal(y) || a.Value == b.Value && s.input.Text(a.Span) == s.expected.Text(b.Span)
	}
	if counterpart, isEffect := s.counterpart[a.Value]; isEffect {
		return counterpart == b.Value
	}
	return s.input.Text(s.input.Instrs[a.Value].Span) == s.text(b.Value)
}

func (s *search) text(v ir.ValueID) string { return s.expected.Text(s.expected.Instrs[v].Span) }

// holdsUse reports whether a use may take an operand of the expected function, or its inverse.
func (s *search) holdsUse(use code.Use, operand ir.Operand, inverted bool) bool {
	class := s.graph.Find(s.graph.Program.Values[use.Value].Class)
	if inverted {
		class = s.graph.Opposite(class, ir.Not)
	}
	return class != 0 && s.holds(class, operand)
}

// holds reports whether a class may be computed as an operand of the expected function is.
func (s *search) holds(class egraph.ID, operand ir.Operand) bool {
	g, key := s.graph, claim{class, operand.Value}
	if constant := g.Pool.Operand(s.expected, operand); constant != 0 {
		key.value = ir.NoValue - ir.ValueID(constant)
	}
	if answer, asked := s.known[key]; asked && key.value != ir.NoValue {
		return answer
	}
	// The expected function comes back to a value only round a loop, where the claim may be assumed.
	assumedFrom := len(s.held)
	s.known[key] = true
	answer, classes := false, []egraph.ID{class}
	for i := 0; i < len(classes) && !answer; i++ {
		for n := range g.Nodes(classes[i]) {
			if !g.IsRefinement(n) {
				answer = answer || s.isNode(n, operand)
			} else if to := g.Operands(n)[0]; !slices.Contains(classes, to) {
				classes = append(classes, to)
			}
		}
	}
	if answer {
		s.held = append(s.held, key)
		return true
	}
	for _, since := range s.held[assumedFrom:] { // these may have rested on the assumption
		delete(s.known, since)
	}
	s.held, s.known[key] = s.held[:assumedFrom], false
	return false
}

func (s *search) isNode(n egraph.NodeID, operand ir.Operand) bool {
	g, label := s.graph, s.graph.Label(n)
	switch {
	case label.Op == code.Constant:
		return code.ConstantID(label.Data) == g.Pool.Operand(s.expected, operand)
	case label.Op == ir.Phi:
		return s.isPhi(n, operand.Value)
	case !label.Op.Pure():
		leaf := g.Program.Values[g.Leaf(n)]
		return s.isSame(ir.Operand{Value: leaf.Source, Type: g.Pool.Type(leaf.Type), Span: leaf.Global}, operand)
	case operand.Value == ir.NoValue:
		return false
	}
	in, have, want := &s.expected.Instrs[operand.Value], slices.Clone(g.Operands(n)), s.expected.Operands(operand.Value)
	// The expected form may lack flags, and a sign may keep those that lifting set aside.
	if in.Op != label.Op || in.Predicate != label.Predicate() || !label.Flags().Has(in.Flags) && !in.Op.IsSign() ||
		in.Accuracy != 0 && label.Accuracy() == 0 ||
		in.Type.IsNumber() && in.Type != g.Pool.Type(label.Type()) {
		return false
	}
	if slices.EqualFunc(have, want, s.holds) {
		return true
	}
	if in.Op.Is(ir.Commutative) {
		have[0], have[1] = have[1], have[0]
	}
	return slices.EqualFunc(have, want, s.holds)
}

func (s *search) isPhi(n egraph.NodeID, v ir.ValueID) bool {
	g := s.graph
	phi := &g.Program.Values[g.Leaf(n)]
	if v == ir.NoValue || s.expected.Instrs[v].Op != ir.Phi || s.expected.Instrs[v].Block != phi.Block {
		return false
	}
	for i, edge := range g.Program.Incoming(phi) {
		isInput := func(input ir.Operand) bool {
			return input.From == edge.From && s.holds(g.Find(g.Phi(n).Inputs[i]), input)
		}
		if !slices.ContainsFunc(s.expected.Operands(v), isInput) {
			return false
		}
	}
	return true
}

// culprit returns an instruction behind a user that is in no class although its operands are, or else
// the user.
func (s *search) culprit(user ir.ValueID) string {
	classes := slices.Collect(s.graph.Classes())
	lost := []ir.ValueID{user}
	for i := 0; i < len(lost); i++ {
		isFirst := true
		for _, operand := range s.expected.Operands(lost[i]) {
			v := operand.Value
			if v == ir.NoValue || !s.expected.Instrs[v].Op.Pure() && s.expected.Instrs[v].Op != ir.Phi ||
				slices.ContainsFunc(classes, func(c egraph.ID) bool { return s.holds(c, operand) }) {
				continue
			}
			isFirst = false
			if !slices.Contains(lost, v) {
				lost = append(lost, v)
			}
		}
		if isFirst {
			return s.text(lost[i])
		}
	}
	return s.text(lost[len(lost)-1]) // they all wait for each other, round a loop
}
