package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// markInBounds gives inbounds back to the constant offsets of a region's new form, if that makes it cheaper.
// Regrouping an address drops the flag, and some accesses take an offset only with it. An offset is in bounds
// if only accesses use it, each after an access through its base, and the input had both in one object.
func (s *Selector) markInBounds(m *Model, found *Extraction) {
	p := found.After
	isUnmarked := func(v code.Value) bool {
		if v.Op != ir.GetElementPtr || v.Flags().Has(ir.InBounds) {
			return false
		}
		_, isSmall := p.OffsetOf(&v) // a product that wraps is poison under the flag
		return isSmall
	}
	if !m.wantsInBounds || !slices.ContainsFunc(p.Values, isUnmarked) {
		return
	}
	var users code.Users
	users.Index(p)
	marked := p.Clone()
	for i, v := range p.Values {
		if isUnmarked(v) && followsAccess(p, users.Of(code.Ref(i)), users.Of(v.Args[0])) {
			marked.Values[i].Label = v.WithFlags(v.Flags() | ir.InBounds | ir.NUSW)
		}
	}
	if price := s.Price(m, marked); price < found.NewPrice {
		found.After, found.NewPrice, found.Bound = marked, price, min(found.Bound, price)
	}
}

// followsAccess reports whether all the users of an address are accesses that the first access through its
// base comes before on every path, and that the input kept in bounds of one object with it.
func followsAccess(p *code.Program, users, baseUsers []code.User) bool {
	isAccess := func(u code.User) bool { return u.Value == code.None && p.Uses[u.Index].Consumer == ir.Load }
	at := slices.IndexFunc(baseUsers, isAccess)
	if at < 0 {
		return false
	}
	first := p.Uses[baseUsers[at].Index]
	return !slices.ContainsFunc(users, func(u code.User) bool {
		return !isAccess(u) || !p.Flow.Available(first.User, p.Uses[u.Index].User) ||
			!shareObject(p.Function, first, p.Uses[u.Index])
	})
}

// shareObject reports whether the input reaches two addresses from one pointer, by inbounds steps alone.
// That both are accessed would not do: a pointer that came from an integer may lead into several objects.
func shareObject(f *ir.Function, a, b code.Use) bool {
	bases := inBoundsBases(f, a)
	return slices.ContainsFunc(inBoundsBases(f, b), func(base string) bool { return slices.Contains(bases, base) })
}

// maxInBoundsSteps bounds the walk up an address, which keeps the search linear.
const maxInBoundsSteps = 8

// inBoundsBases names the address that the input gives to a use, and the pointers that inbounds steps lead from.
func inBoundsBases(f *ir.Function, use code.Use) (names []string) {
	pointer := f.Operands(use.User)[use.Operand]
	for range maxInBoundsSteps {
		names = append(names, f.Text(pointer.Span))
		if pointer.Value == ir.NoValue || !f.Instrs[pointer.Value].Flags.Has(ir.InBounds) {
			break
		}
		pointer = f.Operands(pointer.Value)[0]
	}
	return names
}
