package saturate

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// This file measures what a match would add, for the scheduler.

// growth is what a match would add, besides the root of its right side.
type growth struct {
	operations int
	renamings  int  // those of the operations that only give bits another name
	opposites  int  // of classes that the graph has
	wrapsRoot  bool // one of those is the root's
}

func (s *Saturator) growthOf(found *search, m *egraph.Match) growth {
	g := s.builder.Graph
	switch {
	case found.step != nil && g.Views.IsInvolution(g.Label(m.Nodes[0])):
		return growth{}
	case found.rewrite == nil:
		return growth{operations: 1}
	}
	b, parts := &s.builder, found.rewrite.parts
	var adds growth
	body := b.body()
	for i := range body {
		switch p, plan := &parts[i], b.planned[i]; {
		case plan.class != 0 || plan.label.Op == code.Constant:
		case g.Views.IsInvolution(plan.label) && b.planned[p.args[0]].class != 0:
			adds.opposites++
		case !s.existsWithOtherFlags(plan.label, p):
			adds.operations++
			if plan.label.Op == ir.Recast || plan.label.Op == ir.Freeze {
				adds.renamings++
			}
		}
	}
	plan := b.planned[body]
	isNew := plan.class == 0 && plan.label.Op.Pure() && !s.existsWithOtherFlags(plan.label, &parts[body])
	if isNew && body < len(parts)-1 && g.Opposite(m.Root, parts[body+1].Op) == 0 {
		adds.opposites++
		adds.wrapsRoot = true
	}
	if isNew && found.refined && !found.rewrite.shrinks {
		adds.operations++
	}
	return adds
}

func (s *Saturator) existsWithOtherFlags(label code.Label, p *part) bool {
	for _, flags := range s.flagSets[label.Op] {
		if flags != label.Flags() && s.builder.lookup(label.WithFlags(flags), p) != 0 {
			return true
		}
	}
	return false
}
