package prove

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	factRow  = regexp.MustCompile("(?m)^\\| `(.*=>.*)` \\| (equiv|one-way|invalid)\\b.*\\|(.*)\\|$")
	factWord = regexp.MustCompile(`\(?[^ ()]+`)
	// The rule language has no vector constants, undef or freeze, a shuffle needs a mask,
	// and a computed constant is not matched.
	unstatable = regexp.MustCompile(`<.*,|freeze|splat|shuffle|bitcast A|srem a \(neg j`)
)

// factWords gives each word of the table of facts the type that it has there.
var factWords = map[string]string{
	"x": "x:half", "y": "y:half", "z": "z:half", "w": "w:float", "X": "X:half",
	"a": "a:i8", "b": "b:i8", "d": "d:i8", "h": "h:i16", "c": "c:i1", "p": "p:i1:scalar", "A": "A:i8",
	"k": "#k", "j": "#j",
	"(sitofp": "(sitofp:half", "(fptosi": "(fptosi:i8",
}

func factAsRule(text, note string) string {
	text = factWord.ReplaceAllStringFunc(strings.ReplaceAll(text, "*", ""), func(word string) string {
		if typed, ok := factWords[word]; ok {
			return typed
		}
		return word
	})
	switch {
	case strings.Contains(text, "#j"):
		return text + " if (icmp.ugt (abs #j) 1) and (icmp.ne #j signbit)"
	case strings.Contains(text, "(insert") && strings.Contains(text, " 0)"):
		return strings.ReplaceAll(text, " 0)", " #i)") + " if (icmp.eq #i 0)"
	case strings.Contains(note, "inner nsz"):
		return text + " if llvm<=22"
	default:
		return text
	}
}

func TestAgreesWithTheTableOfFacts(t *testing.T) {
	table, err := os.ReadFile("../../../testdata/soundness/rule-facts.md")
	require.NoError(t, err)
	checked := map[string]int{}
	for _, row := range factRow.FindAllStringSubmatch(string(table), -1) {
		if unstatable.MatchString(row[1]) {
			continue
		}
		oneWay, verdict := factAsRule(row[1], row[3]), row[2]
		checked[verdict]++
		t.Run(row[1], func(t *testing.T) {
			forward := shared.Check(parse(t, oneWay))
			require.Equal(t, verdict == "invalid", forward.Verdict == Refuted, forward.Err())
			require.NotEmpty(t, typingsOf(forward.Rule))
			if verdict != "invalid" {
				both := shared.Check(parse(t, strings.Replace(oneWay, "=>", "<=>", 1)))
				assert.Equal(t, verdict == "one-way", both.Verdict == Refuted, both.Err())
			}
		})
	}
	t.Log(checked)
	assert.Equal(t, 39, checked["invalid"], "all but the one with an undef lane")
}
