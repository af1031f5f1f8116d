package rules

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A ConditionKind says what a condition asks of its term.
type ConditionKind uint8

// The kinds of condition.
const (
	// Comparison has an icmp or fcmp that is true in every lane. If it mentions ordinary variables, it
	// is known to be true for every value that they may take, in each lane where none is poison.
	Comparison ConditionKind = iota
	// NoUndef has a variable that is neither undef nor poison.
	NoUndef
	// NotUndef has a variable that is not undef, though it may be poison: all its uses see one value.
	NotUndef
	// OneUse has a subterm of the left side, the very one, whose value has no other user. It says
	// nothing of the rule's truth, and only the greedy engine heeds it.
	OneUse
)

var conditionKinds = map[string]ConditionKind{"noundef": NoUndef, "notundef": NotUndef, "oneuse": OneUse}

// A Condition is one test that a match must pass.
type Condition struct {
	Kind ConditionKind
	Term *pattern.Term
}

// IsConstant reports whether the constants of a match alone decide the condition.
func (c Condition) IsConstant() bool { return c.Kind == Comparison && c.Term.IsConstant() }

// These conditions are about a function as a whole, and not about a match.
const (
	oldNSZCondition    = "llvm<=22"
	denormalsCondition = "ieee-denormals"
	endianCondition    = "little-endian"
)

// An environment says which of those an alternative has.
type environment struct{ oldNSZ, denormals, littleEndian bool }

// parseConditions reads the rest of the line.
func (r *Rule) parseConditions(line *pattern.Line) error {
	for joiner := "if"; line.Skip(joiner); joiner = "or" {
		all, needs, err := r.parseAlternative(line)
		if err != nil {
			return err
		}
		if len(r.Conditions) > 0 && needs.oldNSZ != r.OldNSZ {
			return line.Errorf("%s must be in every alternative, or in none", oldNSZCondition)
		}
		if len(r.Conditions) > 0 && needs.denormals != r.NeedsDenormals {
			return line.Errorf("%s must be in every alternative, or in none", denormalsCondition)
		}
		if len(r.Conditions) > 0 && needs.littleEndian != r.NeedsLittleEndian {
			return line.Errorf("%s must be in every alternative, or in none", endianCondition)
		}
		r.Conditions = append(r.Conditions, all)
		r.OldNSZ, r.NeedsDenormals, r.NeedsLittleEndian = needs.oldNSZ, needs.denormals, needs.littleEndian
	}
	if word := line.Word(); word != "" {
		return line.Errorf("expected the end of the rule, found %.40q", word)
	}
	if len(r.Conditions) == 1 && len(r.Conditions[0]) == 0 {
		r.Conditions = nil
	}
	return nil
}

// parseAlternative reads conditions joined by "and".
func (r *Rule) parseAlternative(line *pattern.Line) (all []Condition, needs environment, err error) {
	for more := true; more; more = line.Skip("and") {
		if line.Skip(oldNSZCondition) {
			needs.oldNSZ = true
			continue
		}
		if line.Skip(denormalsCondition) {
			needs.denormals = true
			continue
		}
		if line.Skip(endianCondition) {
			needs.littleEndian = true
			continue
		}
		condition, err := r.parseCondition(line)
		if err != nil {
			return nil, needs, err
		}
		all = append(all, condition)
	}
	return all, needs, nil
}

func (r *Rule) parseCondition(line *pattern.Line) (Condition, error) {
	ahead := *line
	opens := ahead.Skip("(")
	name := ahead.Word()
	kind, isNamed := conditionKinds[name]
	if !opens || !isNamed {
		return r.parseComparison(line)
	}
	*line = ahead
	term, err := line.Term(&r.Scope)
	switch {
	case err != nil:
		return Condition{}, err
	case line.Word() != ")":
		return Condition{}, line.Errorf("expected a closing parenthesis: %s takes one operand", name)
	case kind == OneUse:
		return r.oneUse(line, term)
	case !term.IsVariable():
		return Condition{}, line.ErrorAt(term, "%s takes a variable", name)
	default:
		return Condition{kind, term}, nil
	}
}

func (r *Rule) parseComparison(line *pattern.Line) (Condition, error) {
	term, err := line.Term(&r.Scope)
	if err != nil {
		return Condition{}, err
	}
	if term.Kind != pattern.Operation || term.Op != ir.ICmp && term.Op != ir.FCmp {
		return Condition{}, line.ErrorAt(term, "a condition is a comparison, noundef, notundef or oneuse").
			WithHelp("for example: if (icmp.ne #k 1), or if " + oldNSZCondition)
	}
	for t := range term.All() {
		if t.Op.Is(ir.Nondeterministic) {
			return Condition{}, line.ErrorAt(t, "a condition cannot depend on what %v chooses", t.Op)
		}
	}
	return Condition{Comparison, term}, nil
}

// oneUse finds the subterm of the left side that a copy of it names.
func (r *Rule) oneUse(line *pattern.Line, copied *pattern.Term) (Condition, error) {
	for original := range r.Left.All() {
		if original == r.Left || !original.Equal(copied) {
			continue
		}
		// The copy is thrown away, so it must leave no type variable of its own.
		originals, agrees := slices.Collect(original.All()), true
		for i, t := range slices.Collect(copied.All()) {
			agrees = agrees && r.Scope.Unify(t, originals[i])
		}
		if agrees {
			return Condition{OneUse, original}, nil
		}
		break
	}
	return Condition{}, line.ErrorAt(copied, "oneuse takes a variable or an inner term of the left side").
		WithHelp("write it as it is there, with its flags")
}
