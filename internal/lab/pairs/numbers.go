package pairs

import (
	"cmp"
	"math/big"
	"math/bits"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// named returns a way to write an integer that follows the width of its type, or that of a narrower
// one among some types. It returns nil if there is none.
func named(value *big.Int, t ir.Type, others []ir.Type) *term {
	for _, of := range append([]ir.Type{t}, others...) {
		if !of.IsInt() || of.Bits > t.Bits || of.Bits == 1 {
			continue
		}
		of = t.WithElement(of)
		width := big.NewInt(int64(of.Bits))
		least := new(big.Int).Lsh(big.NewInt(1), uint(of.Bits-1))
		less := func(n *big.Int) *big.Int { return new(big.Int).Sub(n, big.NewInt(1)) }
		extend := func(op ir.Op, narrow *term) *term {
			if of == t {
				return narrow
			}
			return operation(op, t, narrow)
		}
		for _, known := range []struct {
			value *big.Int
			term  *term
		}{
			{less(width), extend(ir.ZExt, number("topbit", of))},
			{width, extend(ir.ZExt, number("width", of))},
			{least, extend(ir.ZExt, number("signbit", of))},
			{new(big.Int).Neg(least), extend(ir.SExt, number("signbit", of))},
			{less(least), extend(ir.ZExt, operation(ir.Not, of, number("signbit", of)))},
			{less(new(big.Int).Lsh(least, 1)), extend(ir.ZExt, number("-1", of))},
		} {
			if ir.Splat(t, known.value).Lanes[0].Bits.Cmp(value) == 0 {
				return known.term
			}
		}
	}
	return nil
}

// maxRespelled is the most numbers of a fold that are tried both in digits and by name.
const maxRespelled = 4

// spellings returns f with each choice of its numbers written by name, the fewest first. The 7 of
// an i8 may be just 7, or the last bit of any type, and only the prover can tell which.
func (f *fold) spellings() []*fold {
	var types []ir.Type
	for _, t := range f.terms() {
		if !slices.Contains(types, t.typ) {
			types = append(types, t.typ)
		}
	}
	var numbers, names []*term
	indexOf := func(t *term) int {
		return slices.IndexFunc(numbers, func(n *term) bool { return t.word == n.word && t.typ == n.typ })
	}
	for _, t := range f.terms() {
		isPlain := t.kind != pattern.Number || t.value == nil || t.value.BitLen() <= 1 || t.word == "-1"
		if isPlain || indexOf(t) >= 0 || len(numbers) == maxRespelled {
			continue
		}
		if name := named(t.value, t.typ, types); name != nil {
			numbers, names = append(numbers, t), append(names, name)
		}
	}
	subsets := make([]uint, 1<<len(numbers))
	for i := range subsets {
		subsets[i] = uint(i)
	}
	slices.SortStableFunc(subsets, func(a, b uint) int { return cmp.Compare(bits.OnesCount(a), bits.OnesCount(b)) })
	all := make([]*fold, len(subsets))
	for i, subset := range subsets {
		all[i] = f.rewrite(func(t *term) *term {
			if at := indexOf(t); at >= 0 && subset>>at&1 != 0 {
				return names[at]
			}
			return nil
		})
	}
	return all
}
