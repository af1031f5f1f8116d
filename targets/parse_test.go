package targets_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

func parse(text string) (*targets.Target, error) {
	return targets.Parse(diag.File{Name: "t", Text: []byte(text)})
}

func mustParse(t *testing.T, text string) *targets.Target {
	t.Helper()
	target, err := parse(text)
	require.NoError(t, err)
	return target
}

// everything uses each directive and mark. Files like it are kept by users, so it must always load.
const everything = `; a comment
machine small a
llc -mtriple=x -mcpu=y -mattr=+z
machine big b
architectures arm thumb
implies a,b c
types gpr i32,i64
legal gpr,float
legal 4xi32 if c !d
form flags crosses
form src
constants imm range -8 8 2
refolds fmul,xor
otherwise 1.5
reg: src = x 0
imm: src = #k:imm gpr=0 sole
cmp: flags = (icmp.eq,ne a b:src) gpr=1
jump: (br c:flags) 0
bic: (and a:unsigned (not b)) also or i64=2 gpr,4xi32=1 shared forced if c
neg: (fneg (fmul x y)) 0.25 unshared recombined
size imm,cmp #k:imm i32=1 2 if c
`

func TestEveryDirectiveIsRead(t *testing.T) {
	target := mustParse(t, everything)
	assert.Equal(t, []targets.Machine{
		{Name: "small", Features: []string{"a"}, LLC: []string{"-mtriple=x", "-mcpu=y", "-mattr=+z"}},
		{Name: "big", Features: []string{"b"}},
	}, target.Machines)
	assert.Equal(t, []string{"arm", "thumb"}, target.Architectures)
	assert.Equal(t, map[string][]string{"a": {"c"}, "b": {"c"}}, target.Implies)
	assert.Equal(t, targets.LegalTypes{Types: []ir.Type{ir.IntType(32).Vector(4)}, When: targets.Condition{"c", "!d"}}, target.Legal[1])
	assert.Equal(t, []targets.Form{{}, {Name: "flags", Crosses: true}, {Name: "src"}}, target.Forms)
	assert.Equal(t, []ir.Op{ir.FMul, ir.Xor}, target.Refolds)
	assert.Equal(t, 1.5, target.Otherwise)

	require.Len(t, target.Instructions, 7)
	orn := target.Instructions[5]
	assert.Equal(t, ir.Or, orn.Pattern.Op)
	assert.Equal(t, targets.Shared|targets.Forced, orn.Marks)
	assert.Equal(t, targets.Unshared|targets.Recombined, target.Instructions[6].Marks)
	price, _ := orn.PriceOn(ir.IntType(64))
	assert.Equal(t, 2.0, price, "the first list with the type decides")
	_, priced := orn.PriceOn(ir.IntType(8))
	assert.False(t, priced)
}

func TestAFileMaySaveItsLinesAnyWay(t *testing.T) {
	messy := "\uFEFF" + strings.NewReplacer("\n", " ; why\r\n\r\n", " ", "\t ").Replace(strings.TrimSpace(everything))
	clean, target := mustParse(t, everything), mustParse(t, messy)
	assert.Equal(t, clean.Machines, target.Machines)
	assert.Equal(t, clean.Legal, target.Legal)
	require.Len(t, target.Instructions, len(clean.Instructions))
	for i, in := range target.Instructions {
		assert.Equal(t, clean.Instructions[i].Prices, in.Prices)
		assert.Equal(t, clean.Instructions[i].When, in.When)
	}
}

func TestAlsoGivesEachCombination(t *testing.T) {
	var got []string
	for _, in := range mustParse(t, "machine m\nc: (fptosi (floor x)) also ceil,fptoui,rint 1").Instructions {
		got = append(got, fmt.Sprint(in.Pattern.Op, " ", in.Pattern.Args[0].Op))
	}
	assert.ElementsMatch(t, []string{"fptosi floor", "fptosi ceil", "fptosi rint", "fptoui floor", "fptoui ceil", "fptoui rint"}, got)
}

func TestFaultsGetTheirPlace(t *testing.T) {
	for _, tc := range []struct{ name, line, want string }{
		{"mistyped directive", "legel i32", "t:2:1: error: expected a directive"},
		{"unknown type", "legal i32,flaot", `t:2:7: error: unknown type "flaot"`},
		{"no price", "a: (add a b)", "t:2:13: error: expected a price"},
		{"odd price", "a: (add a b) 0.3", "t:2:14: error: expected a price"},
		{"price that is no number", "a: (add a b) NaN", "t:2:14: error: expected a price"},
		{"negative price", "otherwise -1", "t:2:11: error: expected a price"},
		{"price after a mark", "a: (add a b) 1 shared 2", `t:2:23: error: expected the end of the line, found "2"`},
		{"unknown result form", "a: flags = (icmp a b) 1", "t:2:4: error: unknown form"},
		{"unknown set", "a: (add a #k:imm) 1", `t:2:11: error: unknown set of constants or type "imm"`},
		{"form from itself", "a: x 1", "t:2:4: error: this makes a form from itself"},
		{"reserved form", "form unsigned", `t:2:6: error: there is already a form "unsigned"`},
		{"effect", "a: (add a (call)) 1", "t:2:11: error: a target cannot price this"},
		{"inner consumer", "a: (add a (store b)) 1", "t:2:11: error: a target cannot price this"},
		{"also of another kind", "a: (add a b) also fadd 1", "t:2:19: error: the pattern has no operator with the operands and flags of fadd"},
		{"also without the flag", "a: (add.nsw a b) also xor 1", "t:2:23: error: the pattern has no operator"},
		{"unknown operator", "refolds fmull", `t:2:9: error: unknown operator "fmull"`},
		{"flag that loads code", "llc -load=x.so", "t:2:5: error: expected -mtriple=, -mcpu= or -mattr="},
		{"step of zero", "constants c range 0 8 0", "t:2:23: error: expected range LOW HIGH"},
		{"size of nothing", "size add 2", `t:2:6: error: no instruction above is named "add"`},
		{"part of a byte", "a: (not a) 1\nsize a i8=1.5", "t:3:8: error: expected a size"},
		{"no size", "a: (not a) 1\nsize a #k", "t:3:10: error: expected a size"},
		{"size for an unknown set", "a: #k 1\nsize a #k:imm 2", `t:3:8: error: unknown set of constants "imm"`},
		{"unknown test", "constants c prime", "t:2:13: error: expected any, oneof"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := parse("machine m\n" + tc.line)
			require.ErrorContains(t, err, tc.want)
		})
	}
	_, err := parse("otherwise 1")
	require.ErrorContains(t, err, "the file names no machine")
	_, err = parse("llc -mcpu=x\nmachine m")
	require.ErrorContains(t, err, "t:1:1: error: an llc line follows the machine")
}

func TestLimitsAreStated(t *testing.T) {
	var forms strings.Builder
	for i := range targets.MaxForms {
		fmt.Fprintf(&forms, "form f%d\n", i)
	}
	for name, text := range map[string]string{
		"4096 instructions":                strings.Repeat("a: (add a b) also sub 1\n", 2049),
		"6 operators":                      "a: " + strings.Repeat("(not ", 7) + "a))))))) 1",
		"16 prices":                        "a: (not a)" + strings.Repeat(" 1", 17),
		"16 sizes":                         "a: (not a) 1\n" + strings.Repeat("size a 1\n", 17),
		"64 types":                         "types t i8\n" + strings.Repeat("types t t,t\n", 7),
		"64 legal types":                   strings.Repeat("legal i8\n", 65),
		"4096 implications":                "implies " + strings.Repeat("a,", 64) + "a" + strings.Repeat(" b", 64),
		"4096 words that define constants": "constants c oneof" + strings.Repeat(" 1", 4096),
		"256 patterns":                     "a: (add a b) also " + strings.Repeat("sub,", 256) + "sub 1",
		"10 forms":                         forms.String(),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := parse("machine m\n" + text)
			require.ErrorContains(t, err, "limit of "+name)
		})
	}
}
