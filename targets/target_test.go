package targets_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/targets"
)

func TestFeaturesFollowMattr(t *testing.T) {
	target := mustParse(t, "machine m\nimplies cpu avx2 bmi\nimplies avx2 avx\nimplies avx sse\nimplies base x\nimplies x base")
	for _, tc := range []struct {
		name  string
		list  []string
		holds targets.Condition
	}{
		{"a CPU brings its features", []string{"cpu"}, targets.Condition{"avx2", "sse", "bmi"}},
		{"base is always there", nil, targets.Condition{"x", "!sse"}},
		{"removal takes what needs it", []string{"cpu", "-avx"}, targets.Condition{"!avx2", "!avx", "sse", "bmi"}},
		{"the last word wins", []string{"-avx", "+avx2"}, targets.Condition{"avx"}},
		{"an unknown name is itself", []string{"+novel"}, targets.Condition{"novel", "!avx"}},
	} {
		t.Run(tc.name, func(t *testing.T) { assert.True(t, tc.holds.Holds(target.Features(tc.list...))) })
	}
	assert.False(t, targets.Condition{"avx", "!bmi"}.Holds(target.Features("cpu")))
}

func TestConstantSets(t *testing.T) {
	for _, tc := range []struct {
		test, of string
		in, out  []string
	}{
		{"any", "4xi8", []string{"0", "-128"}, nil},
		{"oneof 0.0 1", "float", []string{"0.0"}, []string{"-0.0", "1.0"}},
		{"range -8 8 4", "i8", []string{"-8", "0", "252"}, []string{"2", "12"}},
		{"bitmask", "i32", []string{"255", "0x55555555", "-16", "0x80000001"}, []string{"0", "-1", "5"}},
		{"bitmask", "i64", []string{"0x00ff00ff00ff00ff", "0xffffffff"}, []string{"0x55555555"}},
		{"lowmask", "i64", []string{"1", "255", "0x7fffffffffffffff"}, []string{"0", "-1", "6"}},
		{"onebit", "i32", []string{"1", "0x40000000"}, []string{"0", "-8", "6"}},
		{"minifloat", "double", []string{"0.125", "-31.0", "1.9375"}, []string{"0.0", "32.0", "0.0625", "1.03125"}},
		{"halfwords 1", "i64", []string{"0x12340000", "-2", "0"}, []string{"0x10001", "-0x10002"}},
		{"shifted 12", "i64", []string{"0x7ff000000", "-0x7ff000"}, []string{"0x801000", "-0x801000"}},
	} {
		t.Run(tc.test+" of "+tc.of, func(t *testing.T) {
			set := mustParse(t, "machine m\nconstants c "+tc.test).Constants["c"]
			has := func(word string) bool {
				of, _ := pattern.ParseType(tc.of)
				literal, _ := pattern.ParseLiteral(word)
				c, ok := literal.Constant(of)
				require.True(t, ok, word)
				return set.Has(c)
			}
			for _, word := range tc.in {
				assert.True(t, has(word), word)
			}
			for _, word := range tc.out {
				assert.False(t, has(word), word)
			}
		})
	}
}

func TestEachMachinePrintsAsAFileOfItsOwn(t *testing.T) {
	require.Subset(t, targets.Names(), []string{"x86-64", "x86-64-v3", "aarch64", "amdgpu", "riscv64", "ppc64le", "generic"})
	for _, name := range targets.Names() {
		t.Run(name, func(t *testing.T) {
			target, machine, err := targets.Named(name)
			require.NoError(t, err)
			text, err := targets.Source(name)
			require.NoError(t, err)
			printed := mustParse(t, string(text))
			assert.Equal(t, []targets.Machine{machine}, printed.Machines)
			assert.Len(t, printed.Instructions, len(target.Instructions))
		})
	}
}

func TestTriplesFindTheirTarget(t *testing.T) {
	for triple, want := range map[string]string{
		"x86_64-pc-windows-msvc": "x86-64", "arm64-apple-macosx": "aarch64", "amdgcn-amd-amdhsa": "amdgpu",
		"riscv64": "riscv64", "powerpc64le-linux-gnu": "ppc64le",
	} {
		target, err := targets.ForTriple(triple)
		require.NoError(t, err)
		assert.Equal(t, want, target.Machines[0].Name)
	}
	target, err := targets.ForTriple("sparc64-linux-gnu")
	require.NoError(t, err)
	assert.Nil(t, target)
}
