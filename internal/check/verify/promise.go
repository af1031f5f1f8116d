package verify

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A promise is what attributes and metadata say of a value. One that breaks it is poison, and
// under noundef undefined behaviour.
type promise struct {
	noundef, nonnull bool
	accessible       bool // see inferNonNull
	noalias          bool // it only guides the drawing of inputs
	align            uint64
	// ranges has a list of bounds for each range promised. The value lies in some pair of every list:
	// from the first up to, but not at, the second.
	ranges   [][]*big.Int
	excluded []string // the words of nofpclass
}

// promiseKinds are the attributes, and the kinds of metadata, that make promises.
var promiseKinds = []string{
	"noundef", "nonnull", "dereferenceable", "dereferenceable_or_null", "align", "range", "nofpclass",
	"noalias", "byval", "sret",
}

// floatClasses names the bits of the mask that nofpclass may be given as, from the lowest.
var floatClasses = []string{"snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"}

func (p *promise) addAttributes(attributes ir.AttributeSet) {
	if len(attributes) == 0 {
		return
	}
	for _, name := range promiseKinds {
		if argument, ok := attributes[name]; ok {
			p.add(name, strings.Fields(strings.ReplaceAll(argument, ",", " ")))
		}
	}
}

func (p *promise) addMetadata(kind string, tokens []string) {
	if kind != "noalias" { // as metadata it names scopes, and says nothing of the result
		p.add(kind, tokens)
	}
}

func (p *promise) add(name string, words []string) {
	numbers := numbersIn(words)
	switch name {
	case "noundef", "dereferenceable_or_null":
		p.noundef = true
	case "noalias":
		p.noalias = true
	case "byval", "sret":
		p.noalias, p.accessible = true, true
	case "nonnull":
		p.nonnull = true
	case "dereferenceable":
		p.noundef, p.accessible = true, true
	case "align":
		for _, align := range numbers {
			p.align = max(p.align, align.Uint64())
		}
	case "range":
		if len(numbers) > 1 {
			p.ranges = append(p.ranges, numbers)
		}
	case "nofpclass":
		if len(numbers) == 0 {
			p.excluded = append(p.excluded, words...)
			return
		}
		for bit, class := range floatClasses {
			if numbers[0].Bit(bit) != 0 {
				p.excluded = append(p.excluded, class)
			}
		}
	}
}

var truthValues = map[string]string{"false": "0", "true": "1"}

func numbersIn(words []string) []*big.Int {
	var numbers []*big.Int
	for _, word := range words {
		number, ok := new(big.Int).SetString(cmp.Or(truthValues[word], word), 10)
		if ok {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// restricts reports whether some bit pattern breaks the promise.
func (p *promise) restricts() bool {
	return p.nonnull || p.align > 1 || p.ranges != nil || p.excluded != nil
}

func (p *promise) String() string {
	return fmt.Sprint(p.noundef, p.nonnull, p.accessible, p.align, p.ranges, p.excluded)
}

// keep makes a lane poison where it breaks a promise. Of a pointer it looks at the address alone.
func keep[B, C any](m *sem.Machine[B, C], p *promise, t ir.Type, x sem.Lane[B, C]) sem.Lane[B, C] {
	bits, zero := x.Bits, m.Literal(sem.Uint(t.Bits, 0))
	if m.Width(bits) > t.Bits {
		bits = m.Extract(bits, 0, t.Bits)
	}
	if p.nonnull {
		x.Poison = m.Or(x.Poison, m.Equal(bits, zero))
	}
	if p.align > 1 {
		excess := m.Binary(ir.And, bits, m.Literal(sem.Uint(t.Bits, p.align-1)))
		x.Poison = m.Or(x.Poison, m.Not(m.Equal(excess, zero)))
	}
	for _, bounds := range p.ranges {
		inside := m.Truth(false)
		for i := 0; i+1 < len(bounds); i += 2 {
			low, end := m.Literal(sem.FromBig(t.Bits, bounds[i])), m.Literal(sem.FromBig(t.Bits, bounds[i+1]))
			inside = m.Or(inside, m.Less(m.Binary(ir.Sub, bits, low), m.Binary(ir.Sub, end, low), false))
		}
		x.Poison = m.Or(x.Poison, m.Not(inside))
	}
	if t.IsFloat() {
		for _, class := range p.excluded {
			x.Poison = m.Or(x.Poison, inClass(m, class, t.Kind, bits))
		}
	}
	return x
}

// inClass is the condition that a float is in a class that nofpclass names.
func inClass[B, C any](m *sem.Machine[B, C], class string, kind ir.Kind, x B) C {
	switch class {
	case "all":
		return m.Truth(true)
	case "nan":
		return m.IsNaN(kind, x)
	case "snan":
		return m.IsSignaling(kind, x)
	case "qnan":
		return m.And(m.IsNaN(kind, x), m.Not(m.IsSignaling(kind, x)))
	case "inf":
		return m.IsInf(kind, x)
	case "zero":
		return m.IsZero(kind, x)
	case "sub":
		return m.IsDenormal(kind, x)
	case "norm":
		return m.Not(m.Or(m.Or(m.IsNaN(kind, x), m.IsInf(kind, x)), m.Or(m.IsZero(kind, x), m.IsDenormal(kind, x))))
	}
	if !slices.Contains([]string{"inf", "zero", "sub", "norm"}, class[1:]) {
		return m.Truth(false)
	}
	return m.And(inClass(m, class[1:], kind, x), m.Xor(m.Negative(x), m.Truth(class[0] == 'p')))
}
