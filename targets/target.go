// Package targets describes machines as data: the instructions that each has, as patterns of IR,
// and what they cost. A description says nothing about rewriting.
package targets

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A Target is one architecture, with every feature that it may have. It never changes.
type Target struct {
	Header
	Implies          map[string][]string // by CPU or feature: the features that come with it
	CPUs             []string
	Legal            []LegalTypes
	Forms            []Form // Forms[Register] is a value in a register
	Constants        map[string]*ConstantSet
	Instructions     []*Instruction
	Refolds          []ir.Op  // llc moves a sign on one operand of these into a constant on another
	RewritesCounters bool     // llc rewrites loop counters, and whatever is affine in them
	Without          []string // the built-in families, rules and steps that are off by default
	Otherwise        float64  // the price of an operation that no instruction computes
	Phi              float64  // the price of a phi
	Overheads        Overheads

	// Latencies has the cycles of the operators whose instruction takes more than one.
	Latencies map[ir.Op]float64
	// Sizes has the bytes of instructions, by their name; see [Target.Select].
	Sizes map[string][]*Size
}

// A Header is what the first lines of a target's file say.
type Header struct {
	File          diag.File
	Machines      []Machine // the first is the default
	Architectures []string  // the first parts of the triples that it serves
}

// A Machine is a named choice of features.
type Machine struct {
	Name     string
	Features []string // CPUs too
	LLC      []string // the flags that make llc compile for it, if the file gives them
}

// LegalTypes are types that fit one register.
type LegalTypes struct {
	Types []ir.Type
	When  Condition
}

// A Form is a way for an instruction to take an operand: from memory, as flags, with a modifier.
type Form struct {
	Name string
	// Crosses is set if llc copies the operation that gives this form into the block of each user.
	Crosses bool
}

// Register indexes the form that every value has unless a pattern says otherwise.
const Register = 0

// Unsigned stands where a form may. It asks for a register whose value is not just a sign applied
// to another: llc might fuse that sign instead of the one that the pattern names.
const Unsigned = "unsigned"

// Loaded stands where a form may, too. It asks for a register that a load filled, which may have extended it.
const Loaded = "loaded"

// Computed stands where a form may, too. It asks for a register that integer arithmetic, logic or a shift
// has filled in the same block. That may have set the flags, or cleared the upper half.
const Computed = "computed"

// Argument stands where a form may, too. It asks for an argument of the function, which the calling convention
// may have extended, or put in another kind of register than its type has elsewhere.
const Argument = "argument"

// MaxForms is the most forms of a target, [Register] included.
const MaxForms = 11

// MaxOperators is the most operators in one pattern.
const MaxOperators = 6

// An Instruction is a pattern that the machine computes for a price.
type Instruction struct {
	Name    string
	Form    int // of its result
	Pattern *pattern.Term
	Scope   pattern.Scope
	Prices  []Price
	Marks   Marks
	When    Condition
	Offset  int   // in the file
	Size    *Size // that its prices come from, if [Target.Select] found one

	narrowed map[int]*ConstantSet // by variable: the constants that have that size
}

// A Price is what an instruction costs on some legal types, in machine instructions.
// The type is that of [Instruction.Subject].
type Price struct {
	Types  []ir.Type // nil for any
	Amount float64
}

// PriceOn returns the first of an instruction's prices that covers a type.
func (in *Instruction) PriceOn(t ir.Type) (amount float64, ok bool) { return priceOn(in.Prices, t) }

func priceOn(prices []Price, t ir.Type) (amount float64, ok bool) {
	for _, price := range prices {
		if price.Types == nil || slices.Contains(price.Types, t) {
			return price.Amount, true
		}
	}
	return 0, false
}

// Marks say when llc selects an instruction.
type Marks uint8

// The marks.
const (
	// Shared lets the inner values have other users: llc repeats the work. Without it, only
	// negations and inversions may.
	Shared Marks = 1 << iota
	// Unshared lets no inner value have another user, not even a negation.
	Unshared
	// Sole gives a form only to a value that has one user.
	Sole
	// Forced selects it wherever it matches, whatever the later lines cost.
	Forced
	// Recombined is for a pattern that llc turns into another which the rules reach too. Its line is
	// there so that doing llc's work for it does not count as a gain.
	Recombined
	// Crosses lets the inner values lie in blocks above: llc copies them down.
	Crosses
)

// Is reports whether an instruction has a mark.
func (in *Instruction) Is(mark Marks) bool { return in.Marks&mark != 0 }

// Subject returns the term whose type selects the price: the whole pattern, unless its type says
// less than its first operand's does.
func (in *Instruction) Subject() *pattern.Term {
	if t := in.Pattern; t.Kind == pattern.Operation && len(t.Args) > 0 && PricedByOperand(t.Op) {
		return t.Args[0]
	}
	return in.Pattern
}

// PricedByOperand reports whether op's price goes by the type of its first operand.
func PricedByOperand(op ir.Op) bool {
	switch op.Info().Signature {
	case ir.IntCompare, ir.FloatCompare, ir.ThreeWay, ir.ReadLane, ir.IntReduce, ir.FloatReduce:
		return true
	default:
		return IsConsumer(op)
	}
}

// IsConsumer reports whether a pattern may price the operand of op, which stays outside the e-graph.
// That of a load is an address, and stands for the address of a store too.
func IsConsumer(op ir.Op) bool { return op == ir.Store || op == ir.Br || op == ir.Ret || op == ir.Load }

// Features is a set of features.
type Features map[string]bool

// A Condition lists features that must be present and, after a "!", features that must not.
type Condition []string

// Holds reports whether a set of features meets the condition.
func (c Condition) Holds(features Features) bool {
	return !slices.ContainsFunc(c, func(word string) bool {
		name, absent := strings.CutPrefix(word, "!")
		return features[name] == absent
	})
}

// HasCPU reports whether a name is empty or one of the target's CPUs. A target that lists none takes any.
func (t *Target) HasCPU(name string) bool {
	return name == "" || len(t.CPUs) == 0 || slices.Contains(t.CPUs, name)
}

// BaseFeature is the feature that every machine has.
const BaseFeature = "base"

// Features returns what follows from a list of CPUs and features, read in order as llc reads
// -mattr: "-name" takes a feature away, with all that imply it. Unknown names imply nothing.
func (t *Target) Features(list ...string) Features {
	features := Features{}
	t.add(features, BaseFeature)
	for _, word := range list {
		if name, removed := strings.CutPrefix(word, "-"); removed {
			t.remove(features, name)
		} else {
			t.add(features, strings.TrimPrefix(word, "+"))
		}
	}
	return features
}

func (t *Target) add(features Features, name string) {
	if !features[name] {
		features[name] = true
		for _, implied := range t.Implies[name] {
			t.add(features, implied)
		}
	}
}

func (t *Target) remove(features Features, name string) {
	if features[name] {
		delete(features, name)
		for other, implied := range t.Implies {
			if slices.Contains(implied, name) {
				t.remove(features, other)
			}
		}
	}
}

// KnownFeatures returns, sorted, every feature and CPU that the target's file names.
func (t *Target) KnownFeatures() []string {
	names := slices.Clone(t.CPUs)
	for name, implied := range t.Implies {
		names = append(append(names, name), implied...)
	}
	for _, machine := range t.Machines {
		names = append(names, machine.Features...)
	}
	for _, legal := range t.Legal {
		names = append(names, legal.When...)
	}
	for _, in := range t.Instructions {
		names = append(names, in.When...)
	}
	for _, sizes := range t.Sizes {
		for _, size := range sizes {
			names = append(names, size.When...)
		}
	}
	for i, name := range names {
		names[i] = strings.TrimLeft(name, "!+-")
	}
	slices.Sort(names)
	return slices.Compact(names)
}
