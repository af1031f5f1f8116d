package main

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// An estimate is the price that best explains what llc did when an item came or went.
type estimate struct {
	item
	fitted  float64
	support int // the rewrites that changed how many there are
}

func (e estimate) gap() float64 { return math.Abs(e.fitted - e.price) }

// prior is how many rewrites it takes to outweigh a listed price. Without it, items that always
// change together could take any prices with the right sum.
const prior = 20

// fit finds by least squares the corrections to the listed prices that predict llc's changes best.
func fit(rewrites []rewrite) ([]estimate, error) {
	support := map[item]int{}
	for _, r := range rewrites {
		for i, count := range r.items {
			if count != 0 {
				support[i]++
			}
		}
	}
	items := slices.SortedFunc(maps.Keys(support), func(a, b item) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.price, b.price))
	})
	if len(items) == 0 {
		return nil, nil
	}
	rows := len(rewrites) + len(items)
	counts, residuals := mat.NewDense(rows, len(items), nil), mat.NewVecDense(rows, nil)
	for column, i := range items {
		for row, r := range rewrites {
			counts.Set(row, column, r.items[i])
		}
		counts.Set(len(rewrites)+column, column, math.Sqrt(prior))
	}
	for row, r := range rewrites {
		residuals.SetVec(row, r.llc-r.predicted(listPrice))
	}
	var corrections mat.VecDense
	if err := corrections.SolveVec(counts, residuals); err != nil {
		return nil, err
	}
	estimates := make([]estimate, len(items))
	for column, i := range items {
		estimates[column] = estimate{i, i.price + corrections.AtVec(column), support[i]}
	}
	return estimates, nil
}

// fittedPrice prices items by their estimates, and the others as listed.
func fittedPrice(estimates []estimate) func(item) float64 {
	return func(i item) float64 {
		if at := slices.IndexFunc(estimates, func(e estimate) bool { return e.item == i }); at >= 0 {
			return estimates[at].fitted
		}
		return i.price
	}
}
