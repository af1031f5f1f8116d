package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// MaxRules is the most rules in one file.
const MaxRules = 10_000

// Parse reads a file of rules. It does not check that they are true.
// Until a line names their family, it is the file's name without its folder and its extension.
func Parse(file diag.File) ([]*Rule, error) {
	if err := pattern.CheckText(file); err != nil {
		return nil, err
	}
	var rules []*Rule
	named, family := map[string]bool{}, strings.TrimSuffix(filepath.Base(file.Name), filepath.Ext(file.Name))
	for line := range pattern.Lines(file) {
		if line.Skip("family") {
			family = line.Word()
			if !isName(family) || line.Word() != "" {
				return nil, line.Errorf("expected just the name of a family")
			}
			continue
		}
		rule, err := parseRule(file, line)
		if err != nil {
			return nil, err
		}
		rule.Family = family
		if named[rule.Name] {
			return nil, rule.Errorf("there is already a rule named %s", rule.Name)
		}
		if len(rules) == MaxRules {
			return nil, rule.Errorf("the file has more than the limit of %d rules", MaxRules)
		}
		named[rule.Name] = true
		rules = append(rules, rule)
	}
	return rules, nil
}

func isName(word string) bool { return pattern.IsName(word) && word != "all" }

func parseRule(file diag.File, line *pattern.Line) (*Rule, error) {
	word, err := line.ShortWord()
	if err != nil {
		return nil, err
	}
	name, ok := strings.CutSuffix(word, ":")
	if !ok || !isName(name) {
		return nil, line.Errorf("expected a rule's name and a colon").WithHelp("a rule reads NAME: LEFT <=> RIGHT")
	}
	r := &Rule{Name: name, Text: line.Rest(), File: file, Offset: line.Offset()}
	if slices.Contains(actions, Action(line.Peek())) {
		r.Step, err = parseStep(line)
		return r, err
	}
	r.Scope.NamesTypes = true
	if err := r.parseSides(line); err != nil {
		return nil, err
	}
	if err := r.parseConditions(line); err != nil {
		return nil, err
	}
	terms := r.Terms()
	r.Scope.Close(terms...)
	for _, term := range terms {
		if err := checkVocabulary(line, term); err != nil {
			return nil, err
		}
	}
	if found := (Direction{r, r.Left, r.Right}).obstacle(); found != nil {
		return nil, line.ErrorAt(found.term, "%s", found.message).WithHelp(found.help)
	}
	return r, nil
}

func (r *Rule) parseSides(line *pattern.Line) (err error) {
	r.Left, err = line.Term(&r.Scope)
	if err != nil {
		return err
	}
	arrow := line.Word()
	r.Equivalence = arrow == "<=>"
	if !r.Equivalence && arrow != "=>" {
		return line.Errorf("expected => or <=>").WithHelp("put a space on each side of the arrow")
	}
	r.Right, err = line.Term(&r.Scope)
	if err != nil {
		return err
	}
	if !r.Scope.Unify(r.Left, r.Right) {
		return line.ErrorAt(r.Right, "the two sides have different types")
	}
	return nil
}

// checkVocabulary refuses what the pattern syntax has only for targets.
func checkVocabulary(line *pattern.Line, term *pattern.Term) error {
	for t := range term.All() {
		switch {
		case t.Form != "":
			return line.ErrorAt(t, "unknown type %q", t.Form)
		case t.Kind != pattern.Operation:
		case !t.Op.Pure():
			return line.ErrorAt(t, "rules rewrite only pure operators, and %v is not one", t.Op)
		case t.Op.Info().Form == ir.ConstantOnly && !t.IsConstant():
			return line.ErrorAt(t, "%v applies only to constants", t.Op)
		case t.Op == ir.GetElementPtr && !t.Args[2].IsConstant():
			return line.ErrorAt(t.Args[2], "the size of an element is a constant").
				WithHelp("write a number, or a #variable")
		case (t.Op == ir.PairResult || t.Op == ir.PairOverflow) && t.Args[0].Op.Info().Signature != ir.Checked:
			// One field of any other pair could be poison without the other.
			return line.ErrorAt(t.Args[0], "extractvalue takes the result of an operator such as uadd.with.overflow")
		case (t.Op == ir.ICmp || t.Op == ir.FCmp) && !t.Predicate.IsDefinite():
			return line.ErrorAt(t, "%v needs one predicate, or a variable", t.Op).
				WithHelp("for several, write a variable: icmp.P=eq,ne")
		}
	}
	return nil
}
