package pattern

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/eqsat-go/eqsat/ir"
)

// MaxTerms is the most operators, variables and numbers on one line, and so also limits nesting.
const MaxTerms = 64

// MaxWord is the most bytes in a name, a number, or an operator with its flags and type.
const MaxWord = 200

// ShortWord is [Line.Word], but refuses a word of more than [MaxWord] bytes.
func (l *Line) ShortWord() (string, error) {
	word := l.Word()
	if len(word) > MaxWord {
		return "", l.Errorf("this word is longer than the limit of %d bytes", MaxWord)
	}
	return word, nil
}

// Term reads a pattern.
func (l *Line) Term(scope *Scope) (*Term, error) {
	word, err := l.ShortWord()
	if err != nil {
		return nil, err
	}
	if err := l.countTerm(); err != nil {
		return nil, err
	}
	switch word {
	case "", ")":
		return nil, l.Errorf("expected a pattern")
	case "(":
		return l.operation(scope)
	default:
		return l.atom(scope, word)
	}
}

func (l *Line) countTerm() error {
	l.terms++
	if l.terms > MaxTerms {
		return l.Errorf("the line has more than the limit of %d terms", MaxTerms)
	}
	return nil
}

func (l *Line) atom(scope *Scope, word string) (*Term, error) {
	name, notes, _ := strings.Cut(word, ":")
	t := &Term{Offset: l.Offset(), Kind: Variable}
	if literal, ok := ParseLiteral(name); ok {
		digits := strings.TrimPrefix(name, "-")
		if !literal.IsFloat() && len(digits) > 1 && digits[0] == '0' && digits[1] <= '9' {
			return nil, l.Errorf("a leading zero could mean octal or decimal").
				WithHelp("leave it out, or write 0o or 0x")
		}
		t.Kind, t.Literal, t.Type = Number, literal, scope.newType()
		scope.restrict(t.Type, literalRestriction(name, literal))
		return t, l.notes(scope, t, notes)
	}
	bare, isConstant := strings.CutPrefix(name, "#")
	if !IsName(bare) || name == "undef" {
		return nil, l.Errorf("expected a variable or a number, found %q", word)
	}
	if isConstant {
		t.Kind = ConstantVariable
	}
	t.Variable = scope.variable(name)
	t.Type = scope.Variables[t.Variable].Type
	return t, l.notes(scope, t, notes)
}

func literalRestriction(name string, literal Literal) Restriction {
	switch {
	case name == "true" || name == "false":
		return Restriction{Element: ir.Bool}
	case literal.IsPoison():
		return Restriction{}
	case literal.IsFloat():
		return Restriction{Is: Floating}
	default:
		return Restriction{Is: Integral}
	}
}

// IsName reports whether a word may name a variable, a rule or a part of a target:
// a letter, then letters, digits and any of "-_.".
func IsName(word string) bool {
	for i, r := range word {
		if !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)) {
			return false
		}
	}
	return word != ""
}

// typeName matches a capital letter, which may be halved or doubled up to three times.
var typeName = regexp.MustCompile(`^[A-Z]((/2){0,3}|(\*2){0,3})$`)

// notes applies what follows a term's colons: restrictions of its type, and its form.
func (l *Line) notes(scope *Scope, t *Term, notes string) error {
	if notes == "" {
		return nil
	}
	for note := range strings.SplitSeq(notes, ":") {
		if scope.NamesTypes && typeName.MatchString(note) {
			named, ok := scope.namedType(note)
			if !ok || !scope.unify(t.Type, named) {
				return l.Errorf("this cannot have type %s", note)
			}
			continue
		}
		restriction, isType := restrictionNamed(note)
		switch {
		case isType && !scope.restrict(t.Type, restriction):
			return l.Errorf("this cannot have type %s", note)
		case !isType && (t.Form != "" || t.Kind == Operation || t.Kind == Number || !IsName(note)):
			return l.Errorf("unknown type %q", note)
		case !isType:
			t.Form = note
		}
	}
	return nil
}

func (l *Line) operation(scope *Scope) (*Term, error) {
	t := &Term{Offset: l.Offset(), Type: scope.newType()}
	word, err := l.ShortWord()
	if err != nil {
		return nil, err
	}
	head, notes, _ := strings.Cut(word, ":")
	if err := l.head(scope, t, head); err != nil {
		return nil, err
	}
	if err := l.notes(scope, t, notes); err != nil {
		return nil, err
	}
	for !l.Skip(")") {
		if l.Peek() == "" {
			return nil, l.ErrorAt(t, "this parenthesis is never closed").WithHelp("a pattern fits on one line")
		}
		if head == fieldOperator && len(t.Args) == 1 {
			return t, l.field(scope, t)
		}
		arg, err := l.Term(scope)
		if err != nil {
			return nil, err
		}
		t.Args = append(t.Args, arg)
	}
	switch {
	case head == fieldOperator:
		return nil, l.ErrorAt(t, "%s takes a pair, and then 0 or 1", head)
	case !t.Op.Pure():
		return t, nil
	case t.Op == ir.GetElementPtr && len(t.Args) == 2: // it counts bytes
		size := &Term{Kind: Number, Literal: Literal{integer: 1}, Type: scope.newType(), Offset: t.Offset}
		t.Args = append(t.Args, size)
		if err := l.countTerm(); err != nil {
			return nil, err
		}
	}
	return t, l.inferTypes(scope, t)
}

// field reads the end of an extractvalue, whose index picks the operator.
func (l *Line) field(scope *Scope, t *Term) error {
	op, ok := OperatorNamed(fieldOperator + "." + l.Word())
	if !ok || l.Word() != ")" {
		return l.Errorf("%s takes a pair, and then 0 or 1", fieldOperator)
	}
	t.Op = op
	return l.inferTypes(scope, t)
}

func (l *Line) inferTypes(scope *Scope, t *Term) error {
	signature := t.Op.Info().Signature
	roles := signature.Roles()
	if len(t.Args) != t.Op.Arity() {
		return l.ErrorAt(t, "%v takes %d operands, not %d", t.Op, t.Op.Arity(), len(t.Args))
	}
	inRole := func(role int) *Term {
		if role == 0 {
			return t
		}
		return t.Args[role-1]
	}
	for role := range len(roles) {
		term, first := inRole(role), inRole(strings.IndexByte(roles, roles[role]))
		if !scope.restrict(term.Type, roleRestriction(signature, role)) || !scope.Unify(term, first) {
			return l.ErrorAt(term, "this has the wrong type for %v", t.Op).
				WithHelp("integers and floats do not mix; write a float with a point, as in 2.0")
		}
	}
	if address := t.Address(); address != nil {
		scope.pointers = append(scope.pointers, pointerUse{t.Args[0].Type, address.Type})
		if !scope.unifyAddresses() {
			return l.ErrorAt(address, "this must be as wide as its pointer, like every other index or address of it")
		}
	}
	return nil
}
