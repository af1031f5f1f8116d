package prove

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/rules"
)

// shared lets the tests fill in each table once.
var shared Prover

func parse(t *testing.T, text string) *rules.Rule {
	t.Helper()
	all, err := rules.Parse(diag.File{Name: "my.rules", Text: []byte("r: " + text)})
	require.NoError(t, err)
	return all[0]
}

func trialsOf(rule *rules.Rule) []*trial {
	_, all := newResult(rule, usualSituations(rule))
	return all
}

func withZ3(t *testing.T) *Prover {
	t.Helper()
	return &Prover{Z3: tooltest.Need(t, "z3")}
}

var wrongRules = map[string]string{
	"a value":                        "(neg (sub a b)) => (sub a b)",
	"the sign of a zero":             "(fneg (fsub x y)) => (fsub y x)",
	"the sign of a NaN":              "(fneg x) => (fsub -0.0 x)",
	"the payload of a NaN":           "(fabs x) => (fabs (fmul x 1.0))",
	"only the reverse":               "(neg.nsw (neg a)) <=> a",
	"a reverse that is never used":   "(and a 0) <=> 0",
	"a carried flag":                 "(not (ashr.exact? a n)) <=> (ashr.exact? (not a) n)",
	"one fast-math flag of a star":   "(fneg* (fdiv x y)) => (fdiv* (fneg x) y)",
	"one predicate":                  "(icmp.P (neg a) (neg b)) => (icmp.~P a b)",
	"only in i1":                     "(add.nsw? (not a) 1) <=> (neg.nsw? a)",
	"only at an odd width":           "(fshl a b n) => (fshl a b (and n topbit))",
	"poison that select hides":       "(select c p false) => (and c p)",
	"a poison constant":              "(select c a #k) => (select c (add a (sub #k #k)) #k)",
	"undefined behaviour":            "(srem a (neg b)) => (srem a b)",
	"undefined behaviour in an arm":  "(select (icmp.eq a 0) 0 b) => (select (icmp.eq a 0) (udiv 0 a) b)",
	"a second use of undef":          "(mul a 2) => (add a a)",
	"undef between two vectors":      "(or a 0) => (smax a a)",
	"the later meaning of nsz":       "(fneg (fsub.nsz x y)) => (fsub.nsz y x)",
	"the order of zeros in minnum":   "(minnum.nnan x 0.0) => (minnum.nnan x -0.0)",
	"fusing without contract":        "(fadd.contract (fmul x y) z) => (fmuladd x y z)",
	"provenance":                     "(select (icmp.eq p q) p q) => q",
	"another lane":                   "(fneg (insert x y i)) => (insert x (fneg y) i)",
	"a lane beyond the usual counts": "(extract a:int 20) => 0",
	"the order of bytes":             "(trunc:i8 (recast:i16:scalar (insert v:i8 b 0))) => b",
	"only in wide types":             "(lshr a 8) => 0",
	"only beyond the usual widths":   "(shl a 200) => 0",
	"a named wide type":              "(ashr a:i48 47) => (lshr a 47)",
	"a wide literal":                 "(icmp.eq a 123456789) => false",
	"a guard that only wide meets":   "(add a #k) => a if (icmp.ugt (cttz #k) 20)",
	"a guard that is too weak":       "(neg (sdiv a #k)) => (sdiv a (neg #k)) if (icmp.ne #k signbit)",
	"one choice on the left":         "(icmp.eq (bitcast (fmul.nsz x 0.0)) (bitcast (fmul.nsz 0.0 x))) => false",
	"undef under a repeated sum":     "(fmul.nnan (fadd x y) 2.0) => (fadd (fadd x y) (fadd x y))",
	"a libm function":                "(fneg (cos x)) => (cos (fneg x))",
}

func TestWrongRulesAreRefuted(t *testing.T) {
	for name, text := range wrongRules {
		t.Run(name, func(t *testing.T) {
			result := shared.Check(parse(t, text))
			assert.Equal(t, Refuted, result.Verdict, result.Reason)
		})
	}
}

func TestRightRulesPass(t *testing.T) {
	for name, text := range map[string]string{
		"a use of undef less":        "(add a a) => (shl a:wide 1)",
		"as many uses of undef":      "(sub (not a) a) <=> (not (add a a))",
		"a constant used twice":      "(mul #k (add a 1)) => (add (mul a #k) #k)",
		"a constant that traps":      "(mul (udiv.exact a #j) #k) => (mul a (udiv #k #j)) if (icmp.eq (urem #k #j) 0)",
		"the older meaning of nsz":   "(fneg (fsub.nsz x y)) => (fsub.nsz y x) if llvm<=22",
		"a literal that needs width": "(and (zext a:i4) 15) => (zext a)",
		"a restriction to vectors":   "(neg (neg a:vector)) => a",
		"integers, not pointers":     "(select (icmp.eq p q) p q:int) => q",
		"a repeated subterm":         "(icmp.eq (bitcast (fmul.nsz x 0.0)) (bitcast (fmul.nsz 0.0 x))) => true",
		"fast on the same operator":  "(fadd.fast x y) <=> (fadd.fast y x)",
	} {
		t.Run(name, func(t *testing.T) {
			assert.NoError(t, shared.Check(parse(t, text)).Err())
		})
	}
}

func TestWhatCannotBeCheckedIsRefused(t *testing.T) {
	for _, tc := range []struct{ name, text, reason string }{
		{"a new permission", "(fadd x y) => (fadd.reassoc y x)", "gives reassoc to an fadd"},
		{"a permission in reverse", "(fadd.arcp x y) <=> (fadd y x)", "gives arcp to an fadd"},
		{"a permission that moves", "(fneg.afn? (fdiv x y)) => (fdiv.afn? (fneg x) y)", "gives afn to an fdiv"},
		{"a permission from below", "(fadd (fadd.reassoc x y) z) => (fadd.reassoc (fadd.reassoc x y) z)",
			"gives reassoc"},
		{"a computed mask", "(shuffle a b m) => (shuffle a b (xor m 0))", "mask"},
		{"no types", "(bswap (bswap a:i8)) => a", "no types"},
		{"ppc_fp128", "(fneg (fneg x:ppc_fp128)) => x", "ppc_fp128"},
		{"too wide", "(not (not a:i2000)) => a", "wider than the limit"},
		{"too many predicates", "(select* (fcmp.P x y) (fcmp.Q x y) (fcmp.R* x y)) => false", "more than the limit"},
		{"conditions that never hold", "(add a:i8 #k) => a if (icmp.ult #k 0)", "never hold"},
		{"a constant that never folds", "(fmul.afn x #a) => (fmul.afn x (fmul.afn #a 2.0))", "vacuous"},
		{"poison with one libm", "(fptosi:i8 (fadd (sin x:half) 200.0)) => 0", "needs Z3"},
		{"only a wide type", "(not (not a:i32)) => a", "needs Z3"},
		{"conditions that no test meets", "(add a #k) => a if (icmp.ult #k 0)",
			"needs Z3 to tell whether it is vacuous"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.ErrorContains(t, shared.Check(parse(t, tc.text)).Err(), tc.reason)
		})
	}
}

func TestThreadsRefuseTheSameRules(t *testing.T) {
	var all []*rules.Rule
	for _, op := range []string{"add", "sub", "mul", "xor"} {
		all = append(all, parse(t, "(neg ("+op+" a b)) => ("+op+" (neg a) b)"))
	}
	want := new(Prover).NewGate(t.Context(), false).Admit(all, 1)
	require.Error(t, want)
	assert.EqualError(t, new(Prover).NewGate(t.Context(), false).Admit(all, 4), want.Error())
}

func TestSamplesAreNotCalledProofs(t *testing.T) {
	result := shared.Check(parse(t, "(not (xor a b)) <=> (xor (not a) b)"))
	assert.Equal(t, PartlyProved, result.Verdict)
	assert.Equal(t, []string{"i1", "i2", "i3", "i4", "i5", "i6", "i7", "i8"}, result.Types(Exhaustive))
	assert.Equal(t, []string{"i16", "i32", "i37", "i64", "i128"}, result.Types(Sampled))
}

func TestZ3(t *testing.T) {
	p := withZ3(t)
	for _, tc := range []struct {
		name, text string
		want       Verdict
	}{
		{"wide integers", "(not (xor a b)) <=> (xor (not a) b)", Proved},
		{"wide floats", "(fneg (fmul* x:double y)) <=> (fmul* (fneg x) y)", Proved},
		{"vectors", "(not (extract a:i64 i:i32)) <=> (extract (not a) i)", Proved},
		{"undef", "(xor (not a:i32:scalar) a) <=> (not (xor a a))", Proved},
		{"an axiom", "(cos (fneg x:double)) <=> (cos x)", Proved},
		{"more than the axiom", "(fcmp.ogt (sin x:float) 1.0) => false", Unproved},
		{"the value of arithmetic", "(fcmp.ord (fmul x:float 2.0) 0.0) => (fcmp.ord x 0.0)", Proved},
		{"one integer in 2^32", "(icmp.eq (mul a:i32 123456789) 987654321) => false", Refuted},
		{"one float in 2^32", "(fcmp.oeq (fadd x:float 1024.0) 1234.5) => false", Refuted},
		{"conditions that never hold", "(add a #k) => (xor a 5) if (icmp.ult #k 0)", NeverApplies},
		{"conditions that are rarely met", "(icmp.eq a:i32 #k) => (icmp.eq #k a) if (icmp.eq (mul #k 3) 1)", Proved},
		{"a rare trap in place of poison", "(lshr a:i32 40) => (udiv 1 (xor (mul a 77) 123456789))", Refuted},
		{"too hard", "(udiv (mul.nuw a:i64 b) b) => a", Unproved},
	} {
		t.Run(tc.name, func(t *testing.T) {
			result, err := p.Prove(t.Context(), parse(t, tc.text))
			require.NoError(t, err)
			assert.Equal(t, tc.want, result.Verdict, result.Err())
		})
	}
}

// Samples find nearly every fault before Z3 is asked, so they would hide a query that cannot fail.
func TestZ3ProvesNoWrongRule(t *testing.T) {
	z3 := tooltest.Need(t, "z3")
	texts := slices.Sorted(maps.Values(wrongRules))
	for _, text := range slices.Sorted(maps.Values(nearMisses)) {
		_, wrong := bothWays(text)
		texts = append(texts, wrong)
	}
	for _, text := range append(texts, spread(refutedByAlive2(t), 40)...) {
		t.Run(text, func(t *testing.T) {
			rule := parse(t, text)
			s := newSolver(z3, usualLimit, &Result{Rule: rule})
			all := sortedBy(trialsOf(rule), (*trial).cases)
			wrong := slices.IndexFunc(all,
				func(in *trial) bool { return sampleTrial(in, 4*quick.samples).counterexample != nil })
			require.GreaterOrEqual(t, wrong, 0)
			s.seed(all[wrong])
			var queries []*query
			for _, g := range s.goals(all[wrong]) {
				queries = append(queries, newQuery(g, true))
			}
			answers, _, err := s.ask(t.Context(), "", queries...)
			require.NoError(t, err)
			assert.Contains(t, answers, unconfirmed)
		})
	}
}

func TestBrokenSolverIsAnError(t *testing.T) {
	p := Prover{Z3: tooltest.Need(t, "false")}
	_, err := p.Prove(t.Context(), parse(t, "(not (not a)) <=> a"))
	assert.ErrorContains(t, err, "unexpected reply from z3")
}
