package egraph

import (
	"fmt"
	"slices"
	"strings"
)

// Symbols gives operators names, and reads and prints terms as s-expressions
// such as (+ ?x (* 2 y)). Every name, a number too, is an operator with payload
// zero; a name that starts with ? is a variable. The zero value is ready to use.
type Symbols struct {
	ops   map[string]Op
	names []string
}

// MaxDepth is the deepest nesting that [Symbols] reads.
const MaxDepth = 10_000

// Op returns the operator with a name, numbering it if it is new.
func (s *Symbols) Op(name string) Op {
	op, ok := s.ops[name]
	if !ok {
		if s.ops == nil {
			s.ops = map[string]Op{}
		}
		op = Op(len(s.names))
		s.ops[name], s.names = op, append(s.names, name)
	}
	return op
}

// Name returns the name of an operator that came from s.
func (s *Symbols) Name(op Op) string { return s.names[op] }

// Label returns an operator's name, and its payload in brackets unless that is zero.
func (s *Symbols) Label(op Op, data uint32) string {
	if data == 0 {
		return s.names[op]
	}
	return fmt.Sprintf("%s[%d]", s.names[op], data)
}

// Format prints a term. Variables appear as ?0, ?1 and so on.
func (s *Symbols) Format(t Term) string {
	var b strings.Builder
	s.format(&b, t)
	return b.String()
}

func (s *Symbols) format(b *strings.Builder, t Term) {
	if v, ok := t.Variable(); ok {
		fmt.Fprintf(b, "?%d", v)
		return
	}
	if len(t.Operands) > 0 {
		b.WriteByte('(')
		defer b.WriteByte(')')
	}
	b.WriteString(s.Label(t.Op, t.Data))
	for _, operand := range t.Operands {
		b.WriteByte(' ')
		s.format(b, operand)
	}
}

// Parse reads one term. Variables are numbered in order of first appearance.
// Any error is a [*SyntaxError].
func (s *Symbols) Parse(text string) (Term, error) {
	p := parser{symbols: s, text: text}
	t, err := p.term(0)
	if err != nil {
		return Term{}, err
	}
	return t, p.end()
}

// ParseRule reads a rule's left and right sides from one text, such as
// "(* ?x 2) (<< ?x 1)". Any error is a [*SyntaxError].
func (s *Symbols) ParseRule(name, text string) (Rule, error) {
	p := parser{symbols: s, text: text}
	lhs, err := p.term(0)
	if err != nil {
		return Rule{}, err
	}
	p.closed = true
	rhs, err := p.term(0)
	if err != nil {
		return Rule{}, err
	}
	return Rule{Name: name, LHS: lhs, RHS: rhs}, p.end()
}

// MustParse is like [Symbols.Parse], but panics on an error. It is for text
// that is part of the program.
func (s *Symbols) MustParse(text string) Term { return must(s.Parse(text)) }

// MustRule is like [Symbols.ParseRule] with the sides apart, but panics on an error.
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
	vars       []string
	closed     bool // to new variables
}

const spaces = " \t\r\n"

// next returns a parenthesis, a name, or "" at the end of the text.
func (p *parser) next() string {
	rest := strings.TrimLeft(p.text[p.pos:], spaces)
	length := strings.IndexAny(rest, "()"+spaces)
	if length < 0 {
		length = len(rest)
	} else if length == 0 {
		length = 1
	}
	p.start = len(p.text) - len(rest)
	p.pos = p.start + length
	return rest[:length]
}

func (p *parser) errorf(format string, args ...any) error {
	return &SyntaxError{p.start, fmt.Sprintf(format, args...)}
}

func (p *parser) end() error {
	if token := p.next(); token != "" {
		return p.errorf("unexpected %q after the term", token)
	}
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
		return Node(p.symbols.Op(token), 0), nil
	}
}

func (p *parser) list(depth int) (Term, error) {
	open := p.start
	if depth > MaxDepth {
		return Term{}, p.errorf("term is nested more than %d deep", MaxDepth)
	}
	name := p.next()
	if name == "" || strings.ContainsAny(name[:1], "()?") {
		return Term{}, p.errorf("expected an operator after (")
	}
	t := Node(p.symbols.Op(name), 0)
	for {
		switch p.next() {
		case ")":
			return t, nil
		case "":
			return Term{}, &SyntaxError{open, "this ( is never closed"}
		}
		p.pos = p.start
		operand, err := p.term(depth)
		if err != nil {
			return Term{}, err
		}
		t.Operands = append(t.Operands, operand)
	}
}

func (p *parser) variable(name string) (Term, error) {
	switch i := slices.Index(p.vars, name); {
	case i >= 0:
		return Var(i), nil
	case p.closed:
		return Term{}, p.errorf("%s appears only on the right side", name)
	case len(p.vars) == MaxPatternSize:
		return Term{}, p.errorf("more than %d variables", MaxPatternSize)
	}
	p.vars = append(p.vars, name)
	return Var(len(p.vars) - 1), nil
}
