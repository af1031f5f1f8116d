package explain_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/lab/explain"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/rules"
)

type refuser struct{}

func (refuser) Refusal(*rules.Match) string { return "it is too wide" }

func TestWhyNot(t *testing.T) {
	const (
		spread   = "mine: (lshr (or a b) #k) => (or (lshr a #k) (lshr b #k))"
		factor   = "mine: (or (lshr a #k) (lshr b #k)) => (lshr (or a b) #k)"
		once     = "%o = or i8 %a, %b; %r = lshr i8 %o, 2"
		twice    = "%x = lshr i8 %a, 2; %y = lshr i8 %b, 2; %r = or i8 %y, %x"
		withCall = "; call void @g(ptr %p)"
	)
	noRation := *effort.Default
	noRation.Ration = effort.Budget{}
	for _, tc := range []struct {
		name, rules, input, expected string
		settings                     pipeline.Settings
		want                         explain.Reason
		says                         string
	}{
		{name: "chosen", rules: factor, input: twice, expected: once, want: explain.Tied},
		{name: "dearer", rules: spread, input: once, expected: twice, want: explain.Dearer},
		{name: "no rule", rules: factor, input: once, expected: twice, want: explain.Unreached, says: "lshr i8"},
		{
			name: "a budget", rules: spread, input: once, expected: twice, settings: pipeline.Settings{Effort: &noRation},
			want: explain.HeldBack, says: "ration",
		},
		{
			name: "no proof", rules: factor, input: twice, expected: once, settings: pipeline.Settings{Gate: refuser{}},
			want: explain.Unproved, says: "mine: it is too wide",
		},
		{name: "wrong", rules: factor, input: once, expected: "%r = lshr i8 %a, 2", want: explain.Wrong},
		{
			name: "an effect with another keyword", rules: factor, want: explain.OtherShape, says: "align 2",
			input: once + "; store i8 %r, ptr %p, align 2", expected: once + "; store i8 %r, ptr %p, align 1",
		},
		{
			name: "effects with other names", rules: factor, want: explain.Tied,
			input:    "%l = load i8, ptr %p" + withCall + "; %r = add i8 %l, %a",
			expected: "%m = load i8, ptr %p" + withCall + "; %r = add i8 %m, %a",
		},
		{
			name: "an operand beside one that was reached", rules: factor, want: explain.Unreached, says: "ptr %q",
			input:    once + "; store i8 %r, ptr %p",
			expected: once + "; %q = getelementptr i8, ptr %p, i64 0; store i8 %r, ptr %q",
		},
		{
			name:  "a match under a dropped flag",
			rules: "mine: (add (add a b) b) <=> (add a (shl b 1))\nother: (sub (add a (shl b 1)) a) => (shl b 1)",
			input: "%s = add i8 %a, %b; %t = add nsw i8 %s, %b; %r = sub i8 %t, %a", expected: "%r = shl i8 %b, 1",
			want: explain.HeldBack, says: "other could match only",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			function := func(body string) string {
				return "declare void @g(ptr)\ndefine i8 @f(i8 noundef %a, i8 noundef %b, ptr %p) {\n" +
					strings.ReplaceAll(body, "; ", "\n") + "\nret i8 %r\n}"
			}
			settings := tc.settings
			settings.Added = parseRules(t, tc.rules)
			for _, rule := range settings.Added {
				settings.Config.Only = append(settings.Config.Only, rule.Name)
			}
			answers, err := explain.WhyNot(t.Context(), parse(t, function(tc.input)), parse(t, function(tc.expected)), settings, "")
			require.NoError(t, err)
			assert.Equal(t, tc.want, answers[0].Reason, answers)
			assert.Contains(t, answers[0].Detail+answers[0].Limit, tc.says)
		})
	}
}
