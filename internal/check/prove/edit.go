package prove

import (
	"bytes"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// withHeads returns a rule whose text differs in the heads of some operations, or nil if that is no
// rule. A head is an operator with its predicate and flags, up to any star or type.
func withHeads(rule *rules.Rule, change func(head string) string, changed ...*pattern.Term) *rules.Rule {
	afterName := rule.Offset + len(rule.Name)
	text, start := rule.Text, afterName+bytes.Index(rule.File.Text[afterName:], []byte(rule.Text))
	for _, t := range slices.Backward(sortedBy(changed, func(t *pattern.Term) int { return t.Offset })) {
		from := len(text) - len(strings.TrimLeft(text[t.Offset-start+1:], " \t\r"))
		to := from + strings.IndexAny(text[from:], " \t\r(:*")
		text = text[:from] + change(text[from:to]) + text[to:]
	}
	return ruleOf(rule.Name, text)
}

func ruleOf(name, text string) *rules.Rule {
	parsed, err := rules.Parse(diag.File{Name: name, Text: []byte(name + ": " + text)})
	if err != nil {
		return nil
	}
	return parsed[0]
}

func adding(word string) func(string) string {
	return func(head string) string { return head + "." + word }
}

// dropping removes a flag from a head, where it is needed or carried.
func dropping(flag ir.Flags) func(string) string {
	return func(head string) string {
		var kept []string
		for part := range strings.SplitSeq(head, ".") {
			name, optional := strings.CutSuffix(part, "?")
			named := ir.FlagNamed(name)
			if !named.Has(flag) {
				kept = append(kept, part)
				continue
			}
			for _, other := range (named &^ flag).Names() {
				if optional {
					other += "?"
				}
				kept = append(kept, other)
			}
		}
		return strings.Join(kept, ".")
	}
}
