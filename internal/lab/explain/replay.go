package explain

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A replay saturates one region again with only some of the matches that the optimizer applied, to see
// whether those are enough for its new form. Its graph is a part of the optimizer's, so each of its
// classes and nodes has an image there.
type replay struct {
	saturate.Saturator
	set           *saturate.Set
	full, graph   *code.Graph
	region        *code.Program // a copy of before, since loading overwrites classes
	before, after *code.Program

	classes []egraph.ID     // images, by ID
	nodes   []egraph.NodeID // images, by node
	allowed map[*rules.Rule]map[occurrence]bool
	work    int
}

// An occurrence identifies a match by the nodes of the optimizer's graph.
type occurrence struct {
	reversed bool
	nodes    string
}

func newReplay(full *code.Graph, before, after *code.Program) *replay {
	r := &replay{full: full, region: before.Clone(), before: before, after: after}
	withFacts := *before.Context
	withFacts.Facts, r.region.Context = nil, &withFacts
	for i := range r.region.Values {
		v := &r.region.Values[i]
		withFacts.Facts = append(withFacts.Facts, full.FactOf(full.Find(v.Class)))
		v.Fact = int32(len(withFacts.Facts))
	}
	r.OnIteration = r.findImages
	r.Allows = func(rule *rules.Rule, rewrite *saturate.Rewrite, nodes []egraph.NodeID) bool {
		allowed := r.allowed[rule]
		return allowed != nil && allowed[occurrenceOf(r.graph, rewrite, nodes, r.image)]
	}
	return r
}

// use compiles the rules of some applications and a few more. No time then goes in searching for the rest.
func (r *replay) use(chain []saturate.Application, more []*rules.Rule) {
	used := slices.Clone(more)
	for _, a := range chain {
		used = append(used, a.Rule)
	}
	slices.SortStableFunc(used, func(a, b *rules.Rule) int { return cmp.Compare(a.Name, b.Name) })
	r.set, _ = saturate.Compile(slices.Compact(used), saturate.Config{}) // the optimizer has compiled them before
	r.graph = r.set.NewGraph()
}

func occurrenceOf(
	g *code.Graph, rewrite *saturate.Rewrite, nodes []egraph.NodeID, image func(egraph.NodeID) egraph.NodeID,
) occurrence {
	var key []byte
	for _, n := range nodes {
		if g.Label(n).Op.Pure() {
			key = binary.AppendUvarint(key, uint64(image(n)))
		}
	}
	return occurrence{rewrite != nil && rewrite.Reversed(), string(key)}
}

func (r *replay) image(n egraph.NodeID) egraph.NodeID {
	if int(n) >= len(r.nodes) {
		return 0
	}
	return r.nodes[n]
}

// reaches reports whether some applications alone lead to the new form.
func (r *replay) reaches(ctx context.Context, chain []saturate.Application) bool {
	inFull := func(n egraph.NodeID) egraph.NodeID { return settled(r.full, n) }
	r.allowed = map[*rules.Rule]map[occurrence]bool{}
	for _, a := range chain {
		if r.allowed[a.Rule] == nil {
			r.allowed[a.Rule] = map[occurrence]bool{}
		}
		r.allowed[a.Rule][occurrenceOf(r.full, a.Rewrite, a.Matched, inFull)] = true
	}
	r.Saturate(ctx, r.graph, r.region, r.set, effort.Max, nil)
	r.findImages(0)
	r.work += r.graph.IDLimit()
	return r.holdsNewForm()
}

func (r *replay) findImages(int) {
	g := r.graph
	r.classes, r.nodes = scratch.Zeroed(r.classes, g.IDLimit()), scratch.Zeroed(r.nodes, g.IDLimit())
	for i := range r.region.Values {
		r.classes[g.Find(r.region.Values[i].Class)] = r.full.Find(r.before.Values[i].Class)
	}
	for grew := true; grew; {
		grew = false
		for n := range g.AllNodes() {
			if r.nodes[n] != 0 {
				continue
			}
			r.nodes[n] = r.lookUp(n)
			if r.nodes[n] != 0 && r.classes[g.ClassOf(n)] == 0 {
				r.classes[g.ClassOf(n)], grew = r.full.ClassOf(r.nodes[n]), true
			}
		}
	}
}

// lookUp returns the image of a node, or 0 for a leaf or while an operand has none.
func (r *replay) lookUp(n egraph.NodeID) egraph.NodeID {
	g := r.graph
	var operands []egraph.ID
	for _, operand := range g.Operands(n) {
		operands = append(operands, r.classes[operand])
	}
	if operands == nil && g.Label(n).Op != code.Constant || slices.Contains(operands, 0) {
		return 0
	}
	if g.IsRefinement(n) {
		return r.refinement(operands)
	}
	return r.full.LookupNode(g.Op(n), g.Data(n), operands...)
}

// refinement looks one up whatever its kind, which depends on the way to it.
func (r *replay) refinement(operands []egraph.ID) egraph.NodeID {
	strong := r.full.LookupNode(egraph.Op(code.Refinement), 0, operands...)
	return cmp.Or(strong, r.full.LookupNode(egraph.Op(code.Weakening), 0, operands...))
}

// holdsNewForm reports whether the replay has every node of the new form, and each of its classes merged into one.
func (r *replay) holdsNewForm() bool {
	g := r.graph
	parts, present, crossed := map[egraph.ID]int{}, map[egraph.NodeID]bool{}, map[egraph.ID]bool{}
	for class := range g.Classes() {
		parts[r.classes[class]]++
	}
	for n := range g.AllNodes() {
		present[r.nodes[n]] = true
		if g.Label(n).Op == ir.Phi && g.Phi(n).Derived {
			crossed[r.classes[g.ClassOf(n)]] = true
		}
	}
	for _, standIn := range r.after.StandIns {
		if parts[r.full.ClassOf(standIn.Node)] != 1 || !present[r.refinement(r.full.Operands(standIn.Node))] {
			return false
		}
	}
	return !slices.ContainsFunc(r.after.Values, func(v code.Value) bool {
		class := r.full.Find(v.Class)
		return parts[class] != 1 || v.Op.Pure() && !present[r.full.NodeOf(&v)] || v.Derived && !crossed[class]
	})
}
