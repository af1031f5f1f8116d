// Package saturate applies rules to an e-graph.
//
// Every rule is treated alike, whoever wrote it: one matcher finds it, one builder applies it, and one
// scheduler limits growth. Nothing here knows what code costs.
package saturate

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// Config says which rules are in force.
type Config struct {
	// These name rules and families, or "all". With Only, the rest are left out.
	Only, Disabled []string
	// OffByDefault names built-in families and rules that are left out unless Only names them.
	OffByDefault []string

	IgnoreFastMath bool // use no fast-math flag, and drop none
	LLVMVersion    int  // of the LLVM that will read the result; 0 is taken as 22
}

// A Set is the rules that are in force, compiled. It never changes, so goroutines may share it.
type Set struct {
	Rewrites []*Rewrite
	Steps    []*rules.Rule
	Views    code.Views

	config     Config
	gate       rules.Gate
	families   []string
	cancellers [ir.NumOps]*rules.Rule // by view: the rule which says that its inverse undoes it
	licenses   map[[2]ir.Op]ir.Flags  // what some rule asks of an involution over an operator
	passages   [ir.NumOps][]passage
	usesFacts  bool

	compiled *egraph.RuleSet
	searches []search // by compiled rule
}

// A search is one pattern that the e-graph's matcher looks for. With neither a rewrite nor a step, it
// is one refinement after another.
type search struct {
	rewrite *Rewrite
	step    *rules.Rule // that takes a view across a phi
	family  int
	refined bool // the pattern passes through a refinement
}

// Compile prepares the rules that a configuration leaves in force.
func Compile(all []*rules.Rule, config Config) (*Set, error) {
	config.LLVMVersion = cmp.Or(config.LLVMVersion, rules.LastOldNSZ)
	chosen, err := Choose(all, config)
	if err != nil {
		return nil, err
	}
	s := &Set{config: config, licenses: map[[2]ir.Op]ir.Flags{}}
	var directions []rules.Direction
	for _, rule := range chosen {
		if rule.Step != nil {
			s.Steps = append(s.Steps, rule)
		}
		directions = append(directions, rule.Directions()...)
	}
	directions = slices.DeleteFunc(directions, func(d rules.Direction) bool { return !s.admits(d) })
	s.declareViews(directions)
	for _, d := range directions {
		s.addRewrite(newRewrite(d, &s.Views))
	}
	return s, s.compileSearches()
}

// Gated returns a set that applies the rules which are not built in only where a gate lets it.
// Without one, they apply everywhere.
func (s *Set) Gated(gate rules.Gate) *Set {
	gated := *s
	gated.gate = gate
	return &gated
}

func (s *Set) admits(d rules.Direction) bool {
	for t := range d.To.All() {
		if t.Kind == pattern.Operation && t.Op.FirstVersion(t.Flags) > s.config.LLVMVersion {
			return false
		}
	}
	for t := range d.From.All() {
		if s.config.IgnoreFastMath && t.Flags&ir.FastMath != 0 {
			return false
		}
	}
	return !d.OldNSZ || s.config.LLVMVersion <= rules.LastOldNSZ
}

// declareViews lets a view be offered only while a rule in force says that its inverse undoes it.
func (s *Set) declareViews(directions []rules.Direction) {
	for _, d := range directions {
		if view := cancelled(d); view != ir.Unknown && s.Step(rules.Offer, view) != nil {
			s.cancellers[view], s.Views.Inverse[view] = d.Rule, view.Undoer()
		}
	}
	for op := range ir.NumOps {
		if s.Views.IsInvolution(code.Label{Op: op}) {
			s.Views.Involutions = append(s.Views.Involutions, op)
		}
	}
	for _, rule := range s.Steps {
		for _, view := range rule.Step.Views {
			s.Views.Placed[view] = s.Views.Placed[view] || rule.Step.Action == rules.Place
		}
	}
}

// cancelled returns V if a direction is (U (V a)) <=> a, where the operator table agrees that U undoes V.
func cancelled(d rules.Direction) ir.Op {
	outer, inner := d.From, d.From.Args[0]
	if !d.Equivalence || d.To.Kind != pattern.Variable || d.Conditions != nil || inner.Kind != pattern.Operation {
		return ir.Unknown
	}
	if inner.Op.Undoer() != outer.Op || inner.Args[0].Kind != pattern.Variable || inner.Flags|outer.Flags != 0 {
		return ir.Unknown
	}
	return inner.Op
}

func (s *Set) addRewrite(r *Rewrite) {
	s.Rewrites = append(s.Rewrites, r)
	s.addPassages(r)
	for t := range r.From.All() {
		if t.Kind == pattern.Operation && t.Flags != 0 && s.Views.IsInvolution(code.Label{Op: t.Op}) {
			s.licenses[[2]ir.Op{t.Op, t.Args[0].Op}] |= t.Flags
		}
	}
	s.usesFacts = s.usesFacts || r.NeedsFacts()
}

func (s *Set) compileSearches() (err error) {
	const usualSearches = 3 // for each rewrite
	compiled := make([]egraph.Rule, 0, usualSearches*len(s.Rewrites))
	add := func(name string, lhs egraph.Term, found search) {
		compiled = append(compiled, egraph.Rule{Name: name, LHS: lhs, Apply: applyMatch})
		s.searches = append(s.searches, found)
	}
	for _, r := range s.Rewrites {
		if r.From == r.Right && r.Conditions == nil && r.Scope.Mirrors(r.Left, r.Right) {
			continue // the other direction has the same matches
		}
		family := s.familyOf(r.Rule)
		add(r.Name, r.Shape.Pattern(), search{rewrite: r, family: family})
		for _, terms := range r.refinable(&s.Views) {
			add(r.Name, r.Shape.Pattern(terms...), search{rewrite: r, family: family, refined: true})
		}
	}
	for _, rule := range s.Steps {
		for _, view := range rule.Step.Views {
			if rule == s.Step(rules.Cross, view) {
				add(rule.Name, viewOfPhi(view), search{step: rule, family: s.familyOf(rule)})
			}
		}
	}
	refinement := egraph.Op(code.Refinement)
	twoInARow := egraph.Any(refinement, egraph.Any(refinement, egraph.Var(0), egraph.Var(1)), egraph.Var(2))
	add("", twoInARow, search{family: len(s.families)})
	s.compiled, err = egraph.Compile(compiled...)
	return err
}

func (s *Set) familyOf(rule *rules.Rule) int {
	if !slices.Contains(s.families, rule.Family) {
		s.families = append(s.families, rule.Family)
	}
	return slices.Index(s.families, rule.Family)
}

// Step returns the step in force that takes an action on a view, or nil. For an action that takes no
// views, the view does not matter.
func (s *Set) Step(action rules.Action, view ir.Op) *rules.Rule {
	for _, rule := range s.Steps {
		if rule.Step.Action == action && (rule.Step.Views == nil || slices.Contains(rule.Step.Views, view)) {
			return rule
		}
	}
	return nil
}

// Has reports whether an action that takes no views is in force.
func (s *Set) Has(action rules.Action) bool { return s.Step(action, ir.Unknown) != nil }

// Canceller returns the rule by which a view's inverse undoes it, which offering the view applies.
func (s *Set) Canceller(view ir.Op) *rules.Rule { return s.cancellers[view] }

// IsEmpty reports whether no rule and no step is in force.
func (s *Set) IsEmpty() bool { return len(s.Rewrites)+len(s.Steps) == 0 }

// IgnoresFastMath reports whether fast-math flags must be neither used nor dropped.
func (s *Set) IgnoresFastMath() bool { return s.config.IgnoreFastMath }

// UsesFacts reports whether some condition asks what is known of a value.
func (s *Set) UsesFacts() bool { return s.usesFacts }

// NewGraph returns an empty graph for the set to grow.
func (s *Set) NewGraph() *code.Graph { return code.NewGraph(&s.Views, s.usesFacts) }

// Essential returns an instruction's flags, less those on an involution that no rule asks for: they
// would only keep it from cancelling.
func (s *Set) Essential(f *ir.Function, v ir.ValueID) ir.Flags {
	in := &f.Instrs[v]
	if in.Flags == 0 || !s.Views.IsInvolution(code.Label{Op: in.Op}) {
		return in.Flags
	}
	operand := f.Operands(v)[0].Value
	if operand == ir.NoValue {
		return 0
	}
	inner := &f.Instrs[operand]
	flags := in.Flags & (s.licenses[[2]ir.Op{in.Op, inner.Op}] | s.licenses[[2]ir.Op{in.Op, ir.Unknown}])
	if s.config.LLVMVersion <= rules.LastOldNSZ && inner.Type.IsFloat() { // the operand's own nsz licenses as much
		flags &^= inner.Flags & ir.NSZ
	}
	return flags
}
