package pipeline

import (
	"context"

	"github.com/eqsat-go/eqsat/cost"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/rules"
)

// Saturation is the engine that grows an e-graph by every rule, and extracts its cheapest program.
type Saturation struct {
	Graph     *code.Graph // of the last piece
	Saturator rules.Saturator

	best code.Program
}

// NewSaturation returns the engine.
func NewSaturation() *Saturation { return &Saturation{Graph: code.NewGraph()} }

// Propose implements [Engine].
func (s *Saturation) Propose(ctx context.Context, piece *Piece) Proposal {
	s.Graph.Load(piece.Program)
	saturated := s.Saturator.Saturate(ctx, s.Graph, piece.Rules)
	found := piece.Selector.Cheapest(piece.Model, s.Graph, FreedomOf(piece.Rules), piece.Price, &s.best)
	proposal := Proposal{Saturated: saturated, Optimal: found.Optimal, Bound: found.Bound}
	if found.Found {
		proposal.Program = &s.best
	}
	return proposal
}

// FreedomOf returns what the steps that are in force let extraction do.
func FreedomOf(set *rules.Set) cost.Freedom {
	return cost.Freedom{InvertBranches: set.Has(rules.InvertBranch), PlaceSigns: set.Has(rules.PlaceSigns)}
}
