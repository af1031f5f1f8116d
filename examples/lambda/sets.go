package lambda

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
)

// A set is a sorted slice. Classes share them, so none is ever changed, and a
// result that equals an operand is that operand.

func subset(a, b []egraph.ID) bool {
	for _, id := range a {
		if !slices.Contains(b, id) {
			return false
		}
	}
	return true
}

func union(a, b []egraph.ID) []egraph.ID {
	switch {
	case subset(b, a):
		return a
	case subset(a, b):
		return b
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

func intersection(a, b []egraph.ID) []egraph.ID {
	switch {
	case subset(a, b):
		return a
	case subset(b, a):
		return b
	}
	return slices.DeleteFunc(slices.Clone(a), func(id egraph.ID) bool { return !slices.Contains(b, id) })
}

func without(set []egraph.ID, id egraph.ID) []egraph.ID {
	i := slices.Index(set, id)
	if i < 0 {
		return set
	}
	return slices.Concat(set[:i], set[i+1:])
}
