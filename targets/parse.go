package targets

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// The limits of a target. They bound the work of preparing and matching its patterns.
const (
	maxPrice        = 10_000
	maxInstructions = 4096 // with each operator after "also" counted
	maxPrices       = 16   // of one instruction
	maxTypes        = 64   // in one list, and legal in all
	maxImplications = 4096
	maxConstants    = 4096 // words that define them, in all sets
)

type parser struct {
	*Target
	line      *pattern.Line
	typeLists map[string][]ir.Type
	names     map[string]bool // of the instructions so far

	implications, legalTypes, constantWords int
}

// Parse reads the description of a target.
func Parse(file diag.File) (*Target, error) {
	if err := pattern.CheckText(file); err != nil {
		return nil, err
	}
	p := parser{typeLists: map[string][]ir.Type{}, names: map[string]bool{}, Target: &Target{
		Header: Header{File: file}, Implies: map[string][]string{}, Constants: map[string]*ConstantSet{},
		Forms: []Form{Register: {}}, Otherwise: 1, Sizes: map[string][]*Size{},
	}}
	for p.line = range pattern.Lines(file) {
		if err := p.directive(); err != nil {
			return nil, err
		}
		if word := p.line.Word(); word != "" {
			return nil, p.line.Errorf("expected the end of the line, found %q", word)
		}
	}
	if len(p.Machines) == 0 {
		return nil, file.Errorf(0, "the file names no machine").WithHelp("start it with: machine NAME")
	}
	return p.Target, nil
}

var directives = []string{
	"machine", "llc", "architectures", "implies", "cpus", "types", "legal", "form", "constants",
	"refolds", "counters", "without", "otherwise", "phi", "overhead", "latency", "size",
}

func (p *parser) directive() (err error) {
	if isHeader, err := p.read(p.line); isHeader {
		return err
	}
	switch word := p.line.Word(); word {
	case "implies":
		_, err = p.implies()
		return err
	case "cpus":
		names, err := p.implies()
		p.CPUs = append(p.CPUs, names...)
		return err
	case "types":
		return p.typeList()
	case "legal":
		return p.legal()
	case "form":
		return p.form()
	case "constants":
		return p.constants()
	case "refolds":
		ops, err := p.operators()
		p.Refolds = append(p.Refolds, ops...)
		return err
	case "latency":
		return p.latency()
	case "size":
		return p.size()
	case "counters":
		p.RewritesCounters = true
		return nil
	case "without":
		p.Without = append(p.Without, rest(p.line)...)
		return nil
	case "otherwise":
		p.Otherwise, err = p.amount(p.line.Word())
		return err
	case "overhead":
		return p.overhead()
	case "phi":
		p.Phi, err = p.amount(p.line.Word())
		return err
	default:
		if name, ok := strings.CutSuffix(word, ":"); ok && name != "" {
			return p.instruction(name)
		}
		return p.line.Errorf("expected a directive, or an instruction's name and a colon").
			WithHelp(diag.Suggest(word, directives))
	}
}

// implies returns the names before the features that they imply.
func (p *parser) implies() ([]string, error) {
	list, err := readName(p.line)
	names, implied := strings.Split(list, ","), rest(p.line)
	p.implications += len(names) * max(len(implied), 1)
	if p.implications > maxImplications {
		return nil, p.line.Errorf("more than the limit of %d implications", maxImplications)
	}
	for _, name := range names {
		p.Implies[name] = append(p.Implies[name], implied...)
	}
	return names, err
}

func (p *parser) legal() error {
	types, err := p.types(p.line.Word())
	p.legalTypes += len(types)
	if p.legalTypes > maxTypes {
		return p.line.Errorf("more than the limit of %d legal types", maxTypes)
	}
	p.Legal = append(p.Legal, LegalTypes{types, p.condition()})
	return err
}

func readName(line *pattern.Line) (string, error) {
	name := line.Word()
	if name == "" || name == "(" || name == ")" {
		return "", line.Errorf("expected a name")
	}
	return name, nil
}

func rest(line *pattern.Line) []string {
	var words []string
	for word := line.Word(); word != ""; word = line.Word() {
		words = append(words, word)
	}
	return words
}

func (p *parser) condition() Condition {
	if !p.line.Skip("if") {
		return nil
	}
	return rest(p.line)
}

func (p *parser) typeList() error {
	name, err := readName(p.line)
	if err != nil {
		return err
	}
	p.typeLists[name], err = p.types(p.line.Word())
	return err
}

// types reads a list, joined by commas, of types and names of lists.
func (p *parser) types(list string) ([]ir.Type, error) {
	if named, ok := p.typeLists[list]; ok {
		return named, nil
	}
	var types []ir.Type
	for word := range strings.SplitSeq(list, ",") {
		if named, ok := p.typeLists[word]; ok {
			types = append(types, named...)
		} else if t, ok := pattern.ParseType(word); ok {
			types = append(types, t)
		} else {
			return nil, p.line.Errorf("unknown type %q", word).WithHelp("types are written as in i32,float,4xfloat")
		}
		if len(types) > maxTypes {
			return nil, p.line.Errorf("more than the limit of %d types in a list", maxTypes)
		}
	}
	return types, nil
}

func (p *parser) form() error {
	name, err := readName(p.line)
	switch {
	case err != nil:
		return err
	case p.FormNamed(name) >= 0:
		return p.line.Errorf("there is already a form %q", name)
	case len(p.Forms) == MaxForms:
		return p.line.Errorf("more than the limit of %d forms", MaxForms-1)
	}
	p.Forms = append(p.Forms, Form{name, p.line.Skip("crosses")})
	return nil
}

// FormNamed returns the index of a form, or -1. The empty name gives [Register], and so do [Unsigned],
// [Loaded], [Computed] and [Argument] unless the file declares a form of that name.
func (t *Target) FormNamed(name string) int {
	index := slices.IndexFunc(t.Forms, func(f Form) bool { return f.Name == name })
	if index < 0 && (name == Unsigned || name == Loaded || name == Computed || name == Argument) {
		return Register
	}
	return index
}

func (p *parser) constants() error {
	name, err := readName(p.line)
	if err != nil {
		return err
	}
	p.constantWords += len(strings.Fields(p.line.Rest()))
	if p.constantWords > maxConstants {
		return p.line.Errorf("more than the limit of %d words that define constants", maxConstants)
	}
	if p.Constants[name] == nil {
		p.Constants[name] = &ConstantSet{Index: len(p.Constants)}
	}
	test, err := parseTest(p.line)
	p.Constants[name].tests = append(p.Constants[name].tests, test)
	return err
}

func (p *parser) amount(word string) (float64, error) {
	amount, err := strconv.ParseFloat(word, 64)
	if err != nil || amount < 0 || amount > maxPrice || amount*4 != math.Trunc(amount*4) {
		return 0, p.line.Errorf("expected a price: a multiple of 0.25 from 0 to %d", maxPrice)
	}
	return amount, nil
}

func (p *parser) latency() error {
	ops, err := p.operators()
	if err != nil {
		return err
	}
	cycles, err := p.amount(p.line.Word())
	if p.Latencies == nil {
		p.Latencies = map[ir.Op]float64{}
	}
	for _, op := range ops {
		p.Latencies[op] = cycles
	}
	return err
}
