package main

import (
	"bytes"
	"context"
	"slices"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/rules"
)

// maxCandidates bounds -search-llc, since the code of every candidate is held at once.
const maxCandidates = 64

// candidates returns the optimizer's own result for a module, and after it others that differ, up to
// the number that -search-llc gives. Each of the others does without one file of rules.
func (o *optimizer) candidates(ctx context.Context, module source, first *eqsat.Result) ([]*eqsat.Result, error) {
	results, texts := []*eqsat.Result{first}, [][]byte{first.Bytes()}
	for _, names := range rulesByFile() {
		if len(results) >= o.searchLLC || !first.Changed() {
			break
		}
		options := o.options
		options.Name, options.Disable = module.Name, slices.Concat(options.Disable, names)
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

func rulesByFile() (files [][]string) {
	file := ""
	for _, rule := range rules.Builtin() {
		if rule.File.Name != file {
			files, file = append(files, nil), rule.File.Name
		}
		files[len(files)-1] = append(files[len(files)-1], rule.Name)
	}
	return files
}
