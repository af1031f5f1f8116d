package cost

import (
	"maps"
	"math"

	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/ir"
)

// Freedom says what extraction may do besides choosing among a graph's nodes and placing its views.
type Freedom struct {
	SwapTargets  bool // give a branch the inverse of its condition
	Hoist        bool // compute in their dominator what several blocks do
	MergeFlags   bool // compute once what a block has twice, with its operands exchanged
	MarkInBounds bool // say that an offset between two accesses is in bounds
}

// A Selector prices programs and extracts them from graphs. It keeps its memory between calls, and
// serves one goroutine and one pool. The zero value is ready to use.
type Selector struct {
	Pricer

	filter      Filter
	regions     regions
	cover       cover
	emitter     emitter
	solver      extract.Solver
	best, trial code.Program
}

// An Extraction is what came of one region. It is valid only during the call that gets it.
type Extraction struct {
	// After, if it is set, is cheaper than Before. Its values have the classes of the old ones that they
	// equal, and its uses are the same, in order.
	Before, After   *code.Program
	Price, NewPrice float64 // of Before, and of the cheaper of the two
	Optimal         bool    // the search proved that the region has no cheaper form
	Bound           float64 // no form that it has costs less
}

// Filter returns the heuristics for a model.
func (s *Selector) Filter(m *Model) *Filter {
	s.filter.model = m
	return &s.filter
}

// Extract finds the regions of a rebuilt graph's program that have choices, and the cheapest form of
// each. Of equally cheap ones, it takes that which changes least. The caller says whether it accepts it.
func (s *Selector) Extract(m *Model, g *code.Graph, e *effort.Effort, freedom Freedom, accept func(Extraction) bool) {
	filter := s.Filter(m)
	count := s.regions.find(g, filter, e, freedom)
	if count == 0 || g.EqualsItsOpposite() {
		return
	}
	s.cover.prepare(g, true, freedom)
	outside := g.Program.Held
	g.Program.Held = maps.Clone(outside)
	defer func() { g.Program.Held = outside }()
	filter.hold(g.Program, 1)
	for range count {
		r := s.regions.next()
		filter.hold(&r.Program, -1)
		found := s.cheapest(m, r, e)
		if freedom.MarkInBounds && found.After != nil {
			s.markInBounds(m, &found)
		}
		if accept(found) && found.After != nil {
			filter.hold(found.After, 1)
		} else {
			filter.hold(&r.Program, 1)
		}
	}
}

// maxRepairs is how often the search in a region may start again, without options that misled it.
const maxRepairs = 3

// Prices are whole quarters of an instruction; what is left over counts changed nodes.
const quarters = 4

// cheapest returns the best form of a region. Under a restless bias, that is the one which costs least with its
// surcharges, whatever its price.
func (s *Selector) cheapest(m *Model, r *Region, e *effort.Effort) Extraction {
	c, price, isRestless := &s.cover, s.Price(m, &r.Program), s.cover.bias.Restless
	found := Extraction{Before: &r.Program, Price: price, NewPrice: price, Optimal: true, Bound: price}
	if price == 0 && !isRestless || math.IsInf(price, 1) {
		return found
	}
	isCovered := c.build(m, r)
	isWhole := !c.finder.GaveUp // otherwise a tile may be missing, and no bound holds
	if isCovered || !isWhole {
		found.Optimal, found.Bound = false, 0
	}
	if !isCovered {
		return found
	}
	steps := e.Steps.For(c.problem.NumNodes()) // for all the searches together
	for repair := 0; repair <= maxRepairs; repair++ {
		result := s.solver.Solve(&c.problem, extract.Options{
			Steps: max(steps, 1), Start: c.start,
			Cutoff: found.NewPrice * c.unit, HasCutoff: !isRestless, Grain: c.unit / quarters,
		})
		steps -= result.Steps
		if repair == 0 && !isRestless && isWhole {
			found.Bound = math.Floor(result.Bound/c.unit*quarters) / quarters
		}
		if !result.Found || isRestless && !c.isChange(result) {
			break
		}
		wrong, unselected := s.emitter.emit(c, result, &s.trial)
		if wrong == nil {
			s.consider(m, &found)
		}
		mayGain := unselected != nil && steps > 0 && result.Cost < found.NewPrice*c.unit && !isRestless
		if wrong == nil && !mayGain {
			break
		}
		for _, option := range append(wrong, unselected...) {
			c.problem.Forbid(option)
		}
	}
	found.Bound = min(found.Bound, found.NewPrice)
	found.Optimal = found.NewPrice < found.Bound+1.0/quarters
	return found
}

// consider takes the program on trial if it is the cheapest so far, or if the bias is restless.
func (s *Selector) consider(m *Model, found *Extraction) {
	price := s.Price(m, &s.trial)
	if price < found.NewPrice || s.cover.bias.Restless {
		s.best, s.trial = s.trial, s.best
		found.After, found.NewPrice = &s.best, price
	}
}

// hold counts a program's uses of the constants that take a register.
func (f *Filter) hold(p *code.Program, change int32) {
	p.EachUse(func(ref code.Ref, block ir.BlockID) {
		if v := &p.Values[ref]; v.Op == code.Constant && f.takesRegister(p.Context, code.ConstantID(v.Data)) {
			p.Held[code.PlacedConstant{Constant: code.ConstantID(v.Data), Block: block}] += change
		}
	})
}
