package egraph

import (
	"fmt"
	"slices"
	"strings"
	"unique"
)

// MaxDepth is the deepest nesting that [Symbols] reads.
const MaxDepth = 10_000

// Parse reads one term. Variables are numbered in order of first appearance.
// Any error is a [*SyntaxError].
func (s *Symbols) Parse(text string) (Term, error) {
	p := parser{symbols: s, text: text}
	t, err := p.term(0)
	if err != nil {
		return Term{}, err
	}
	if token := p.next(); token != "" {
		return Term{}, p.unexpected(token)
	}
	return t, nil
}

// ParseRule reads a rule's left and right sides from one text, such as
// "(* ?x 2) (<< ?x 1)". Any number of these may follow:
//
//	where ?v = PATTERN   a [Clause]
//	if (NAME TERM...)    a [Symbols.Condition], on terms that are added to the graph
//
// The conditions = and != are built in, and say whether two terms are known to be
// equal so far. Any error is a [*SyntaxError].
func (s *Symbols) ParseRule(name, text string) (Rule, error) {
	p := parser{symbols: s, text: text}
	rule := Rule{Name: name}
	if err := p.rule(&rule); err != nil {
		return Rule{}, err
	}
	return rule, nil
}

// MustParse is like [Symbols.Parse], but panics on an error. It is for text
// that is part of the program.
func (s *Symbols) MustParse(text string) Term { return must(s.Parse(text)) }

// MustRule is like [Symbols.ParseRule] with the left side apart, but panics on an error.
func (s *Symbols) MustRule(name, lhs, rhs string) Rule { return must(s.ParseRule(name, lhs+" "+rhs)) }

// MustCompile is like [Compile], but panics on an error.
func MustCompile(rules ...Rule) *RuleSet { return must(Compile(rules...)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic("egraph: " + err.Error())
	}
	return value
}

// A SyntaxError is a fault in an s-expression.
type SyntaxError struct {
	Offset  int // in bytes
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("offset %d: %s", e.Offset, e.Message) }

type parser struct {
	symbols    *Symbols
	text       string
	start, pos int // of the last token
	vars       []mention
	using      bool // whether variables are being used, rather than bound by a pattern
}

// A mention is the first appearance of a variable.
type mention struct {
	name   string
	offset int
	bound  bool // by some pattern, here or later
}

const spaces = " \t\r\n"

// next returns a parenthesis, a name, or "" at the end of the text.
func (p *parser) next() string {
	rest := strings.TrimLeft(p.text[p.pos:], spaces)
	length := p.symbols.wordLength(rest)
	if length == 0 && rest != "" {
		length = 1
	}
	p.start = len(p.text) - len(rest)
	p.pos = p.start + length
	return rest[:length]
}

func (p *parser) errorf(format string, args ...any) error {
	return &SyntaxError{p.start, fmt.Sprintf(format, args...)}
}

func (p *parser) unexpected(token string) error {
	return p.errorf("unexpected %q after the term", token)
}

func (p *parser) rule(r *Rule) error {
	var err error
	r.LHS, err = p.term(0)
	if err != nil {
		return err
	}
	p.using = true
	r.RHS, err = p.term(0)
	for err == nil {
		switch token := p.next(); token {
		case "where":
			err = p.clause(r)
		case "if":
			err = p.condition(r)
		case "":
			return p.checkBound()
		default:
			return p.unexpected(token)
		}
	}
	return err
}

func (p *parser) checkBound() error {
	for _, v := range p.vars {
		if !v.bound {
			return &SyntaxError{v.offset, v.name + " appears only on the right side"}
		}
	}
	return nil
}

func (p *parser) clause(r *Rule) error {
	p.using = false
	token := p.next()
	if !strings.HasPrefix(token, "?") {
		return p.errorf("expected a variable, as in: where ?v = (f ?x)")
	}
	class, err := p.variable(token)
	if err != nil {
		return err
	}
	if p.next() != "=" {
		return p.errorf("expected =, as in: where ?v = (f ?x)")
	}
	pattern, err := p.term(0)
	r.Also = append(r.Also, Clause{int(class.variable), pattern, class.name})
	return err
}

func (p *parser) condition(r *Rule) error {
	p.using = true
	if p.next() != "(" {
		return p.errorf("expected a condition, as in: if (!= ?x ?y)")
	}
	open := p.start
	name := p.next()
	c, known := p.symbols.condition(name)
	if !known {
		return p.errorf("unknown condition %q", name)
	}
	operands, err := p.operands(open, 1)
	switch {
	case err != nil:
		return err
	case len(operands) != c.arity:
		return &SyntaxError{open, fmt.Sprintf("%s takes %d operands, not %d", name, c.arity, len(operands))}
	case slices.ContainsFunc(operands, func(t Term) bool { return !t.exact() }):
		return &SyntaxError{open, "a condition must give every payload"}
	}
	r.require(c, operands)
	return nil
}

func (p *parser) term(depth int) (Term, error) {
	switch token := p.next(); {
	case token == "" || token == ")":
		return Term{}, p.errorf("expected a term")
	case token == "(":
		return p.list(depth + 1)
	case token[0] == '?':
		return p.variable(token)
	default:
		a := p.symbols.read(token, true)
		return a.node(p.symbols.Op(a.name), nil), nil
	}
}

func (p *parser) list(depth int) (Term, error) {
	open := p.start
	if depth > MaxDepth {
		return Term{}, p.errorf("term is nested more than %d deep", MaxDepth)
	}
	word := p.next()
	if word == "" || strings.ContainsAny(word[:1], "()?") {
		return Term{}, p.errorf("expected an operator after (")
	}
	a := p.symbols.read(word, strings.HasPrefix(strings.TrimLeft(p.text[p.pos:], spaces), ")"))
	op := p.symbols.Op(a.name)
	operands, err := p.operands(open, depth)
	return a.node(op, operands), err
}

// operands reads terms up to the parenthesis that closes the one at an offset.
func (p *parser) operands(open, depth int) ([]Term, error) {
	var terms []Term
	for {
		switch p.next() {
		case ")":
			return terms, nil
		case "":
			return nil, &SyntaxError{open, "this ( is never closed"}
		}
		p.pos = p.start
		operand, err := p.term(depth)
		if err != nil {
			return nil, err
		}
		terms = append(terms, operand)
	}
}

func (a atom) node(op Op, operands []Term) Term {
	if a.form == anyPayload {
		return Any(op, operands...)
	}
	return Node(op, a.data, operands...)
}

func (p *parser) variable(name string) (Term, error) {
	i := slices.IndexFunc(p.vars, func(v mention) bool { return v.name == name })
	if i < 0 {
		if len(p.vars) == MaxPatternSize {
			return Term{}, p.errorf("more than %d variables", MaxPatternSize)
		}
		i, p.vars = len(p.vars), append(p.vars, mention{name: name, offset: p.start})
	}
	p.vars[i].bound = p.vars[i].bound || !p.using
	v := Var(i)
	v.name = unique.Make(name)
	return v, nil
}
