package rules

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

func parseText(text string) ([]*Rule, error) {
	return Parse(diag.File{Name: "my.rules", Text: []byte(text)})
}

// meaning spells all that the parser made of some rules, and nothing of their layout.
func meaning(all []*Rule) string {
	var text strings.Builder
	for _, r := range all {
		fmt.Fprintf(&text, "%s: equivalence %v, directions %d, old nsz %v\n", r.Name, r.Equivalence, len(r.Directions()), r.OldNSZ)
		for _, t := range r.Terms() {
			fmt.Fprintf(&text, "  %s\n", termMeaning(&r.Scope, t))
		}
		for i, restriction := range r.Scope.Types {
			fmt.Fprintf(&text, "  t%d: %s\n", i, allowedTypes(restriction))
		}
	}
	return text.String()
}

func allowedTypes(r pattern.Restriction) string {
	var names []string
	for _, t := range []ir.Type{ir.Bool, ir.IntType(8), ir.IntType(9), ir.FloatType(ir.Half), ir.FloatType(ir.Float), ir.IntType(8).Vector(2)} {
		if r.Allows(t) {
			names = append(names, t.String())
		}
	}
	return strings.Join(names, ", ")
}

func termMeaning(scope *pattern.Scope, t *pattern.Term) string {
	switch t.Kind {
	case pattern.Number:
		typ := ir.IntType(32)
		if t.Literal.IsFloat() {
			typ = ir.FloatType(ir.Double)
		}
		if value, ok := t.Literal.Constant(typ); ok {
			return fmt.Sprintf("%v:t%d", value, t.Type)
		}
		return fmt.Sprintf("large:t%d", t.Type)
	case pattern.Operation:
		words := []string{fmt.Sprintf("%v:t%d%s", t.Op, t.Type, predicateMeaning(scope, t.Op, &t.Predicate))}
		if t.Flags|t.Carried != 0 {
			words = append(words, fmt.Sprintf("[%v|%v]", t.Flags, t.Carried))
		}
		for _, arg := range t.Args {
			words = append(words, termMeaning(scope, arg))
		}
		return "(" + strings.Join(words, " ") + ")"
	default:
		return fmt.Sprintf("%s:t%d", scope.Variables[t.Variable].Name, t.Type)
	}
}

// predicateMeaning lists what a predicate is as its variables take their values, the others staying at their first.
func predicateMeaning(scope *pattern.Scope, op ir.Op, p *pattern.Predicate) string {
	var bound pattern.Predicates
	var names []string
	for i := len(scope.Predicates); i > 0 && p.Variable != 0; i-- {
		for _, value := range ir.Predicates(scope.Predicates[i-1].Op) {
			if scope.Predicates[i-1].Allowed.Has(value) {
				if bound.Set(i, value); i == p.Variable {
					names = append(names, bound.Value(p, op).Name(op))
				}
			}
		}
	}
	if p.Variable == 0 && p.Set != 0 {
		names = append(names, bound.Value(p, op).Name(op))
	}
	if names == nil {
		return ""
	}
	return " {" + strings.Join(names, " ") + "}"
}

func storedSample(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/format.rules")
	require.NoError(t, err)
	return string(text)
}

func TestStoredFormatKeepsItsMeaning(t *testing.T) {
	all, err := parseText(storedSample(t))
	require.NoError(t, err)
	if os.Getenv("EQSAT_UPDATE") != "" {
		require.NoError(t, os.WriteFile("testdata/format.golden", []byte(meaning(all)), 0o666))
	}
	want, err := os.ReadFile("testdata/format.golden")
	require.NoError(t, err)
	assert.Equal(t, string(want), meaning(all))
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	clean := storedSample(t)
	want, err := parseText(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark":  "\uFEFF" + clean,
		"tabs":             strings.ReplaceAll(clean, " ", "\t"),
		"trailing spaces":  strings.ReplaceAll(clean, "\n", "  \n"),
		"no final newline": strings.TrimSuffix(clean, "\n"),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := parseText(text)
			require.NoError(t, err)
			assert.Equal(t, meaning(want), meaning(got))
		})
	}
}

var faults = []struct{ name, text, want string }{
	{"no name", "(not a) => a", "1:1: error: expected a rule's name"},
	{"a reserved name", "all: (not (not a)) => a", "1:1: error: expected a rule's name"},
	{"a name that is a path", "../r: (not (not a)) => a", "1:1: error: expected a rule's name"},
	{"a long name", strings.Repeat("r", 201) + ": (not a) => a", "1:1: error: this word is longer"},
	{"a name twice", "r: (not a) => a\nr: (neg a) => a", "2:1: error: there is already a rule named r"},
	{"no arrow", "r: (not a) -> a", "1:12: error: expected => or <=>"},
	{"no right side", "r: (not a) =>", "1:14: error: expected a pattern"},
	{"more after the end", "r: (not a) => a b", `1:17: error: expected the end of the rule, found "b"`},
	{"two types", "r: (not a) => (fneg x)", "1:15: error: the two sides have different types"},
	{"a variable on the left", "r: a => (not (not a))", "1:4: error: the left side must be an operation"},
	{"an unbound variable", "r: (neg (sub x y)) => (sub z x)", "1:28: error: z appears only on the right side of r"},
	{"an unbound constant", "r: (not a) => a if (icmp.eq #k 0)", "1:29: error: #k appears only on the right side"},
	{"an unbound predicate", "r: (icmp.P a b) => (icmp.Q a b)", "1:20: error: this predicate variable is not on the left"},
	{"an unbound flag", "r: (add a b) => (add.nsw? b a)", "1:17: error: nothing on the left side passes on nsw"},
	{"an unknown type", "r: (not a) => (trunc (zext a))", "1:22: error: the left side does not tell the type"},
	{"a computed match", "r: (add a (neg #k)) => (sub a #k)", "1:11: error: a computed constant or predicate cannot"},
	{"a variable for a condition", "r: (not a) => a if a", "1:20: error: a condition is a comparison"},
	{"no condition", "r: (not a) => a if", "1:19: error: expected a pattern"},
	{"an effect", "r: (not (load a)) => a", "1:9: error: rules rewrite only pure operators"},
	{"inverse of a variable", "r: (not a) => (inverse a)", "1:15: error: inverse applies only to constants"},
	{"no predicate", "r: (icmp a b) => false", "1:4: error: icmp needs one predicate"},
	{"a target's operand form", "r: (not a:imm12) => a", `1:9: error: unknown type "imm12"`},
	{"a size that varies", "r: (getelementptr p i s) => p", "1:23: error: the size of an element is a constant"},
	{"two index types", "r: (getelementptr (getelementptr p i:i8) j:i16) => p", "1:42: error: this must be as wide as its"},
	{"a pointer of any width", "r: (select c p q) => (getelementptr p 0:i64)", "1:22: error: the left side does not tell how"},
	{"nsw on an address", "r: (getelementptr.nsw p 0) => p", `1:5: error: getelementptr has no flag "nsw"`},
	{"a third field", "r: (extractvalue (uadd.with.overflow a b) 2) => a", "1:43: error: extractvalue takes a pair, and"},
	{"a field of any pair", "r: (extractvalue p 1) => false", "1:18: error: extractvalue takes the result of"},
	{"half a float", "r: (fneg x:T) => (fneg x:T/2)", "1:24: error: this cannot have type T/2"},
	{"noundef of an operation", "r: (not a) => a if (noundef (not a))", "1:29: error: noundef takes a variable"},
	{"oneuse of the whole", "r: (not a) => a if (oneuse (not a))", "1:28: error: oneuse takes a variable or an inner"},
	{"oneuse of two", "r: (add a b) => a if (oneuse a b)", "1:32: error: expected a closing parenthesis"},
	{"a frozen condition", "r: (not a) => a if (icmp.eq (freeze a) 0)", "1:29: error: a condition cannot depend on"},
	{"a version in one alternative", "r: (not a) => a if llvm<=22 or (noundef a)", "1:42: error: llvm<=22 must be in every"},
	{"one byte order of two", "r: (not a) => a if little-endian or (noundef a)", "1:47: error: little-endian must be"},
	{"UTF-16", "\xff\xfer\x00:\x00", "1:4: error: this is a binary file, or text in UTF-16"},
	{"carriage returns alone", "; old\rr: (not a) => a\r", "1:6: error: this line ends in a carriage return alone"},
}

func TestFaultsArePlaced(t *testing.T) {
	for _, tc := range faults {
		t.Run(tc.name, func(t *testing.T) {
			all, err := parseText(tc.text)
			assert.ErrorContains(t, err, "my.rules:"+tc.want)
			assert.Empty(t, all)
		})
	}
}

func TestLimitOnRules(t *testing.T) {
	var text strings.Builder
	for i := range MaxRules {
		fmt.Fprintf(&text, "r%d: (not (not a)) => a\n", i)
	}
	all, err := parseText(text.String())
	require.NoError(t, err)
	assert.Len(t, all, MaxRules)
	_, err = parseText(text.String() + "more: (not (not a)) => a")
	assert.ErrorContains(t, err, "more than the limit of 10000 rules")
}

func TestWhichRulesRunBackwards(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		directions int
	}{
		{"an equivalence", "(add a (neg b)) <=> (sub a b)", 2},
		{"a one-way rule", "(add a (neg b)) => (sub a b)", 1},
		{"a variable on the right", "(not (not a)) <=> a", 1},
		{"a variable that is lost", "(sub (add a b) b) <=> (add a 0)", 1},
		{"a computed constant", "(add a #k) <=> (sub a (neg #k))", 1},
		{"a type that is lost", "(trunc (zext (add a b))) <=> (zext (add a b))", 1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			all, err := parseText("r: " + tc.text)
			require.NoError(t, err)
			assert.Len(t, all[0].Directions(), tc.directions)
		})
	}
}

func FuzzParse(f *testing.F) {
	for line := range strings.Lines(storedSample(f)) {
		f.Add(line)
	}
	general, err := os.ReadFile("testdata/general.rules")
	require.NoError(f, err)
	for line := range strings.Lines(string(general)) {
		f.Add(line)
	}
	for _, tc := range faults {
		f.Add(tc.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		all, err := parseText(text)
		if err != nil {
			var fault *diag.Error
			require.ErrorAs(t, err, &fault)
			require.LessOrEqual(t, fault.Line, strings.Count(text, "\n")+1)
			require.Less(t, len(fault.Error()), 64*pattern.MaxWord+len(fault.Source))
			return
		}
		var rewritten strings.Builder
		for _, r := range all {
			fmt.Fprintf(&rewritten, "%s: %s\r\n", r.Name, r.Text)
		}
		again, err := parseText(rewritten.String())
		require.NoError(t, err)
		require.Equal(t, meaning(all), meaning(again))
	})
}
