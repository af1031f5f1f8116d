package irgen

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
)

func many(count uint64, options Options) (functions []*Function) {
	for seed := range count {
		functions = append(functions, Generate(seed, options))
	}
	return functions
}

func instructions(t *testing.T, text []byte) (all []ir.Instr) {
	t.Helper()
	m, err := ir.Parse(diag.File{Name: "generated.ll", Text: text})
	require.NoError(t, err)
	var f ir.Function
	var flow ir.Flow
	for i := range m.Definitions {
		require.NoError(t, m.ParseFunction(i, &f))
		f.Flow(&flow)
		require.NoError(t, flow.Check())
		all = append(all, f.Instrs...)
	}
	return all
}

func TestLLVMAcceptsFunctions(t *testing.T) {
	functions := many(3000, Options{})
	_, err := tooltest.Need(t, "opt").Run(t.Context(), Module(functions...),
		"-passes=verify", "-disable-output", "-disable-upgrade-debug-info")
	assert.NoError(t, err)
}

func TestEveryOperatorAndFlagAppears(t *testing.T) {
	var flags [ir.NumOps]ir.Flags
	var seen [ir.NumOps]bool
	for _, in := range instructions(t, Module(many(5000, Options{})...)) {
		seen[in.Op], flags[in.Op] = true, flags[in.Op]|in.Flags
	}
	for op := ir.Not; op <= ir.Store; op++ {
		assert.Equal(t, op != ir.Inverse, seen[op], "%v", op)
		assert.Equal(t, op.Info().Flags&^ir.FastMath, flags[op]&^ir.FastMath, "%v", op)
	}
	assert.Equal(t, ir.FastMath, flags[ir.FMul]&flags[ir.Select]&flags[ir.Phi])
}

func TestEveryShapeOfTextAppears(t *testing.T) {
	text := string(Module(many(1000, Options{})...))
	for _, shape := range []string{
		`= invoke `, `= callbr `, `<vscale x`, `#dbg_value\(!DIArgList`, `\n\d+:`, `%"`, `\ndead:`, `!range`,
		`!noundef`, `call range\(`, `phi ptr`, `getelementptr inbounds \{`, `label %b1, label %b1\n`,
		`= freeze i2 .*\n.* = freeze i2 `,
	} {
		assert.True(t, regexp.MustCompile(shape).MatchString(text), shape)
	}
}

func TestTwinsAppearWithAndWithoutAnnotations(t *testing.T) {
	annotation := regexp.MustCompile(`= (?:call|sub|fneg) ((range|nofpclass)\(.*?\) |noundef |nsw |nnan ).*`)
	twins := map[string]int{}
	for _, f := range many(2000, Options{}) {
		text := string(Module(f.WithDebugInfo(false)))
		for _, found := range annotation.FindAllStringSubmatch(text, -1) {
			if strings.Contains(text, strings.Replace(found[0], found[1], "", 1)+"\n") {
				twins[cmp.Or(found[2], strings.TrimSpace(found[1]))]++
			}
		}
	}
	for _, kind := range []string{"range", "nofpclass", "noundef", "nsw", "nnan"} {
		assert.Positive(t, twins[kind], kind)
	}
	assert.Greater(t, twins["range"], 20)
}

func TestInstancesOfPatternsAreValidAndMostlyMatch(t *testing.T) {
	opt := tooltest.Need(t, "opt")
	for text, want := range map[string]string{
		"(ashr.exact (sub.nsw 77 x) #k)":                        `= sub (nuw )?nsw i\d+ 77, `,
		"(select (icmp.P=sle a 77) (zext b) c)":                 `= icmp (samesign )?sle i\d+ \S+, 77`,
		"(ptrtoint (getelementptr.inbounds p (add i #k) 24))":   `getelementptr inbounds (nuw )?\[24 x i8\]`,
		"(shuffle (shuffle (bitreverse x) y #m) z #m)":          `bitreverse.v`,
		"(extractvalue (smul.with.overflow (fshl a b 77) b) 1)": `fshl.*77\)`,
	} {
		var scope pattern.Scope
		var functions []*Function
		for line := range pattern.Lines(diag.File{Text: []byte(text)}) {
			term, err := line.Term(&scope)
			require.NoError(t, err)
			scope.Close(term)
			functions = many(200, Options{Patterns: []Pattern{{term, &scope}}})
		}
		module := Module(functions...)
		assert.Greater(t, len(regexp.MustCompile(want).FindAll(module, -1)), 40, text)
		_, err := opt.Run(t.Context(), module, "-passes=verify", "-disable-output")
		assert.NoError(t, err, text)
	}
}

func TestOptionsNarrowTheFunctions(t *testing.T) {
	i32 := ir.IntType(32)
	options := Options{
		Types: []ir.Type{i32}, Ops: []ir.Op{ir.Add, ir.Mul}, Forbid: ir.NSW, StraightLine: true, Runnable: true,
	}
	text := Module(many(100, options)...)
	assert.Equal(t, text, Module(many(100, options)...))
	for _, in := range instructions(t, text) {
		assert.Contains(t, []ir.Op{ir.Add, ir.Mul, ir.Not, ir.Neg, ir.Argument, ir.Store, ir.Call, ir.Ret}, in.Op)
		assert.Zero(t, in.Flags)
		assert.True(t, in.Type == i32 || !in.Type.IsNumber())
	}
}
