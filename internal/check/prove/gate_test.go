package prove

import (
	"context"
	"math/big"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// matchAt returns a match at one type, and at i1 where the rule asks for that. Each constant variable
// has the given lanes.
func matchAt(rule *rules.Rule, t ir.Type, lanes ...int64) *rules.Match {
	m := &rules.Match{Rule: rule, LLVMVersion: rules.LastOldNSZ}
	for _, restriction := range rule.Scope.Types {
		if restriction.Element == ir.Bool {
			m.Types = append(m.Types, t.WithElement(ir.Bool))
		} else {
			m.Types = append(m.Types, t)
		}
	}
	for _, v := range rule.Scope.Variables {
		constant := ir.Constant{Type: t}
		for _, lane := range lanes {
			if v.Name[0] == '#' {
				constant.Lanes = append(constant.Lanes, ir.Lane{Bits: big.NewInt(lane)})
			}
		}
		m.Constants = append(m.Constants, constant)
	}
	return m
}

// counting makes a prover count the proofs that it starts.
func counting(p *Prover) *atomic.Int32 {
	count := new(atomic.Int32)
	p.OnProof = func(string) func() {
		count.Add(1)
		return func() {}
	}
	return count
}

func TestAGateDecidesByTheMatchsOwnTypes(t *testing.T) {
	scalable := ir.IntType(8).Vector(4)
	scalable.Scalable = true
	gate := new(Prover).NewGate(t.Context(), false)
	for _, tc := range []struct {
		name, text string
		typ        ir.Type
		refusal    string
	}{
		{"where it is true", "(lshr (lshr a 6) 6) => 0", ir.IntType(12), ""},
		{"one bit wider", "(lshr (lshr a 6) 6) => 0", ir.IntType(13), "it is wrong: with a = i13"},
		{"too wide to run", "(not (not a)) => a", ir.IntType(24), "needs Z3"},
		{"too wide to prove", "(not (not a)) => a", ir.IntType(4096), "limit is 1024 bits"},
		{"lanes that are all alike", "(not (not a)) => a", scalable, ""},
		{"lanes that are not", "(xor a a) => (sub a a)", scalable, "count of lanes"},
		{"the reverse of an equivalence", "(sub a (neg.nsw b)) <=> (add a b)", ir.IntType(5), "the right side is"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			refusal := gate.Refusal(matchAt(parse(t, tc.text), tc.typ))
			assert.Contains(t, refusal, tc.refusal)
			assert.Equal(t, tc.refusal == "", refusal == "", refusal)
		})
	}
}

func TestAGateFallsBackOnTheMatchsConstants(t *testing.T) {
	gate := new(Prover).NewGate(t.Context(), false)
	// At i16 there are too many pairs to run, and just one constant is wrong.
	rule := parse(t, "(add a #k) => (add a (xor #k (zext (icmp.eq (mul #k 3) 30003))))")
	assert.Empty(t, gate.Refusal(matchAt(rule, ir.IntType(16), 99)))
	assert.Contains(t, gate.Refusal(matchAt(rule, ir.IntType(16), 10001)), "#k = i16 10001")
	assert.Empty(t, gate.Refusal(matchAt(rule, ir.IntType(16).Vector(2), 1, 2)))
	assert.NotEmpty(t, gate.Refusal(matchAt(rule, ir.IntType(16).Vector(2), 1, 10001)))
	assert.Len(t, gate.Notices(), 1)
}

func TestConstantsMakeADivisionProvable(t *testing.T) {
	m := matchAt(parse(t, "(sdiv (mul.nsw a #k) #k) => a"), ir.IntType(64), 24)
	assert.Empty(t, withZ3(t).NewGate(t.Context(), false).Refusal(m))
}

func TestAGateFollowsTheFunctionsFloatEnvironment(t *testing.T) {
	gate, half := new(Prover).NewGate(t.Context(), false), ir.FloatType(ir.Half)
	m := matchAt(parse(t, "(fmul.nnan x -1.0) => (fneg x)"), half)
	assert.Empty(t, gate.Refusal(m))
	m.FlushesDenormals = true
	assert.Contains(t, gate.Refusal(m), "flushed to zero")

	m = matchAt(parse(t, "(fadd.nsz.nnan x 1.0) => (fneg (fsub -1.0 x))"), half)
	assert.Empty(t, gate.Refusal(m))
	m.LLVMVersion++
	assert.Contains(t, gate.Refusal(m), "nsz as after LLVM 22")
}

func TestAGateKnowsThatOldShufflesGiveUndef(t *testing.T) {
	gate, mask := new(Prover).NewGate(t.Context(), false), ir.IntType(32).Vector(2)
	m := matchAt(parse(t, "(not (shuffle a b #m)) => (shuffle (not a) (not b) #m)"), ir.Bool.Vector(2))
	m.Types[m.Rule.Scope.Variables[2].Type] = mask
	m.Constants[2] = ir.NewConstant(mask, ir.Lane{Bits: big.NewInt(3)}, ir.Lane{State: ir.Undef})
	assert.Empty(t, gate.Refusal(m))
	m.LLVMVersion = 16
	assert.Contains(t, gate.Refusal(m), "before LLVM 17")
}

func TestAMatchIsProvedOnce(t *testing.T) {
	p := new(Prover)
	proofs, m := counting(p), matchAt(parse(t, "(not (not a)) => a"), ir.IntType(8))
	gate := p.NewGate(t.Context(), false)
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { assert.Empty(t, gate.Refusal(m)) })
	}
	all.Wait()
	assert.Empty(t, p.NewGate(t.Context(), false).Refusal(m))
	assert.EqualValues(t, 1, proofs.Load())
	assert.Zero(t, testing.AllocsPerRun(10, func() { gate.Refusal(m) }))
}

func TestAnInterruptedProofIsForgotten(t *testing.T) {
	t.Setenv(CacheVariable, t.TempDir())
	p, m := &Prover{Cache: UserCache("")}, matchAt(parse(t, "(not (not a)) => a"), ir.IntType(8))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	assert.NotEmpty(t, p.NewGate(ended, false).Refusal(m))
	assert.Empty(t, p.NewGate(t.Context(), false).Refusal(m))
}

func TestABrokenSolverProvesNothing(t *testing.T) {
	p := &Prover{Z3: tooltest.Need(t, "false")}
	refusal := p.NewGate(t.Context(), false).Refusal(matchAt(parse(t, "(not (not a)) => a"), ir.IntType(32)))
	assert.Contains(t, refusal, "unexpected reply from z3")
}

func TestTheCacheKeepsEveryVerdict(t *testing.T) {
	folder, solver := t.TempDir(), filepath.Join(t.TempDir(), "z3")
	t.Setenv(CacheVariable, folder)
	right, wrong := parse(t, "(not (not a)) => a"), parse(t, "(not a) => a")
	run := func() (said []string, proofs int32) {
		p := &Prover{Cache: UserCache(llvmtool.Tool(solver))}
		count, gate := counting(p), p.NewGate(t.Context(), false)
		said = append(said, gate.Admit([]*rules.Rule{right, wrong}, 1).Error())
		for _, m := range []*rules.Match{
			matchAt(right, ir.IntType(8)), matchAt(right, ir.IntType(32)), matchAt(wrong, ir.IntType(8)),
		} {
			said = append(said, gate.Refusal(m))
		}
		return said, count.Load()
	}
	want, all := run()
	require.EqualValues(t, 5, all)
	check := func(when string, wantProofs int32) {
		said, proofs := run()
		assert.Equal(t, want, said, when)
		assert.Equal(t, wantProofs, proofs, when)
	}
	check("warm", 0)

	files, err := filepath.Glob(filepath.Join(folder, "proofs", "*", "*"))
	require.NoError(t, err)
	require.NoError(t, os.Rename(files[0], files[1]))
	require.NoError(t, os.Truncate(files[2], 70))
	check("with files lost, misplaced and cut short", 3)

	require.NoError(t, os.WriteFile(solver, nil, 0o600))
	check("with another solver", all)

	t.Setenv(CacheVariable, solver)
	check("with a file in place of the folder", all)
}
