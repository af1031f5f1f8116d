package pairs

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// prover has no Z3, so that the tests give the same rules on every machine.
var prover = new(prove.Prover)

func module(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := ir.Parse(diag.File{Name: "r.ll", Text: []byte(text)})
	require.NoError(t, err)
	return m
}

// imported returns the rules and the faults of a module, as the command prints them.
func imported(t *testing.T, text string) string {
	t.Helper()
	results, err := Import(t.Context(), prover, []*ir.Module{module(t, text)}, 2)
	require.NoError(t, err)
	var out strings.Builder
	for _, result := range results {
		if result.Fault != nil {
			fmt.Fprintln(&out, result.Fault)
		} else {
			out.WriteString(result.String())
		}
	}
	return out.String()
}

// pair writes two functions whose instructions are parted by bars, and which return %r.
func pair(result, parameters, src, tgt string) string {
	function := func(name, body string) string {
		return fmt.Sprintf("define %s @%s(%s) {\n%s\nret %[1]s %%r\n}\n", result, name, parameters, strings.ReplaceAll(body, " | ", "\n"))
	}
	return function("src", src) + function("tgt", tgt)
}

const assume = " | call void @llvm.assume(i1 %ok) | "

func TestPairsBecomeRules(t *testing.T) {
	for _, tc := range []struct{ name, pair, want string }{
		{
			"flags are kept", pair("i8", "i8 %0", "%r = sdiv exact i8 %0, 2", "%r = ashr exact i8 %0, 1"),
			"r: (sdiv.exact x0:T 2) => (ashr.exact x0 1) if (icmp.uge width:T 3)\n",
		},
		{
			"only powers of two", pair("i8", "i8 %x, i8 %n",
				"%m = and i8 %n, 7 | %r = call i8 @llvm.fshl.i8(i8 %x, i8 1, i8 %m)", "%r = call i8 @llvm.fshl.i8(i8 %x, i8 1, i8 %n)"),
			"r: (fshl x:T 1 (and n topbit)) => (fshl x 1 n) if (icmp.eq (ctpop width:T) 1)\n",
		},
		{
			"numbers follow the width", pair("i32", "i32 %x", "%s = ashr i32 %x, 31 | %r = sub i32 0, %s", "%r = lshr i32 %x, 31"),
			"r: (neg (ashr x topbit)) => (lshr x topbit)\n",
		},
		{
			"the greatest signed number is computed",
			pair("i1", "i16 %x", "%r = icmp slt i16 %x, 32767", "%r = icmp ne i16 %x, 32767"),
			"r: (icmp.slt x #k) => (icmp.ne x #k) if (icmp.eq #k (not signbit))\n",
		},
		{
			"a fold for one width", pair("i8", "i8 %width", "%z = call i8 @llvm.ctlz.i8(i8 %width, i1 false) | %r = lshr i8 %z, 3",
				"%c = icmp eq i8 %width, 0 | %r = zext i1 %c to i8"),
			"r: (lshr (ctlz width_:i8) 3) => (zext (icmp.eq width_ 0))\n",
		},
		{
			"a type that only the target has",
			pair("i16", "i16 %a", "%r = and i16 %a, 255", "%t = trunc i16 %a to i8 | %r = zext i8 %t to i16"),
			"r: (and a:T #k) => (zext (trunc:T/2 a)) if (icmp.eq #k (zext -1:T/2))\n",
		},
		{
			"a power of two", pair("i8", "i8 %x, i8 %C", "%p = shl i8 1, %C | %r = udiv i8 %x, %p", "%r = lshr i8 %x, %C"),
			"r: (udiv x #k) => (lshr x (cttz #k)) if (icmp.eq #k (shl 1 (cttz #k)))\n",
		},
		{
			"a constant that an assumption defines",
			pair("i8", "i8 %x, i8 %C1, i8 %C2", "%n = sub i8 0, %C1 | %ok = icmp eq i8 %C2, %n"+assume+"%r = sub i8 %x, %C1",
				"%r = add i8 %x, %C2"),
			"r: (sub x #C1) => (add x (neg #C1))\n",
		},
		{
			"and, or and not",
			pair("i8", "i8 %x, i8 %C", "%a = icmp ne i8 %C, 1 | %b = icmp ne i8 %x, 0 | %n = select i1 %a, i1 %b, i1 false | "+
				"%ok = xor i1 %n, true"+assume+"%r = mul i8 %x, %C", "%r = or i8 %x, 0"),
			"r: (mul x #C) => (or x 0) if (icmp.eq #C 1) or (icmp.eq x 0)\n",
		},
		{
			"a range", pair("i16", "i8 range(i8 0, -128) %x", "%r = sext i8 %x to i16", "%r = zext nneg i8 %x to i16"),
			"r: (sext x) => (zext.nneg x) if (icmp.ult x signbit)\n",
		},
		{
			"noundef, where it is needed", pair("i1", "i1 %c, i1 noundef %p", "%r = select i1 %c, i1 %p, i1 false", "%r = and i1 %c, %p"),
			"r: (select c p false) => (and c p) if (noundef p)\n",
		},
		{
			"a second use", pair("i8", "i8 %x", "%r = shl i8 %x, 1", "%r = add i8 %x, %x"),
			"; The pair does not say that x is not undef, and is wrong without that.\nr: (shl x 1) => (add x x) if (notundef x)\n",
		},
		{
			"classes of floats", pair("i1", "half nofpclass(nan pinf sub) %x", "%r = fcmp olt half %x, 0xH7C00", "%r = fcmp ord half %x, 0.0"),
			"; This leaves out nofpclass(sub) on x.\nr: (fcmp.olt x +inf) => (fcmp.ord x 0.0) if (fcmp.ord x 0.0) and (fcmp.une x +inf)\n",
		},
		{
			"a mask", pair("<2 x i8>", "<2 x i8> %v",
				"%n = sub <2 x i8> zeroinitializer, %v | %r = shufflevector <2 x i8> %n, <2 x i8> poison, <2 x i32> <i32 1, i32 0>",
				"%s = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0> | %r = sub <2 x i8> zeroinitializer, %s"),
			"r: (shuffle (neg v) poison #v1) => (neg (shuffle v poison #v1))\n",
		},
	} {
		t.Run(tc.name, func(t *testing.T) { assert.Contains(t, imported(t, tc.pair), tc.want) })
	}
}

func TestWhatCannotBeStatedIsNamed(t *testing.T) {
	const same = "%r = add i8 %x, 0"
	doubling := "%v0 = add i8 %x, %x"
	for i := range 100 {
		doubling += fmt.Sprintf(" | %%v%d = add i8 %%v%d, %%v%[2]d", i+1, i)
	}
	for _, tc := range []struct{ src, tgt, want string }{
		{"%r = load i8, ptr %p", same, "2:1: error: a rule cannot state an access to memory"},
		{"br label %b | b: | " + same, same, "2:1: error: a rule cannot state control flow"},
		{"%r = call i8 @llvm.ushl.sat.i8(i8 %x, i8 1)", same, "2:1: error: a rule cannot state a call of @llvm.ushl.sat.i8"},
		{"%q = getelementptr i8, ptr %p, i8 %x | " + same, same, "2:1: error: a rule cannot state this getelementptr"},
		{same, "%r = add i8 %x, undef", "6:17: error: a rule cannot state the constant undef"},
		{same, "%r = add i8 %x, %y", "1:1: error: the target needs y, which matching the source does not tell"},
		{same, "%r = add i8 %x, 1", "1:1: error: the rule (add x 0) => (add x 1) is wrong: with x = i8 "},
		{doubling + " | %r = add i8 %v100, 0", same, "104:8: error: written out, this takes more than a rule's limit of 64 terms"},
	} {
		assert.Contains(t, imported(t, pair("i8", "i8 %x, i8 %y, ptr %p", tc.src, tc.tgt)), "r.ll:"+tc.want)
	}
	promising := strings.Replace(pair("i8", "i8 %x", "%r = freeze i8 %x", same), "define", "define noundef", 1)
	assert.Contains(t, imported(t, promising), "help: the rule leaves out noundef on the result")
	assert.Contains(t, imported(t, "define void @src_a() {\nret void\n}"), "@src_a has no partner: define @tgt_a")
	assert.Contains(t, imported(t, "define i8 @src() {\nret i8 0\n}\ndefine i1 @tgt() {\nret i1 0\n}"), "have different types")
}

func TestRecentFolds(t *testing.T) {
	text, err := os.ReadFile("testdata/recent.ll")
	require.NoError(t, err)
	withZ3 := &prove.Prover{Z3: tooltest.Need(t, "z3")}
	results, err := Import(t.Context(), withZ3, []*ir.Module{module(t, string(text))}, 2)
	require.NoError(t, err)
	var got strings.Builder
	for _, result := range results {
		if result.Fault != nil {
			assert.ErrorContains(t, result.Fault, "a rule cannot state the constant null")
			continue
		}
		fmt.Fprintf(&got, "%s: %s\n", result.Proof.Rule.Name, result.Proof.Rule.Text)
	}
	if os.Getenv("EQSAT_UPDATE") != "" {
		require.NoError(t, os.WriteFile("testdata/recent.rules", []byte(got.String()), 0o666))
	}
	want, err := os.ReadFile("testdata/recent.rules")
	require.NoError(t, err)
	assert.Equal(t, string(want), got.String())
}

func parseRule(t *testing.T, text string) *rules.Rule {
	t.Helper()
	all, err := rules.Parse(diag.File{Name: "r.rules", Text: []byte("r: " + text)})
	require.NoError(t, err)
	return all[0]
}

func TestExportedRulesComeBack(t *testing.T) {
	for _, text := range []string{
		"(not (not a)) <=> a",
		"(not (add.nuw?.nsw? a b)) <=> (sub.nuw?.nsw? (not a) b)",
		"(not (icmp.P a b)) <=> (icmp.!P a b)",
		"(icmp.P=eq,ne (neg a) (neg b)) <=> (icmp.P a b)",
		"(srem a #k) <=> (srem a (neg #k)) if (icmp.ugt (abs #k) 1)",
		"(udiv.exact a #k) => (mul a (inverse #k)) if (icmp.eq (and #k 1) 1)",
		"(neg (ashr a topbit)) <=> (lshr a topbit)",
		"(getelementptr.inbounds? (getelementptr.inbounds? p i) j) => (getelementptr.inbounds? p (add i j))",
		"(freeze x) => x if (noundef x)",
		"(udiv x #k) => x if (icmp.eq #k 1) or (icmp.eq x 0)",
		"(extractvalue (usub.with.overflow a b) 1) <=> (icmp.ult a b)",
	} {
		exported, ok := prove.Export(parseRule(t, text))
		require.True(t, ok, text)
		got := imported(t, string(exported))
		assert.Equal(t, "r: "+text+"\n", got[strings.LastIndex("\n"+got, "\nr"):], got)
	}
}

// Proving them all again would take minutes, so this stops at the fold.
func TestEveryBuiltInRuleIsReadBackAsOneFold(t *testing.T) {
	for _, rule := range rules.WithoutSteps(rules.Builtin()) {
		exported, ok := prove.Export(rule)
		require.True(t, ok, rule.Name)
		folds, faults, err := readModule(module(t, string(exported)), map[string]bool{})
		require.NoError(t, err, rule.Name)
		require.Empty(t, faults, rule.Name)
		groups := group(folds)
		if !assert.Len(t, groups, 1, rule.Name) {
			continue
		}
		merged := merge(groups[0])
		if !assert.NotNil(t, merged, rule.Name) {
			continue
		}
		if merged.left.String() == merged.right.String() { // LLVM's text has one spelling for (xor a -1) and (not a)
			continue
		}
		back, err := newDraft(merged.matchable(), sameTypes).rule()
		require.NoError(t, err, rule.Name)
		assert.Equal(t, operators(rule.Left), operators(back.Left), "%s came back as %s", rule.Text, back.Text)
		assert.Equal(t, operators(rule.Right), operators(back.Right), "%s came back as %s", rule.Text, back.Text)
	}
}

func operators(root *pattern.Term) (all []ir.Op) {
	var strides []*pattern.Term
	for t := range root.All() {
		if t.Op == ir.GetElementPtr {
			strides = slices.AppendSeq(strides, t.Args[2].All())
		}
		// Neither a mask nor a stride can be a parameter, so the export computes those.
		isMask := t.Op == ir.Shuffle && t.IsConstant()
		if !isMask && !slices.Contains(strides, t) {
			all = append(all, t.Op)
		}
	}
	return slices.DeleteFunc(all, func(op ir.Op) bool { return op == ir.Unknown })
}

// Whatever the text, reading and drafting end in a rule or an error. The prover has its own tests.
func FuzzDraft(f *testing.F) {
	text, err := os.ReadFile("testdata/recent.ll")
	require.NoError(f, err)
	for piece := range strings.SplitSeq(string(text), "\n\n") {
		f.Add(piece)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ir.Parse(diag.File{Name: "r.ll", Text: []byte(text)})
		if err != nil {
			return
		}
		folds, _, _ := readModule(m, map[string]bool{})
		for _, fold := range folds {
			for _, d := range drafts(fold) {
				if rule, err := d.rule(); err == nil {
					require.Equal(t, fold.left.op, rule.Left.Op)
				}
			}
		}
	})
}
