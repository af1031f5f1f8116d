package scan

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// The names that Alive2 looks for.
const (
	sourceName = "src"
	targetName = "tgt"
)

// An Example is a small function and its shorter form.
type Example struct {
	Rewrite string   `json:"rewrite"` // as terms, as in a rule
	Rules   []string `json:"rules"`
	Origin  Origin   `json:"origin"` // of the region that it was cut from
	// Source and Target are modules that define @src and @tgt. Pair has both, for Alive2.
	Source string `json:"source"`
	Target string `json:"target"`
	Pair   string `json:"pair"`

	shape string // the rewrite without its constants
}

func newExample(r rewritten, origin Origin) (e Example, err error) {
	after, err := pipeline.Reparse(r.module, r.outcomes)
	if err != nil {
		return e, err
	}
	span := r.module.Definitions[0].Span
	original := r.module.File.Text[span.Start:span.End]
	// The rewritten module declares all that either form needs.
	renamed := bytes.Replace(after.File.Text, []byte("@"+sourceName+"("), []byte("@"+targetName+"("), 1)
	at := after.Definitions[0].Span.Start
	pair, err := parse(slices.Concat(renamed[:at], original, []byte("\n"), renamed[at:]))
	if err != nil {
		return e, err
	}
	var before, better ir.Function
	// Shrinking that ran out of budget may have left types and declarations that nothing needs.
	source, sourceErr := pair.Extract(0)
	target, targetErr := pair.Extract(1)
	both, bothErr := pair.Extract(0, 1)
	err = cmp.Or(sourceErr, targetErr, bothErr, pair.ParseFunction(0, &before), pair.ParseFunction(1, &better))
	if err != nil {
		return e, err
	}
	return Example{
		Rules: r.rules, Origin: origin,
		Source: string(source), Target: string(target), Pair: string(both),
		Rewrite: spellRewrite(&before, &better, true), shape: spellRewrite(&before, &better, false),
	}, nil
}
