package prove

import (
	"reflect"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// same reports whether two terms are one value of an e-graph.
func (types typing) same(a, b *pattern.Term) bool {
	switch {
	case a.Kind != b.Kind || types[a.Type] != types[b.Type]:
		return false
	case a.Kind == pattern.Number:
		return a.Literal == b.Literal
	case a.Kind != pattern.Operation:
		return a.Variable == b.Variable
	default:
		sameHead := a.Op == b.Op && a.Flags == b.Flags && a.Carried == b.Carried
		return sameHead && reflect.DeepEqual(a.Predicate, b.Predicate) && types.operandOrder(a, b) != nil
	}
}

// operandOrder returns, for each operand of an operation, which operand of another is the same;
// or nil if they differ.
func (types typing) operandOrder(a, b *pattern.Term) []int {
	orders := [][]int{{0, 1, 2}}
	if a.Op.Is(ir.Commutative) {
		orders = append(orders, []int{1, 0, 2})
	}
	for _, order := range orders {
		matched := 0
		for matched < len(a.Args) && types.same(a.Args[matched], b.Args[order[matched]]) {
			matched++
		}
		if matched == len(a.Args) {
			return order[:matched]
		}
	}
	return nil
}
