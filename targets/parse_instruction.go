package targets

import (
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// instruction reads NAME: [FORM =] PATTERN [also OPERATORS] PRICE... [MARK...] [if FEATURE...].
func (p *parser) instruction(name string) (err error) {
	in := &Instruction{Name: name, Offset: p.line.Offset()}
	if ahead := *p.line; ahead.Word() != "(" && ahead.Peek() == "=" {
		in.Form = p.FormNamed(p.line.Word())
		if in.Form < 0 {
			return p.line.Errorf("unknown form").WithHelp("declare it first, with: form NAME")
		}
		p.line.Word()
	}
	in.Pattern, err = p.line.Term(&in.Scope)
	if err != nil {
		return err
	}
	in.Scope.Close(in.Pattern)
	if err := p.checkPattern(in); err != nil {
		return err
	}
	patterns, err := p.variants(in.Pattern)
	if err != nil {
		return err
	}
	if err := p.pricing(in); err != nil {
		return err
	}
	for _, term := range patterns {
		variant := *in
		variant.Pattern = term
		if name == in.Pattern.Op.String() {
			variant.Name = term.Op.String()
		}
		p.Instructions = append(p.Instructions, &variant)
		p.names[variant.Name] = true
	}
	if len(p.Instructions) > maxInstructions {
		return p.File.Errorf(in.Offset, "more than the limit of %d instructions", maxInstructions)
	}
	return nil
}

// pricing reads the rest of an instruction's line.
func (p *parser) pricing(in *Instruction) (err error) {
	in.Prices, err = p.prices(p.amount)
	if err != nil {
		return err
	}
	for marks[p.line.Peek()] != 0 {
		in.Marks |= marks[p.line.Word()]
	}
	in.When = p.condition()
	return nil
}

var marks = map[string]Marks{
	"shared": Shared, "unshared": Unshared, "sole": Sole, "forced": Forced,
	"recombined": Recombined, "crosses": Crosses,
}

func (p *parser) atPrice() bool {
	word := p.line.Peek()
	return word != "" && word != "if" && marks[word] == 0
}

// An amountReader reads the number in a price or a size.
type amountReader func(word string) (float64, error)

// prices reads one price or more.
func (p *parser) prices(amount amountReader) (prices []Price, err error) {
	for prices == nil || p.atPrice() {
		price, err := p.price(p.line.Word(), amount)
		if err != nil {
			return nil, err
		}
		prices = append(prices, price)
		if len(prices) > maxPrices {
			return nil, p.line.Errorf("more than the limit of %d prices", maxPrices)
		}
	}
	return prices, nil
}

// price reads TYPES=AMOUNT, or an amount alone for any type.
func (p *parser) price(word string, amount amountReader) (price Price, err error) {
	if list, number, typed := strings.Cut(word, "="); typed {
		price.Types, err = p.types(list)
		if err != nil {
			return price, err
		}
		word = number
	}
	price.Amount, err = amount(word)
	return price, err
}

func (p *parser) checkPattern(in *Instruction) error {
	operators := 0
	for t := range in.Pattern.All() {
		if t.Kind == pattern.Operation {
			operators++
		}
		if operators > MaxOperators {
			return p.line.ErrorAt(t, "more than the limit of %d operators in a pattern", MaxOperators)
		}
		if err := p.checkTerm(in, t); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) checkTerm(in *Instruction, t *pattern.Term) error {
	isRoot := t == in.Pattern
	switch {
	case t.Kind == pattern.Variable && p.FormNamed(t.Form) < 0:
		return p.line.ErrorAt(t, "unknown form or type %q", t.Form)
	case t.Kind == pattern.Variable && isRoot && p.FormNamed(t.Form) == in.Form:
		return p.line.ErrorAt(t, "this makes a form from itself")
	case t.Kind == pattern.ConstantVariable && t.Form != "" && p.Constants[t.Form] == nil:
		return p.line.ErrorAt(t, "unknown set of constants or type %q", t.Form)
	case t.Predicate.Other != nil:
		return p.line.ErrorAt(t, "a computed predicate cannot be matched")
	case t.Kind != pattern.Operation || t.Op.Pure():
		return nil
	case t.Op == ir.Load && len(t.Args) == 0, IsConsumer(t.Op) && isRoot && len(t.Args) == 1 && in.Form == Register:
		return nil
	default:
		return p.line.ErrorAt(t, "a target cannot price this").
			WithHelp("besides pure operators there are (load), and as a whole pattern " +
				"(store x), (br x), (ret x) and, for an address, (load x)")
	}
}
