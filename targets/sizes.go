package targets

import (
	"maps"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// OptSize is the feature of a function that asks for small code, by optsize or minsize.
const OptSize = "optsize"

// BytesPerInstruction is the size of an instruction that has no size line. Under [OptSize], a price
// of 1 stands for so many bytes, so the least difference between prices is one byte.
const BytesPerInstruction = 4

// maxSizes bounds the size lines of one name, and so the instructions that one line becomes.
const maxSizes = 16

// A Size is the bytes of the instructions that have some name.
type Size struct {
	// Constants are the constant variables that an instruction must have, by name. Each has the set
	// that its value must be in, or nil.
	Constants map[string]*ConstantSet
	Bytes     []Price
	When      Condition
}

// size reads NAME,... [#VARIABLE[:SET]...] BYTES... [if FEATURE...].
func (p *parser) size() (err error) {
	size := &Size{Constants: map[string]*ConstantSet{}}
	list, err := readName(p.line)
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(list, ",") {
		if !p.names[name] {
			return p.line.Errorf("no instruction above is named %q", name)
		}
		if len(p.Sizes[name]) == maxSizes {
			return p.line.Errorf("more than the limit of %d sizes for %q", maxSizes, name)
		}
		p.Sizes[name] = append(p.Sizes[name], size)
	}
	for strings.HasPrefix(p.line.Peek(), "#") {
		variable, set, hasSet := strings.Cut(p.line.Word(), ":")
		if hasSet && p.Constants[set] == nil {
			return p.line.Errorf("unknown set of constants %q", set)
		}
		size.Constants[variable] = p.Constants[set]
	}
	size.Bytes, err = p.prices(p.bytes)
	size.When = p.condition()
	return err
}

func (p *parser) bytes(word string) (float64, error) {
	amount, err := p.amount(word)
	if err != nil || amount != float64(int(amount)) {
		return 0, p.line.Errorf("expected a size: a whole number of bytes from 0 to %d", maxPrice)
	}
	return amount, nil
}

// Select returns the instructions that a machine with some features has. Under [OptSize] they are priced
// by their bytes, and one that has several sizes is there once for each.
func (t *Target) Select(features Features) (selected []*Instruction) {
	for _, in := range t.Instructions {
		switch {
		case !in.When.Holds(features):
		case features[OptSize] && t.Sizes[in.Name] != nil:
			selected = append(selected, t.sized(in, features)...)
		default:
			selected = append(selected, in)
		}
	}
	return selected
}

// sized returns an instruction at each of its sizes, and then at its own price for the types that are left.
func (t *Target) sized(in *Instruction, features Features) (variants []*Instruction) {
	open := []ir.Type{{}} // the zero type stands for those that no legal type serves
	for _, legal := range t.Legal {
		open = append(open, legal.Types...)
	}
	open = slices.DeleteFunc(open, func(on ir.Type) bool {
		_, isPriced := in.PriceOn(on)
		return !isPriced
	})
	for _, size := range t.Sizes[in.Name] {
		narrowed, fits := t.narrow(in, size)
		if !fits || !size.When.Holds(features) {
			continue
		}
		variant := in.repriced(open, size.Bytes, BytesPerInstruction)
		variant.Size, variant.narrowed = size, narrowed
		variants = append(variants, variant)
		if len(narrowed) == 0 { // it takes every constant, so no later size applies to its types
			open = slices.DeleteFunc(open, func(on ir.Type) bool {
				_, isSized := variant.PriceOn(on)
				return isSized
			})
		}
	}
	variants = append(variants, in.repriced(open, in.Prices, 1))
	return slices.DeleteFunc(variants, func(variant *Instruction) bool { return variant.Prices == nil })
}

// repriced returns a copy that has only some types, at other prices that are counted in a unit.
func (in *Instruction) repriced(types []ir.Type, prices []Price, unit float64) *Instruction {
	variant := *in
	variant.Prices = nil
	for _, on := range types {
		if amount, ok := priceOn(prices, on); ok {
			variant.Prices = append(variant.Prices, Price{[]ir.Type{on}, amount / unit})
		}
	}
	return &variant
}

// narrow returns the sets that a size leaves to an instruction's constant variables.
// It reports whether the instruction has all that the size names.
func (t *Target) narrow(in *Instruction, size *Size) (narrowed map[int]*ConstantSet, fits bool) {
	narrowed, missing := map[int]*ConstantSet{}, maps.Clone(size.Constants)
	for term := range in.Pattern.All() {
		if term.Kind != pattern.ConstantVariable {
			continue
		}
		name := in.Scope.Variables[term.Variable].Name
		delete(missing, name)
		if set := size.Constants[name]; set != nil {
			narrowed[term.Variable] = set.intersect(t.Constants[term.Form])
		}
	}
	return narrowed, len(missing) == 0
}

// SetOf returns the constants that a term of an instruction's pattern takes, or nil if it names no set.
func (t *Target) SetOf(in *Instruction, term *pattern.Term) *ConstantSet {
	if set := in.narrowed[term.Variable]; set != nil && term.Kind == pattern.ConstantVariable {
		return set
	}
	return t.Constants[term.Form]
}
