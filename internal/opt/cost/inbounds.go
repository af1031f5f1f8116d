package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// markInBounds gives inbounds back to the constant offsets of a region's new form, if that makes it cheaper.
// Regrouping an address drops the flag, and some accesses take an offset only with it. An offset is in bounds
// if only accesses use it, each after an access through its base: both then point into one object.
func (s *Selector) markInBounds(m *Model, found *Extraction) {
	p := found.After
	isUnmarked := func(v code.Value) bool {
		return v.Op == ir.GetElementPtr && p.Values[v.Args[1]].Op == code.Constant && !v.Flags().Has(ir.InBounds)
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

// followsAccess reports whether all the users of an address are accesses, and the first access through its
// base comes before each of them on every path.
func followsAccess(p *code.Program, users, baseUsers []code.User) bool {
	isAccess := func(u code.User) bool { return u.Value == code.None && p.Uses[u.Index].Consumer == ir.Load }
	// A volatile access may lie outside every object.
	isOrdinary := func(u code.User) bool { return isAccess(u) && !p.Function.Access(p.Uses[u.Index].User).Has("volatile") }
	at := slices.IndexFunc(baseUsers, isAccess)
	if at < 0 || !isOrdinary(baseUsers[at]) {
		return false
	}
	first := p.Uses[baseUsers[at].Index].User
	return !slices.ContainsFunc(users, func(u code.User) bool {
		return !isOrdinary(u) || !p.Flow.Available(first, p.Uses[u.Index].User)
	})
}
