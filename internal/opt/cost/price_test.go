package cost_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/instance"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// modelOf reads a description without its machine line.
func modelOf(t testing.TB, description string, features ...string) *cost.Model {
	t.Helper()
	target, err := targets.Parse(diag.File{Name: "test", Text: []byte("machine test\n" + description)})
	require.NoError(t, err)
	return cost.NewModel(target, target.Features(features...))
}

func builtin(t testing.TB, name string, features ...string) *cost.Model {
	t.Helper()
	target, machine, err := targets.Named(name)
	require.NoError(t, err)
	return cost.NewModel(target, target.Features(append(features, machine.Features...)...))
}

// programOf reads uses such as (store PATTERN), one a line. The first variable of each has the type.
func programOf(t testing.TB, of, uses string) *code.Program {
	t.Helper()
	program := instance.New()
	first, ok := pattern.ParseType(of)
	require.True(t, ok)
	for use := range strings.Lines(uses) {
		_, err := program.Parse(use, first)
		require.NoError(t, err)
	}
	return &program.Program
}

func TestCovering(t *testing.T) {
	const (
		fused  = "legal float\nfma: (fadd (fmul x y) z) 1 "
		andn   = "legal i32\nandn: (and a (not b)) 1 "
		memory = "legal i32\nform src\nreg: src = x 0\nmem: src = (load) 0\nmov: (load) 1\nsub: (sub a b:src) 1"
		flags  = "legal i1,i32\nform flags\ncmp: flags = (icmp a b) 1\nset: c:flags 2\ntest: flags = c:i1 4\njump: (br c:flags) 0"
		scaled = "legal i32\nform scaled\nshl: scaled = (shl a #k) 0 "
		pool   = "legal i32\nconstants small range 0 7\naddi: (add a #k:small) 1\n"
		twoMul = "(store (fadd (fmul x y) z))\n(store (fadd (fmul x y) w))"
		twoAnd = "(store (and a (not b)))\n(store (and c (not b)))"
		twoShl = "(store (add a (shl b 2)))\n(store (add c (shl b 2)))"
	)
	for _, tc := range []struct {
		name, description, of, uses string
		want                        float64
	}{
		{"other operations have one price", "otherwise 3", "i32", "(store (add (mul a b) 1))", 6},
		{"a value is paid for once", "", "i32", "(store (add (mul a b) (mul a b)))", 2},
		{"a pattern covers two operations", fused, "float", "(store (fadd z (fmul x y)))", 1},
		{"but not a shared one", fused, "float", twoMul, 3},
		{"unless it says so", fused + "shared", "float", twoMul, 2},
		{"a shared sign is absorbed", andn, "i32", twoAnd, 2},
		{"unless it says not", andn + "unshared", "i32", twoAnd, 3},
		{"a feature is missing", andn + "if bmi", "i32", twoAnd, 3},
		{"flags are needed", "fma: (fadd.contract (fmul x y) z) 1", "float", "(store (fadd (fmul x y) z))", 2},
		{"a predicate is needed", "lt: (icmp.slt a b) 5", "i32", "(store (icmp.slt a b))\n(store (icmp.eq a b))", 6},
		{"a load folds where a form takes it", memory, "i32", "(store (sub a (load)))", 1},
		{"and not elsewhere", memory, "i32", "(store (sub (load) a))", 2},
		{"arithmetic sets flags", "test: (icmp.eq a:computed 0) 0", "i32", "(store (icmp.eq (xor a b) 0))", 1},
		{"and a quotient does not", "test: (icmp.eq a:computed 0) 0", "i32", "(store (icmp.eq (udiv a b) 0))", 2},
		{"a branch takes flags", flags, "i32", "(br (icmp.slt a b))", 1},
		{"a store makes them a value", flags, "i32", "(br (icmp.slt a b))\n(store (icmp.slt a b))", 3},
		{"a value is tested", flags, "i1", "(br (xor c d))", 5},
		{"a form serves each user", scaled + "\nadd: (add a b:scaled) 1", "i32", twoShl, 2},
		{"or only a sole one", scaled + "sole\nadd: (add a b:scaled) 1", "i32", twoShl, 3},
		{"an immediate is free", pool + "li: #k 2", "i32", "(store (add a 7))", 1},
		{"a constant is loaded once", pool + "li: #k 2", "i32", "(store (add a 8))\n(store (add b 8))", 4},
		{"the cheapest line wins", "two: (mul a 2) 3\nmul: (mul a b) 2", "i32", "(store (mul a 2))", 2},
		{"unless one is forced", "two: (mul a 2) 3 forced\nmul: (mul a b) 2", "i32", "(store (mul a 2))", 3},
		{"a store absorbs an operation", "rev: (store (bswap a)) 0", "i32", "(store (bswap a))\n(ret (bswap b))", 1},
		{"a narrow integer is widened", "legal i32,i64\nadd: (add a b) i32=2 i64=7", "i8", "(store (add a b))", 2},
		{"a wide one is split", "legal i32,i64\nadd: (add a b) i32=2 i64=7", "i128", "(store (add a b))", 14},
		{"a short vector is widened", "legal float,4xfloat\nadd: (fadd x y) float=2 4xfloat=3", "3xfloat", "(store (fadd x y))", 3},
		{"a long one is split", "legal float,4xfloat\nadd: (fadd x y) float=2 4xfloat=3", "8xfloat", "(store (fadd x y))", 6},
		{"or taken lane by lane", "legal float\nadd: (fadd x y) float=2", "4xfloat", "(store (fadd x y))", 8},
		{"a compare goes by its operands", "legal i1,i64\ncmp: (icmp a b) i1=1 i64=5", "i64", "(store (icmp.eq a b))", 5},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var selector cost.Selector
			assert.Equal(t, tc.want, selector.Price(modelOf(t, tc.description), programOf(t, tc.of, tc.uses)))
		})
	}
}

func TestBuiltinMachines(t *testing.T) {
	const negatedFactor, doubled = "(store (fma (fneg x) y z))", "(store (fmul x 2.0))"
	for _, tc := range []struct {
		name, machine, feature, of, uses string
		want                             float64
	}{
		{"andn needs BMI", "x86-64", "", "i32", "(store (and a (not b)))", 2},
		{"and has it", "x86-64", "+bmi", "i32", "(store (and a (not b)))", 1},
		{"ternary logic", "x86-64", "x86-64-v4", "8xi32", "(store (xor c (or a b)))", 1},
		{"vfnmadd", "x86-64-v3", "", "double", negatedFactor, 1},
		{"POWER negates a factor only under nsz", "ppc64le", "", "double", negatedFactor, 2},
		{"fnmul", "aarch64", "", "float", "(store (fneg (fmul x y)))", 1},
		{"half has none", "aarch64", "", "half", "(store (fneg (fmul x y)))", 2},
		{"without fullfp16", "aarch64", "+fullfp16", "half", "(store (fneg (fmul x y)))", 1},
		{"doubling needs no constant", "riscv64", "", "float", doubled, 1},
		{"its opposite does", "riscv64", "", "float", "(store (fmul x -2.0))", 3},
		{"free fpext", "ppc64le", "", "float", "(store (fpext x))", 0},
		{"source modifiers", "amdgpu", "", "float", "(store (fadd (fneg (fabs x)) (fabs y)))", 1},
		{"a store takes none", "amdgpu", "", "float", "(store (fneg x))", 1},
		{"a division by a constant is expanded", "aarch64", "", "i32", "(store (sdiv a 7))", 6},
		{"but not for size", "aarch64", "minsize", "i32", "(store (sdiv a 7))", 2},
		{"a quotient", "x86-64", "", "float", "(store (fdiv.arcp.ninf x y))", 1},
		{"its estimate", "x86-64", "recip-divf", "float", "(store (fdiv.arcp.ninf x y))", 6},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var selector cost.Selector
			assert.Equal(t, tc.want, selector.Price(builtin(t, tc.machine, tc.feature), programOf(t, tc.of, tc.uses)))
		})
	}
}

func TestBlocksWeighWorkButNotConstants(t *testing.T) {
	model, program := modelOf(t, "li: #k 2"), programOf(t, "float", "(store (fadd x 3.0))")
	program.Weights[0] = 8
	var selector cost.Selector
	assert.Equal(t, 8+2.0, selector.Price(model, program))

	program.Held = map[code.PlacedConstant]int32{}
	three, _ := ir.FloatConstant(ir.FloatType(ir.Float), 3)
	program.Held[code.PlacedConstant{Constant: program.Pool.Intern(three)}] = 1
	assert.Equal(t, 8.0, selector.Price(model, program), "the rest of the block loads it anyway")
}

func BenchmarkNewModel(b *testing.B) {
	target, machine, err := targets.Named("x86-64-v3")
	require.NoError(b, err)
	for b.Loop() {
		cost.NewModel(target, target.Features(machine.Features...))
	}
}

func TestUnderOptsizeAWideImmediateCostsItsBytes(t *testing.T) {
	var pricer cost.Pricer
	narrow, wide := programOf(t, "i32", "(store (xor a 127))"), programOf(t, "i32", "(store (xor a 128))")
	fast, small := builtin(t, "x86-64"), builtin(t, "x86-64", "optsize")
	assert.InDelta(t, pricer.Price(fast, narrow), pricer.Price(fast, wide), 0)
	assert.Less(t, pricer.Price(small, narrow), pricer.Price(small, wide))
}
