// Package workload reads and runs .eqs files: rewrite rules, terms to saturate,
// and the counts to expect. docs/engine.md describes the format.
package workload

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/egraph"
)

// Limits on a file. Package egraph limits the depth of a term and the size of a rule.
const (
	MaxFileSize = 64 << 20
	MaxRules    = 10_000
)

// A Workload is a parsed file.
type Workload struct {
	Symbols    egraph.Symbols
	Rules      *egraph.RuleSet
	Iterations int     // the most to run, or Saturate
	Separate   bool    // whether each term has a graph of its own
	Expect     *Counts // or nil

	dag   dag
	terms []vertex
}

// Saturate is the number of iterations that means "until nothing changes".
const Saturate = -1

// Counts are the size of a graph.
type Counts struct{ Classes, Nodes int }

var directives = []string{"rule", "let", "term", "iterations", "separate", "expect"}

type parser struct {
	*Workload
	file diag.File

	line       string // what is left of the current line, without its comment
	start, end int    // offsets of the last word, and of the end of the line

	rules  []egraph.Rule
	ruleAt map[string]int // offsets of the rules' left sides, by name
	lets   map[egraph.Op]vertex
	atoms  map[egraph.Op]bool // names that have stood for themselves
	seen   map[string]bool    // directives that may appear once
}

// Parse reads a workload. Any error is a [*diag.Error].
func Parse(file diag.File) (*Workload, error) {
	p := parser{
		Workload: &Workload{Symbols: egraph.Symbols{Verbatim: true}, Iterations: Saturate}, file: file,
		ruleAt: map[string]int{}, lets: map[egraph.Op]vertex{}, atoms: map[egraph.Op]bool{}, seen: map[string]bool{},
	}
	text := string(bytes.TrimPrefix(file.Text, []byte("\uFEFF")))
	offset := len(file.Text) - len(text)
	for line := range strings.Lines(text) {
		if i := strings.IndexByte(strings.TrimRight(line, spaces), '\r'); i >= 0 {
			return nil, p.badByte(offset + i) // even in a comment, which would hide the lines after it
		}
		p.line, _, _ = strings.Cut(line, ";")
		p.line = strings.TrimRight(p.line, spaces)
		p.end = offset + len(p.line)
		if err := p.directive(); err != nil {
			return nil, err
		}
		offset += len(line)
	}
	var err error
	p.Rules, err = egraph.Compile(p.rules...)
	if bad, ok := errors.AsType[*egraph.RuleError](err); ok {
		return nil, file.Errorf(p.ruleAt[bad.Name], "%v", bad)
	}
	return p.Workload, err
}

const spaces = " \t\r\n"

// word takes the next word off the line.
func (p *parser) word() string {
	rest := strings.TrimLeft(p.line, spaces)
	p.start = p.end - len(rest)
	length := strings.IndexAny(rest, "()"+spaces)
	if length < 0 {
		length = len(rest)
	}
	p.line = rest[length:]
	return rest[:length]
}

func (p *parser) errorf(format string, args ...any) *diag.Error {
	return p.file.Errorf(p.start, format, args...)
}

func isBinary(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && r != '\t' }

func (p *parser) badByte(offset int) error {
	return p.file.Errorf(offset, "unexpected byte %#02x", p.file.Text[offset]).
		WithHelp("save the file as UTF-8, with LF or CRLF line ends")
}

func (p *parser) directive() error {
	if i := strings.IndexFunc(p.line, isBinary); i >= 0 {
		return p.badByte(p.end - len(p.line) + i)
	}
	if p.line == "" {
		return nil
	}
	switch name := p.word(); name {
	case "rule":
		return p.rule()
	case "let":
		return p.let()
	case "term":
		v, err := p.term()
		p.terms = append(p.terms, v)
		return err
	case "iterations", "separate", "expect":
		return p.setting(name)
	case "":
		return p.errorf("expected a directive").WithHelp("a line starts with one of: " + strings.Join(directives, ", "))
	default:
		return p.errorf("%v", diag.Unknown("directive", name, directives))
	}
}

func (p *parser) rule() error {
	name := p.word()
	switch _, taken := p.ruleAt[name]; {
	case name == "":
		return p.errorf("expected the rule's name").WithHelp("write: rule NAME LHS RHS")
	case taken:
		return p.errorf("there is already a rule named %s", name)
	case len(p.rules) == MaxRules:
		return p.errorf("more than %d rules", MaxRules)
	}
	rule, err := p.Symbols.ParseRule(name, p.line)
	if err != nil {
		return p.locate(err)
	}
	// A rule keeps no terms of its conditions, so all that follows its name is read again as one term.
	whole, err := p.Symbols.Parse("(rule " + p.line + ")")
	if err != nil {
		return p.locate(err)
	}
	p.word()
	if p.noteAtoms(whole) {
		return p.errorf("a rule cannot use a name given by let").WithHelp("write the term out")
	}
	p.ruleAt[name], p.rules = p.start, append(p.rules, rule)
	return nil
}

// noteAtoms records the atoms of t, and reports whether it uses a let as well.
func (p *parser) noteAtoms(t egraph.Term) (usesLet bool) {
	for _, operand := range t.Operands {
		usesLet = p.noteAtoms(operand) || usesLet
	}
	if _, isVariable := t.Variable(); !isVariable && len(t.Operands) == 0 {
		_, usesLet = p.lets[t.Op]
		if !usesLet {
			p.atoms[t.Op] = true
		}
	}
	return usesLet
}

func (p *parser) let() error {
	name := p.word()
	if name == "" || name[0] == '?' {
		return p.errorf("expected a name").WithHelp("write: let NAME TERM")
	}
	op := p.Symbols.Op(name)
	if _, taken := p.lets[op]; taken {
		return p.errorf("%s is already defined", name)
	}
	at := p.start
	v, err := p.term()
	if err == nil && p.atoms[op] {
		return p.file.Errorf(at, "%s is used before it is defined", name)
	}
	p.lets[op] = v
	return err
}

func (p *parser) term() (vertex, error) {
	t, err := p.Symbols.Parse(p.line)
	if err != nil {
		return 0, p.locate(err)
	}
	p.noteAtoms(t)
	v, ground := p.dag.add(t, p.lets)
	if !ground {
		for word := p.word(); !strings.HasPrefix(word, "?"); word = p.word() {
			p.line = strings.TrimLeft(p.line, "()")
		}
		return 0, p.errorf("only a rule can have variables")
	}
	return v, nil
}

// locate places an error in the rest of the line.
func (p *parser) locate(err error) error {
	if bad, ok := errors.AsType[*egraph.SyntaxError](err); ok {
		return p.file.Errorf(p.end-len(p.line)+bad.Offset, "%s", bad.Message)
	}
	return err
}

func (p *parser) setting(name string) (err error) {
	if p.seen[name] {
		return p.errorf("%s is given twice", name)
	}
	p.seen[name] = true
	switch name {
	case "separate":
		p.Separate = true
	case "iterations":
		if word := p.word(); word != "saturate" {
			p.Iterations, err = p.number(word, "iterations N, or iterations saturate")
		}
	case "expect":
		p.Expect = new(Counts)
		p.Expect.Classes, err = p.count("classes")
		if err == nil {
			p.Expect.Nodes, err = p.count("nodes")
		}
	}
	if err == nil && p.line != "" {
		p.word()
		return p.errorf("expected the end of the line")
	}
	return err
}

func (p *parser) count(label string) (int, error) {
	const form = "expect classes C nodes N"
	if p.word() != label {
		return 0, p.errorf("expected %q", label).WithHelp("write: " + form)
	}
	return p.number(p.word(), form)
}

func (p *parser) number(word, form string) (int, error) {
	n, err := strconv.ParseUint(word, 10, 31)
	if err != nil {
		return 0, p.errorf("expected a whole number below 2^31").WithHelp("write: " + form)
	}
	return int(n), nil
}
