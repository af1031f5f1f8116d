package prove

import (
	"bytes"
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/rules"
)

func TestExport(t *testing.T) {
	module, ok := Export(parse(t, "(neg  (shl.nsw? größe #k)) => (mul größe (shl -1 #k)) if (icmp.ult #k width)"))
	require.True(t, ok)
	assert.Contains(t, string(module), `; r: (neg (shl.nsw? größe #k)) => (mul größe (shl -1 #k)) if (icmp.ult #k width)

define i8 @src(i8 %"größe", i8 noundef %$k) {
  %.1 = icmp ult i8 %$k, 8
  call void @llvm.assume(i1 %.1)
  %.2 = shl i8 %"größe", %$k
  %.3 = sub i8 0, %.2
  ret i8 %.3
}

define i8 @tgt(i8 %"größe", i8 noundef %$k) {
  %.1 = shl i8 -1, %$k
  %.2 = mul i8 %"größe", %.1
  ret i8 %.2
}
`)
	assert.Contains(t, string(module), "shl nsw i8")
}

func TestLLVMAcceptsEveryExport(t *testing.T) {
	opt := tooltest.Need(t, "opt")
	var all []byte
	declared := map[string]bool{}
	functionName := regexp.MustCompile(`@(src|tgt)`)
	exported := rules.WithoutSteps(rules.Builtin())
	for _, text := range nearMisses {
		right, _ := bothWays(text)
		exported = append(exported, parse(t, right))
	}
	for i, rule := range exported {
		module, ok := Export(rule)
		require.True(t, ok, rule.Text)
		for line := range bytes.Lines(functionName.ReplaceAll(module, fmt.Appendf(nil, "@r%d.$1", i))) {
			if !declared[string(line)] {
				all = append(all, line...)
			}
			declared[string(line)] = bytes.HasPrefix(line, []byte("declare"))
		}
	}
	_, err := opt.Run(t.Context(), all, "-passes=verify", "-disable-output")
	assert.NoError(t, err)
}

func TestHints(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		want       []Hint
	}{
		{"nothing to say", "(not (ashr a n)) <=> (ashr (not a) n)", nil},
		{"a flag that is needed", "(not (zext.nneg a)) => (sext (not a))", nil},
		{"a needless flag", "(not (or.disjoint a b)) => (and (not a) (not b))", []Hint{
			{"disjoint is not needed", "(not (or a b)) => (and (not a) (not b))"},
		}},
		{"one of two", "(sext (neg.nsw (neg.nsw (neg a)))) => (sext (neg a))", []Hint{
			{"nsw is not needed", "(sext (neg (neg (neg a)))) => (sext (neg a))"},
			{"neg could keep nuw", "(sext (neg.nsw.nuw? (neg.nsw (neg a)))) => (sext (neg.nuw? a))"},
			{"neg could keep nsw", "(sext (neg.nsw (neg.nsw (neg a)))) => (sext (neg.nsw a))"},
		}},
		{"a flag before a type", "(not (trunc:i4 a)) <=> (trunc (not a))", []Hint{
			{"trunc could keep nsw", "(not (trunc.nsw?:i4 a)) <=> (trunc.nsw? (not a))"},
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, tc.want, shared.Hints(parse(t, tc.text)))
		})
	}
}

func TestRangesInReports(t *testing.T) {
	labels := []string{"i1/i2", "i1/i3", "i1/i4", "i2/i5", "ptr", "i7", "i8", "i16", "2xi1", "2xi2"}
	assert.Equal(t, []string{"i1/i2-i4", "i2/i5", "ptr", "i7-i8", "i16", "2xi1", "2xi2"}, withRanges(labels))
}
