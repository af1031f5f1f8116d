package prove

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/ir"
)

// nearMisses are true rules, each with a part in brackets without which it is wrong.
var nearMisses = map[string]string{
	"an address":              "(icmp.ult (getelementptr[.nuw] p i) p) => false",
	"inbounds twice":          "(getelementptr.inbounds (getelementptr[.inbounds] p i) j) => (getelementptr.inbounds p (add i j))",
	"the size of a step":      "(ptrtoint (getelementptr p i #s)) => (add (ptrtoint p) [(mul #s ]i[)])",
	"leading zeros":           "(icmp.eq (ctlz[.zeropoison] x) width:wide) => false",
	"an overflow":             "(extractvalue (umul.with.overflow x:T x) 1) => (icmp.ugt x [(zext ]-1[:T/2)])",
	"a named type":            "(and a:T #m) => (zext (trunc:T/2 a))[ if (icmp.eq #m (zext -1:T/2))]",
	"poison":                  "(shl a #k) => poison[ if (icmp.uge #k width)]",
	"a fact":                  "(sext a) => (zext a)[ if (icmp.sge a 0)]",
	"a fact of two":           "(or a b) => (add a b)[ if (icmp.eq (and a b) 0)]",
	"a fact and poison":       "(select c a 0) => (and (sext c) a) if (icmp.ult a 2)[ and (noundef a)]",
	"a fact and undef":        "(mul x 2) => (add x x) if (icmp.ult x 2)[ and (notundef x)]",
	"each alternative":        "(udiv x #k) => x if (icmp.eq #k 1) or (icmp.ne #k 0)[ and (icmp.eq x 0)]",
	"oneuse says nothing":     "(add (not a) b) => b if (oneuse (not a))[ and (icmp.eq a -1)]",
	"a freeze of poison":      "(select c a false) => (and c [(freeze ]a[)])",
	"a freeze of a value":     "(freeze x) => x if (notundef x)[ and (noundef x)]",
	"a freeze of undef":       "(add (freeze a) (mul a 0)) => a[ if (notundef a)]",
	"a freeze moved":          "(freeze (add a 1)) => (add[ (freeze] a[)] 1)",
	"one freeze for two uses": "(and a 0) => (sub (freeze a) [(freeze ]a[)])",
	"a computed mask":         "(shuffle a b #m) => (shuffle a poison (add #m 0))[ if (icmp.eq #m 0)]",
	"the order of bytes":      "(trunc:i2 (recast:i4:scalar (insert v:i2 b 0:i8:scalar))) => b[ if little-endian]",
}

func bothWays(text string) (right, wrong string) {
	for i, part := range strings.FieldsFunc("."+text, func(r rune) bool { return r == '[' || r == ']' }) {
		right += part
		if i%2 == 0 {
			wrong += part
		}
	}
	return right[1:], wrong[1:]
}

func TestNearMisses(t *testing.T) {
	for name, text := range nearMisses {
		t.Run(name, func(t *testing.T) {
			right, wrong := bothWays(text)
			assert.NoError(t, shared.Check(parse(t, right)).Err())
			assert.Equal(t, Refuted, shared.Check(parse(t, wrong)).Verdict, wrong)
		})
	}
}

func TestProvenanceIsNotAnAddress(t *testing.T) {
	const back = "(getelementptr p (sub (ptrtoint q) (ptrtoint p)))"
	assert.NoError(t, shared.Check(parse(t, "(icmp.eq "+back+" q) => true")).Err())
	assert.ErrorContains(t, shared.Check(parse(t, "(select c "+back+" q) => q")).Err(), "into object")
}

func TestLawsThatZ3CannotFindBitByBit(t *testing.T) {
	p := withZ3(t)
	for _, text := range []string{
		"(mul (mul a:i64 b) c) <=> (mul a (mul b c))",
		"(add (mul a:i32 b) (mul a c)) => (mul a (add b c))",
		"(mul (not a:i64) b) => (sub (neg b) (mul a b)) if (notundef b)",
		"(add (shl a:i64 n) (shl b n)) => (shl (add a b) n)",
		"(shl (xor x:i64 #c) #s) => (xor (shl x #s) (shl #c #s))",
		"(trunc:i32 (mul a:i64 b)) <=> (mul (trunc a) (trunc b))",
		"(sub a:i64 (mul (sdiv a b) b)) => (srem a b)",
		"(mul (udiv.exact a:i64 b) b) => a",
		"(select c (mul a:i64 b) (mul a d)) => (mul a (select c b d))",
		"(getelementptr p (add i:i64 #k) #s) <=> (getelementptr (getelementptr p i #s) (mul #k #s))",
		"(udiv (udiv a:i64 10) 6) => (udiv a 60)",
		"(freeze (add a:i64 1)) => (add (freeze a) 1)",
	} {
		t.Run(text, func(t *testing.T) {
			result, err := p.Prove(t.Context(), parse(t, text))
			require.NoError(t, err)
			assert.Equal(t, Proved, result.Verdict, result.Err())
		})
	}
}

func TestRulesThatRestOnReassocOrArcp(t *testing.T) {
	flags := strings.NewReplacer("@", ".reassoc.nsz*", "SUM", "(fadd.reassoc (fadd.reassoc a b) c)")
	for text, remedy := range map[string]string{
		"(fadd@ (fadd@ a b) c) => (fadd@ a (fadd@ b c))":                         "",
		"(fsub@ (fsub@ a b) c) => (fsub@ a (fadd@ b c))":                         "",
		"(fadd@ (fmul@ a b) (fmul@ a c)) => (fmul@ a (fadd@ b c))":               "",
		"(fadd@ (fmuladd@ a b c) d) => (fmuladd@ a b (fadd@ c d))":               "",
		"(fadd@ (fmul@ x x) x) => (fmul@ x (fadd@ x 1.0))":                       "",
		"(fmul@ (fmul@ x #a) #b) => (fmul@ x (fmul #a #b))":                      "",
		"(fcmp.P (fadd@ (fadd@ a b) c) 0.0) => (fcmp.P (fadd a (fadd b c)) 0.0)": "",
		"(fdiv.arcp* x y) => (fmul.arcp* x (fdiv.arcp* 1.0 y))":                  "",

		"(fmul@ (fmul@ a b) (fmul@ a b)) => (fmul (fmul a a) (fmul b b))":        "",
		"(fcmp.ueq SUM SUM) => (fcmp.ueq SUM (fadd a (fadd b c)))":               "is wrong",
		"(fadd@ (fadd@ a b) c) <=> (fadd@ a (fadd@ b c))":                        "one way at a time",
		"(fadd.reassoc (fadd.reassoc? a b) c) => (fadd a (fadd b c))":            "on the left has reassoc",
		"(fsub.reassoc (fsub.reassoc a b) c) => (fsub a (fadd b c))":             "on the left has reassoc nsz",
		"(fmul@ a (fadd@ b c)) => (fadd (fmul a b) (fmul a c))":                  "notundef",
		"(fadd@ (fadd@ a b) c) => (fadd a (fsub b c))":                           "is wrong",
		"(fadd.reassoc.ninf? (fadd.reassoc a b) c) => (fadd.ninf? a (fadd b c))": "is wrong",
		"(fadd.reassoc.afn? (fadd.reassoc a b) c) => (fadd.afn? a (fadd b c))":   "is wrong",
	} {
		t.Run(text, func(t *testing.T) {
			rule := parse(t, flags.Replace(text))
			result := shared.Check(rule)
			if remedy != "" {
				assert.ErrorContains(t, result.Err(), remedy)
				return
			}
			assert.Equal(t, ByAxioms, result.Verdict, result.Err())
			assert.NotEmpty(t, result.Axioms)
			m := matchAt(rule, ir.FloatType(ir.Double).Vector(4))
			m.FlushesDenormals = true
			assert.Empty(t, shared.NewGate(t.Context(), false).Refusal(m))
		})
	}
}
