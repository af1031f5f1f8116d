package main

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/eqsat-go/eqsat"
)

// maxCandidates bounds -search-llc, since the code of every candidate is held at once.
const maxCandidates = 64

// candidates returns the optimizer's own result for a module, and after it others that differ, up to
// the number that -search-llc gives. Each of the others does without one rule that the first rests on.
func (o *optimizer) candidates(ctx context.Context, module source, first *eqsat.Result) ([]*eqsat.Result, error) {
	results, texts := []*eqsat.Result{first}, [][]byte{first.Bytes()}
	for _, rule := range rulesByUse(first) {
		if len(results) >= o.searchLLC {
			break
		}
		options := o.options
		options.Name, options.Disable = module.Name, slices.Concat(options.Disable, []string{rule})
		result, err := eqsat.Optimize(ctx, module.Text, options)
		if err != nil {
			return nil, err
		}
		text := result.Bytes()
		if !slices.ContainsFunc(texts, func(other []byte) bool { return bytes.Equal(text, other) }) {
			results, texts = append(results, result), append(texts, text)
		}
	}
	return results, nil
}

// rulesByUse returns the rules behind a result, starting with the one in the most functions.
func rulesByUse(result *eqsat.Result) []string {
	uses := map[string]int{}
	for _, f := range result.Functions {
		for _, name := range rulesBehind(f) {
			uses[name]++
		}
	}
	names := slices.Sorted(maps.Keys(uses))
	slices.SortStableFunc(names, func(a, b string) int { return uses[b] - uses[a] })
	return names
}
