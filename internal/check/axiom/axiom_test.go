package axiom

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

var (
	float     = ir.FloatType(ir.Float)
	operators = map[string]ir.Op{
		"+": ir.FAdd, "-": ir.FSub, "*": ir.FMul, "/": ir.FDiv, "neg": ir.FNeg, "fmuladd": ir.FMulAdd, "sqrt": ir.Sqrt,
	}
)

// parse reads postfix, as in "a b + 2 *". An operator has the given flags, unless it lists its own after a colon.
func parse(text, flags string) *Term {
	var stack []*Term
	for word := range strings.FieldsSeq(text) {
		name, own, hasOwn := strings.Cut(word, ":")
		if !hasOwn {
			own = flags
		}
		t := &Term{Type: float, Op: operators[name]}
		value, err := strconv.ParseFloat(name, 32)
		switch {
		case t.Op != ir.Unknown:
			rest := len(stack) - t.Op.Arity()
			t.Args, stack = append(t.Args, stack[rest:]...), stack[:rest]
			for flag := range strings.SplitSeq(own, ",") {
				t.Flags |= ir.FlagNamed(flag)
			}
		case err == nil:
			t.Constant = ir.Splat(float, sem.FromFloat64(ir.Float, value).Big(false))
		default:
			t.Input = int(name[0])
		}
		stack = append(stack, t)
	}
	return stack[0]
}

func TestEachRewriteNeedsAllItsFlagsAndNoMore(t *testing.T) {
	for _, tc := range []struct{ before, after, flags string }{
		{"a b + c +", "a b c + +", "reassoc"},
		{"a b - c +", "a c + b -", "reassoc"},
		{"a b * c *", "c a * b *", "reassoc"},
		{"a b * neg: c *", "a b neg c * *", "reassoc"},
		{"a 0.1 + 0.2 +", "a 0.3 +", "reassoc"},
		{"a 1 + 1 -", "a 0 +", "reassoc"},
		{"a 16777216 + 1 + 16777216 -", "a 0 +", "reassoc"},
		{"a 3 * 0.1 *", "a 0.3 *", "reassoc"},
		{"a b c fmuladd d +", "a b c d + fmuladd", "reassoc"},
		{"a b + c + sqrt:", "a b c + + sqrt:", "reassoc"},
		{"a b *: c + d +", "a b *: c d + +", "reassoc"},
		{"a b * c + d +", "a b c d + fmuladd", "reassoc,contract"},
		{"a b - c -", "a b c + -", "reassoc,nsz"},
		{"a b * a c * +", "a b c + *", "reassoc,nsz"},
		{"a b + a b - *", "a a * b b * -", "reassoc,nsz"},
		{"a b + b -", "a", "reassoc,nsz"},
		{"a b + a b + -", "0", "reassoc,nsz,nnan"},
		{"a b /", "a 1 b / *", "arcp"},
		{"a 1 b / *", "a b /", "arcp"},
		{"a 3 /", "a 0.33333334 *", "arcp"},
		{"a b c / /", "a c b / *", "arcp"},
		{"a b / c /", "a b c * /", "reassoc,arcp"},
		{"a b * b /", "a", "reassoc,arcp,nnan"},
		{"a c / b c / +", "a b + c /", "reassoc,nsz,arcp"},
	} {
		t.Run(tc.before+" => "+tc.after, func(t *testing.T) {
			want := parse("a neg", tc.flags).Flags & (ir.Reassoc | ir.NSZ | ir.ARcp)
			for _, flags := range []string{tc.flags, "fast"} {
				used, ok := Allows(parse(tc.before, flags), parse(tc.after, flags))
				assert.True(t, ok, flags)
				assert.Equal(t, want, used, flags)
			}
			for flag := range strings.SplitSeq(tc.flags, ",") {
				fewer := strings.Replace(tc.flags, flag, "", 1)
				_, ok := Allows(parse(tc.before, fewer), parse(tc.after, fewer))
				assert.False(t, ok, "without %s", flag)
			}
		})
	}
}

func TestWhatNoFlagAllows(t *testing.T) {
	for name, tc := range map[string]struct{ before, after, flags string }{
		"another value":                    {"a b + c +", "a b c - +", "fast"},
		"another constant":                 {"a 1 + 2 +", "a 3.000001 +", "fast"},
		"a lone constant changed":          {"a 2 * b *", "a b * 2.0000002 *", "fast"},
		"constants that cancel exactly":    {"a 16777216 + 16777216 -", "a 1 +", "fast"},
		"a new operand":                    {"a b +", "a b + c + c -", "fast"},
		"an inner operation without flags": {"a b +: c +", "a b c + +", "fast"},
		"an outer operation without flags": {"a b + c +:", "a b c +: +:", "fast"},
		"a flag that only one had":         {"a b + c +:reassoc,nnan", "a b c + +:reassoc,nnan", "reassoc"},
		"a flag on what stays":             {"a b + c + sqrt", "a b c + + sqrt:nnan", "reassoc"},
		"the sign of a zero constant":      {"a 0 - b +", "a b + 0 +", "reassoc"},
		"the sign of a sum":                {"a b - neg", "b a -", "reassoc"},
		"signs alone":                      {"a neg neg", "a 1 *", "fast"},
		"a law of square roots":            {"a sqrt a sqrt *", "a", "fast"},
		"the reciprocal of a sum":          {"a b c + /", "a b / a c / +", "fast"},
		"regrouping under arcp":            {"a b * c /", "a b c / *", "arcp"},
		"constants under arcp":             {"a 3 / 5 /", "a 15 /", "arcp"},
	} {
		t.Run(name, func(t *testing.T) {
			_, ok := Allows(parse(tc.before, tc.flags), parse(tc.after, tc.flags))
			assert.False(t, ok)
		})
	}
}

func TestRewritesNest(t *testing.T) {
	used, ok := Allows(parse("a x y /:arcp + c +", "reassoc"), parse("x 1 y /:arcp *:arcp c + a +:", "reassoc"))
	assert.True(t, ok)
	assert.Equal(t, ir.Reassoc|ir.ARcp, used)
}

func TestAHugeNormalFormIsGivenUp(t *testing.T) {
	power := parse("a b + c +", "fast")
	for range 40 {
		power = &Term{Type: float, Op: ir.FMul, Flags: ir.FastMath, Args: []*Term{power, power}}
	}
	_, ok := Allows(power, parse("a", ""))
	assert.False(t, ok)
}
