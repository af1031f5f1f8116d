package verify

import (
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
	noalias          bool       // it only guides the drawing of inputs
	bounds           []*big.Int // pairs: it lies from the first up to, but not at, the second of one
	excluded         []string   // the words of nofpclass
}

func promiseOf(attributes ir.AttributeSet) promise {
	var p promise
	for name, argument := range attributes {
		p.add(name, strings.Fields(strings.ReplaceAll(argument, ",", " ")))
	}
	return p
}

// add reads one attribute or one kind of metadata.
func (p *promise) add(name string, words []string) {
	switch name {
	case "noundef":
		p.noundef = true
	case "noalias", "byval", "sret":
		p.noalias = true
	case "nonnull":
		p.nonnull = true
	case "dereferenceable":
		p.noundef, p.nonnull = true, true
	case "nofpclass":
		p.excluded = words
	case "range":
		p.bounds = nil
		for _, word := range words {
			if bound, ok := new(big.Int).SetString(word, 10); ok {
				p.bounds = append(p.bounds, bound)
			}
		}
	}
}

// restricts reports whether some bit pattern breaks the promise.
func (p *promise) restricts() bool { return p.nonnull || p.bounds != nil || p.excluded != nil }

func (p *promise) String() string {
	if !p.restricts() {
		return map[bool]string{true: "noundef"}[p.noundef]
	}
	return fmt.Sprint(p.noundef, p.nonnull, p.bounds, p.excluded)
}

// keep makes a lane poison where it breaks a promise.
func keep[B, C any](m *sem.Machine[B, C], p *promise, t ir.Type, x sem.Lane[B, C]) sem.Lane[B, C] {
	if p.nonnull {
		x.Poison = m.Or(x.Poison, m.Equal(x.Bits, m.Literal(sem.Uint(t.Bits, 0))))
	}
	outside := m.Truth(len(p.bounds) > 1)
	for i := 0; i+1 < len(p.bounds); i += 2 {
		low, high := m.Literal(sem.FromBig(t.Bits, p.bounds[i])), m.Literal(sem.FromBig(t.Bits, p.bounds[i+1]))
		outside = m.And(outside, m.Not(m.Less(m.Binary(ir.Sub, x.Bits, low), m.Binary(ir.Sub, high, low), false)))
	}
	x.Poison = m.Or(x.Poison, outside)
	if t.IsFloat() {
		for _, class := range p.excluded {
			x.Poison = m.Or(x.Poison, inClass(m, class, t.Kind, x.Bits))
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
