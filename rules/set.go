package rules

import (
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A Step is a rewrite that no pattern can state. It is named, reported and disabled like a rule.
type Step struct{ Name, About string }

// The steps.
var (
	InvertBranch = Step{"invert-branch", "a branch may take the inverse of its condition, and swap its targets"}
	ShareTwins   = Step{"share-twins", "operations that differ only in flags or operand order may be one, with their common flags"}
	// FlipPhi has a step for each [code.Sign].
	FlipPhi = [code.NumSigns]Step{
		code.Not:  {"not-phi", "the inverse of a phi is the phi of the inverses"},
		code.Neg:  {"neg-phi", "the negation of an integer phi is the phi of the negations"},
		code.FNeg: {"fneg-phi", "the negation of a float phi is the phi of the negations"},
	}
	// PlaceSigns is what lets a sign be free: llc selects instructions block by block.
	PlaceSigns = Step{"place-signs", "a sign may be applied in the block of each user"}
)

// Steps returns every step.
func Steps() []Step { return append([]Step{InvertBranch, ShareTwins, PlaceSigns}, FlipPhi[:]...) }

// Config says which rules are in force.
type Config struct {
	Disabled       []string // names of rules and steps, or "all"
	IgnoreFastMath bool     // use no fast-math flag, and drop none
	LLVMVersion    int      // of the LLVM that will read the result; 0 is taken as 22
	Gate           Gate     // if nil, the rules that are not built in apply everywhere too
}

// A Set is the rules that are in force, compiled. It never changes, so goroutines may share it.
type Set struct {
	Rewrites []*Rewrite

	config     Config
	disabled   map[string]bool
	cancels    code.Signs // those that some rule says undo themselves
	cancellers [code.NumSigns]string
	compiled   *egraph.RuleSet
	saturating []int // by compiled rule, its index among the rewrites
}

// Compile prepares the rules that a configuration leaves in force.
func Compile(all []*Rule, config Config) (*Set, error) {
	if config.LLVMVersion == 0 {
		config.LLVMVersion = LastOldNSZ
	}
	s := &Set{config: config}
	if err := s.disable(all); err != nil {
		return nil, err
	}
	for _, rule := range all {
		for _, d := range rule.Directions() {
			if !s.admits(d) {
				continue
			}
			if sign, ok := cancellation(d); ok {
				s.cancels, s.cancellers[sign] = s.cancels|sign.Set(), rule.Name
			}
			s.Rewrites = append(s.Rewrites, newRewrite(d, &s.config))
		}
	}
	var compiled []egraph.Rule
	for i, rewrite := range s.Rewrites {
		if !s.isImplied(i) {
			s.saturating = append(s.saturating, i)
			compiled = append(compiled, egraph.Rule{Name: rewrite.Name, LHS: rewrite.Shape.Pattern(), Apply: applyMatch})
		}
	}
	var err error
	s.compiled, err = egraph.Compile(compiled...)
	return s, err
}

// isImplied reports whether saturation gets all that a rewrite would add from its reverse. That is
// so if the two only shuffle the signs and operands of one operator: signs undo themselves, so
// repeating the reverse comes full circle. The one that looks for fewer signs is kept.
func (s *Set) isImplied(index int) bool {
	d := s.Rewrites[index].Direction
	other := index + 1
	if d.Reversed() {
		other = index - 1
	}
	if other < 0 || other == len(s.Rewrites) || s.Rewrites[other].Rule != d.Rule || s.cancels != 1<<code.NumSigns-1 {
		return false
	}
	from, fromSigns := signedOperation(d.From)
	to, toSigns := signedOperation(d.To)
	return from != nil && to != nil && from.Op == to.Op && from.Flags == to.Flags && len(d.Scope.Variables) == len(from.Args) &&
		(fromSigns > toSigns || fromSigns == toSigns && d.Reversed())
}

// signedOperation returns the one operation of a term that otherwise has only bare signs and
// variables, and how many of its operands have a sign. For any other term it returns nil.
func signedOperation(t *pattern.Term) (operation *pattern.Term, signs int) {
	unsigned := func(t *pattern.Term) *pattern.Term {
		if t.IsSign() && t.Flags|t.Carried == 0 {
			return t.Args[0]
		}
		return t
	}
	if operation = unsigned(t); operation.Kind != pattern.Operation || operation.IsSign() {
		return nil, 0
	}
	for _, arg := range operation.Args {
		if !unsigned(arg).IsVariable() {
			return nil, 0
		}
		if arg.IsSign() {
			signs++
		}
	}
	return operation, signs
}

func (s *Set) disable(all []*Rule) error {
	known := make(map[string]bool, len(all))
	var names []string
	for _, step := range Steps() {
		known[step.Name], names = true, append(names, step.Name)
	}
	for _, rule := range all {
		if known[rule.Name] {
			return rule.Errorf("there is already a rule named %s", rule.Name)
		}
		known[rule.Name], names = true, append(names, rule.Name)
	}
	s.disabled = map[string]bool{}
	for _, name := range s.config.Disabled {
		if name != "all" && !known[name] {
			return diag.Unknown("rule", name, names)
		}
		s.disabled[name] = true
	}
	return nil
}

// Has reports whether a step is in force.
func (s *Set) Has(step Step) bool { return s.enabled(step.Name) }

// Canceller names the rule by which a sign undoes itself, which saturation applies before all others.
func (s *Set) Canceller(sign code.Sign) string { return s.cancellers[sign] }

// IsEmpty reports whether no rule and no step is in force.
func (s *Set) IsEmpty() bool { return len(s.Rewrites) == 0 && !slices.ContainsFunc(Steps(), s.Has) }

// HasOldNSZ reports whether nsz frees the sign of a zero result, as it does up to LLVM 22.
func (s *Set) HasOldNSZ() bool { return s.config.LLVMVersion <= LastOldNSZ }

// IgnoresFastMath reports whether fast-math flags must be neither used nor dropped.
func (s *Set) IgnoresFastMath() bool { return s.config.IgnoreFastMath }

func (s *Set) enabled(name string) bool { return !s.disabled["all"] && !s.disabled[name] }

func (s *Set) admits(d Direction) bool {
	if !s.enabled(d.Name) || !d.IsPlain() || d.OldNSZ && !s.HasOldNSZ() {
		return false
	}
	var needed ir.Flags
	for t := range d.From.All() {
		needed |= t.Flags
	}
	for t := range d.To.All() {
		if t.Kind == pattern.Operation && t.Op.FirstVersion(t.Flags) > s.config.LLVMVersion {
			return false
		}
	}
	return !s.config.IgnoreFastMath || needed&ir.FastMath == 0
}

// cancellation reports whether d says that a sign of any type undoes itself.
func cancellation(d Direction) (code.Sign, bool) {
	outer := d.From
	if !d.Equivalence || !outer.IsSign() || d.To.Kind != pattern.Variable || d.Scope.Types[outer.Type].Element.Kind != ir.Void {
		return 0, false
	}
	inner := outer.Args[0]
	return code.SignOf(outer.Op), inner.Op == outer.Op && inner.Args[0].Kind == pattern.Variable && inner.Flags|outer.Flags == 0
}
