package saturate

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A Builder applies a rewrite to an occurrence of its left side, in two steps, so that a scheduler can
// see what it would add. It refuses only what would be wrong.
type Builder struct {
	Graph *code.Graph
	Set   *Set
	// Offers makes it add each involution as [code.Graph.Offer] does, which merges classes.
	Offers bool
	// HasOneUse, if set, decides the oneuse conditions. Otherwise they hold.
	HasOneUse func(egraph.ID) bool

	rewrite  *Rewrite
	nodes    []egraph.NodeID
	binding  code.Binding
	types    [2 * pattern.MaxTerms]ir.Type
	planned  [pattern.MaxTerms]planned // by part
	equal    bool
	consumed []egraph.ID
	match    rules.Match
	refusal  string
}

// planned is what a part will be.
type planned struct {
	label code.Label // of a constant too
	class egraph.ID  // if the graph has it already
}

// An Obstacle is why a rewrite does not apply to an occurrence.
type Obstacle uint8

// The obstacles.
const (
	NoObstacle     Obstacle = iota
	Mismatch                // it has other types, flags, predicates or numbers
	FalseCondition          // no alternative of the rule's conditions is known to hold
	SharedChoice            // it looks through a nondeterministic value that something else uses
	Unbuildable             // a constant has no value, or an operation might become a call that is not safe
	Unproved                // the gate refuses it
)

// Plan works out the right side of a rewrite for an occurrence, without changing the graph.
func (b *Builder) Plan(r *Rewrite, nodes []egraph.NodeID, variables []egraph.ID) Obstacle {
	b.rewrite, b.nodes, b.refusal = r, nodes, ""
	switch {
	case !b.bind(variables):
		return Mismatch
	case !b.conditionsHold():
		return FalseCondition
	case !b.consume():
		return SharedChoice
	case !b.planParts():
		return Unbuildable
	case !b.passesGate():
		return Unproved
	default:
		return NoObstacle
	}
}

func (b *Builder) bind(variables []egraph.ID) bool {
	g, r := b.Graph, b.rewrite
	if f := g.Program.Function; r.NeedsDenormals && f != nil && f.Attributes.FlushesDenormals {
		return false
	}
	if f := g.Program.Function; r.NeedsLittleEndian && f != nil && !f.Module.IsLittleEndian() {
		return false
	}
	if !b.binding.Bind(g, r.Shape, b.nodes, variables) {
		return false
	}
	if b.Set.config.IgnoreFastMath && b.binding.Dropped&ir.FastMath != 0 {
		return false
	}
	return !r.checksTypes || b.completeTypes()
}

func (b *Builder) completeTypes() bool {
	pool, ids := b.Graph.Pool, b.binding.Types[:len(b.rewrite.Scope.Types)]
	types := b.types[:len(ids)]
	for i, id := range ids {
		types[i] = ir.Type{}
		if id != 0 {
			types[i] = pool.Type(id)
		}
	}
	if !b.rewrite.Scope.Complete(types) {
		return false
	}
	for i := range ids {
		if ids[i] == 0 {
			ids[i] = pool.TypeID(types[i])
		}
		if ids[i] == 0 {
			return false
		}
	}
	return true
}

// consume lists the nondeterministic values inside the occurrence, whose choices the right side would
// make anew. No other user may see the old ones. One under a bare involution is no such value, since
// extraction computes only one of two opposites.
func (b *Builder) consume() bool {
	g, r := b.Graph, b.rewrite
	b.consumed, b.equal = b.consumed[:0], r.Equivalence && b.binding.Exact
	for i := 1; i < len(b.nodes); i++ {
		underInvolution := r.Shape.Nodes[i].Parent == 0 && g.Views.IsInvolution(g.Label(b.nodes[0]))
		if !g.Label(b.nodes[i]).IsNondeterministic() || underInvolution {
			continue
		}
		b.equal = false
		if r.Fuses && i == 1 {
			continue
		}
		for above := i; above > 0; above = r.Shape.Nodes[above].Parent {
			if g.Shared(g.ClassOf(b.nodes[above])) {
				return false
			}
		}
		b.consumed = append(b.consumed, g.ClassOf(b.nodes[i]))
	}
	return true
}
