package main

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/rules"
)

// maxCandidates bounds -search-llc, since the code of every candidate is held at once.
const maxCandidates = 64

// candidates returns the optimizer's own result for a module, and after it others that differ, up to
// the number that -search-llc gives. Each of the others does without a family or a rule that the
// first rests on.
func (o *optimizer) candidates(ctx context.Context, module source, first *eqsat.Result) ([]*eqsat.Result, error) {
	results, texts := []*eqsat.Result{first}, [][]byte{first.Bytes()}
	for _, name := range o.namesByUse(first) {
		if len(results) >= o.searchLLC {
			break
		}
		options := o.options
		options.Name, options.Disable = module.Name, slices.Concat(options.Disable, []string{name})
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

// namesByUse returns the families behind a result and then the rules, each with the most used first.
func (o *optimizer) namesByUse(result *eqsat.Result) []string {
	familyOf := map[string]string{}
	for _, rule := range slices.Concat(rules.Builtin(), o.options.Rules) {
		familyOf[rule.Name] = rule.Family
	}
	familyUses, ruleUses := map[string]int{}, map[string]int{}
	for _, f := range result.Functions {
		for _, name := range rulesBehind(f) {
			ruleUses[name]++
			familyUses[familyOf[name]]++
		}
	}
	delete(familyUses, "")
	return slices.Concat(mostFirst(familyUses), mostFirst(ruleUses))
}

func mostFirst(counts map[string]int) []string {
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	return names
}
