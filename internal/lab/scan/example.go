package scan

import (
	"bytes"
	"cmp"
	"slices"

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
	after, err := r.parsed()
	if err != nil {
		return e, err
	}
	source := r.module.File.Text
	span := r.module.Definitions[0].Span
	// The rewritten module declares all that either form needs.
	renamed := bytes.Replace(after.File.Text, []byte("@"+sourceName+"("), []byte("@"+targetName+"("), 1)
	at := after.Definitions[0].Span.Start
	pair, err := parse(slices.Concat(renamed[:at], source[span.Start:span.End], []byte("\n\n"), renamed[at:]))
	if err != nil {
		return e, err
	}
	var before, better ir.Function
	target, err := pair.Extract(1)
	err = cmp.Or(err, pair.ParseFunction(0, &before), pair.ParseFunction(1, &better))
	if err != nil {
		return e, err
	}
	return Example{
		Rules: r.rules, Origin: origin,
		Source: string(source), Target: string(target), Pair: string(pair.File.Text),
		Rewrite: spellRewrite(&before, &better, true), shape: spellRewrite(&before, &better, false),
	}, nil
}
