// Package cost prices code for a target, and joins the prices to package extract.
//
// The price of a program is that of the cheapest way to cover it with machine instructions, each
// counted once and weighted by its block. The same covering, over an e-graph, chooses among forms.
// The heuristics of filter.go only skip searches, and -effort max turns them off.
package cost

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// A Model is the instructions that a target has with some features. It never changes, so
// goroutines may share it.
type Model struct {
	Target *targets.Target

	isSized   bool // prices are bytes, by the target's sizes
	legal     []ir.Type
	byRoot    [targets.MaxForms][ir.NumOps][]*tile // by the result's form and the root's operator
	chains    [targets.MaxForms][]*tile            // those that make the form from another
	consumers [ir.NumOps][]*tile                   // those for what an outside user takes
	fuses     [ir.NumOps][ir.NumOps]bool
	refolds   [ir.NumOps]bool
	fallback  [code.MaxOperands + 1]*tile // by arity

	wantsInBounds bool // some tile takes an address only with that flag
}

// A tile is a [targets.Instruction], prepared for matching.
type tile struct {
	*targets.Instruction
	shape    *code.Shape
	prices   []float64              // by legal type, then for any other; NaN where it does not apply
	forms    []uint8                // by variable of the shape
	unsigned []bool                 // by variable: see [targets.Unsigned]
	loaded   []bool                 // by variable: see [targets.Loaded]
	computed []bool                 // by variable: see [targets.Computed]
	argument []bool                 // by variable: see [targets.Argument]
	sets     []*targets.ConstantSet // by node of the shape
	binds    bool                   // an occurrence needs more checks than its operators
	constant bool                   // it loads one
	plain    bool                   // it covers one operation, whatever the operands
	bare     bool                   // it covers one operation, and takes each operand in a register or as a constant
	given    uint8                  // the root's operands that are constants, as bits
	below    operatorSet            // those of the root's operands that are not variables
}

// NewModel selects a target's instructions for a set of features.
func NewModel(target *targets.Target, features targets.Features) *Model {
	m := &Model{Target: target, isSized: features[targets.OptSize] && len(target.Sizes) > 0}
	for _, legal := range target.Legal {
		if legal.When.Holds(features) {
			m.legal = append(m.legal, legal.Types...)
		}
	}
	for _, source := range target.Select(features) {
		for t := range source.Pattern.All() {
			m.wantsInBounds = m.wantsInBounds || t.Op == ir.GetElementPtr && t.Flags.Has(ir.InBounds)
		}
		switch in := m.prepare(source); {
		case in.Pattern.Kind == pattern.Variable:
			m.chains[in.Form] = append(m.chains[in.Form], in)
		case !in.Pattern.Op.Pure() && len(in.Pattern.Args) > 0:
			m.consumers[in.Pattern.Op] = append(m.consumers[in.Pattern.Op], in)
		default:
			m.byRoot[in.Form][in.Pattern.Op] = append(m.byRoot[in.Form][in.Pattern.Op], in)
		}
	}
	for arity := range m.fallback {
		term := &pattern.Term{}
		for i := range arity {
			term.Args = append(term.Args, &pattern.Term{Kind: pattern.Variable, Variable: i})
		}
		prices := []targets.Price{{Amount: target.Otherwise}}
		m.fallback[arity] = m.prepare(&targets.Instruction{Pattern: term, Prices: prices})
	}
	for _, op := range target.Refolds {
		m.refolds[op] = true
	}
	m.findFusions()
	return m
}

func (m *Model) prepare(source *targets.Instruction) *tile {
	in := &tile{Instruction: source, prices: make([]float64, len(m.legal)+1)}
	in.shape = code.NewShape(in.Pattern, &in.Scope, func(a, b *pattern.Term) bool {
		return interchangeable(in.Pattern, a, b)
	})
	for i := range in.prices {
		var t ir.Type // in no list, so only a price for any type covers it
		if i < len(m.legal) {
			t = m.legal[i]
		}
		price, priced := source.PriceOn(t)
		if !priced {
			price = math.NaN()
		}
		in.prices[i] = price
	}
	for _, v := range in.shape.Variables {
		in.forms = append(in.forms, uint8(m.Target.FormNamed(v.Form)))
		isUnderSign := slices.ContainsFunc(in.shape.Nodes, func(n code.ShapeNode) bool {
			return n.IsSign() && n.Args[0] == v
		})
		isRegister := m.Target.FormNamed(v.Form) == targets.Register
		in.loaded = append(in.loaded, v.Form == targets.Loaded && isRegister)
		in.computed = append(in.computed, v.Form == targets.Computed && isRegister)
		in.argument = append(in.argument, v.Form == targets.Argument && isRegister)
		// llc folds two signs into each other before it fuses either.
		in.unsigned = append(in.unsigned, v.Form == targets.Unsigned || v.Form == "" && isUnderSign)
	}
	for _, n := range in.shape.Nodes {
		in.sets = append(in.sets, m.Target.SetOf(source, n.Term))
		in.binds = in.binds || n.Kind != pattern.Operation || n.Flags != 0 || n.Op == ir.ICmp || n.Op == ir.FCmp
	}
	for _, restriction := range in.Scope.Types {
		in.binds = in.binds || restriction.Element != ir.Type{} || restriction.Is&^(pattern.Integral|pattern.Floating) != 0
	}
	in.constant = in.Pattern.IsConstant()
	in.plain = len(in.shape.Nodes) == 1 && len(in.shape.Variables) == len(in.Pattern.Args)
	in.bare = !in.Is(targets.Sole)
	for i, arg := range in.Pattern.Args {
		in.bare = in.bare && arg.Kind != pattern.Operation && (arg.Kind != pattern.Variable || arg.Form == "")
		if arg.Kind != pattern.Variable {
			in.given, in.below = in.given|1<<i, in.below|setOf(arg.Op)
		}
	}
	return in
}

// OneByte is a price under optsize.
const OneByte = 1.0 / targets.BytesPerInstruction

// IsDoubtful reports whether a saving is within the model's error. That is so of a single byte, since
// the size of an instruction depends on its registers.
func (m *Model) IsDoubtful(saving float64) bool { return m.isSized && 0 < saving && saving <= OneByte }

// outdoes reports whether a tile that covers an operation leaves another no way to do so for less.
func (t *tile) outdoes(other *tile, s split) bool {
	return t.bare && other.bare && other.given&^t.given == 0 && s.price(t) <= s.price(other)
}

// An operatorSet may seem to have operators that were not put in it.
type operatorSet uint64

func setOf(op ir.Op) operatorSet { return 1 << (op % 64) }

// Legal returns the types that fit one register.
func (m *Model) Legal() []ir.Type { return slices.Clone(m.legal) }

// interchangeable reports whether swapping two terms of a pattern would only rename its variables.
func interchangeable(whole, a, b *pattern.Term) bool {
	if a.Kind != pattern.Variable || b.Kind != pattern.Variable || a.Form != b.Form {
		return false
	}
	for t := range whole.All() {
		if t != a && t != b && t.Kind == pattern.Variable && (t.Variable == a.Variable || t.Variable == b.Variable) {
			return false
		}
	}
	return true
}

// Fuses reports whether some instruction covers both an operator and one that it uses, so that
// neither can be priced without the other.
func (m *Model) Fuses(user, operand ir.Op) bool { return m.fuses[user][operand] }

func (m *Model) findFusions() {
	for _, byOperator := range append(m.byRoot[:len(m.Target.Forms):len(m.Target.Forms)], m.consumers) {
		for _, list := range byOperator {
			for _, in := range list {
				for t := range in.Pattern.All() {
					m.addFusions(t)
				}
			}
		}
	}
}

func (m *Model) addFusions(user *pattern.Term) {
	for _, arg := range user.Args {
		if arg.Kind == pattern.Operation {
			m.fuses[user.Op][arg.Op] = true
		}
		if arg.Kind == pattern.Variable && arg.Form != "" {
			for op, list := range &m.byRoot[m.Target.FormNamed(arg.Form)] {
				m.fuses[user.Op][op] = m.fuses[user.Op][op] || len(list) > 0
			}
		}
	}
}
