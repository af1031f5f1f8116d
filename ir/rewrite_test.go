package ir

import (
	"bytes"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
)

// respell makes random changes that keep a function's meaning, using every kind of edit.
func respell(e *Edit, random *rand.Rand) {
	f := e.f
	for v := range ValueID(len(f.Instrs)) {
		in := f.Instrs[v]
		var args []Ref
		for _, use := range f.Operands(v) {
			if c, ok := f.Constant(use); ok {
				args = append(args, ConstantRef(c))
			} else {
				args = append(args, OperandRef(use))
			}
		}
		not := func(x Ref, t Type) Ref { return e.Insert(v, Def{Op: Not, Type: t, Args: []Ref{x}, Origin: v}) }
		switch choice := random.IntN(5); {
		case choice == 0:
		case in.Op == Br && len(args) == 1:
			e.SetOperand(v, 0, not(args[0], Bool))
			e.SwapTargets(v)
		case in.Op == Phi && choice < 3:
			phi := e.InsertPhi(v, in.Type, in.Flags)
			for i, arg := range args {
				e.SetIncoming(phi, i, arg)
			}
			e.Remove(v, phi)
		case !in.Op.Pure() || !f.CanInsertBefore(v):
		case choice == 1:
			e.SetFlags(v, 0)
			e.DropAnnotations(v)
		case in.Op == Select:
			args = []Ref{not(args[0], f.Operands(v)[0].Type), args[2], args[1]}
			e.Remove(v, e.Insert(v, Def{Op: Select, Flags: in.Flags, Type: in.Type, Args: args, Origin: v, Profile: v, SwapProfile: true}))
		default:
			twin := e.Insert(v, Def{Op: in.Op, Predicate: in.Predicate, Flags: in.Flags, Type: in.Type, Args: args, Origin: v, Accuracy: in.Accuracy})
			if choice == 2 && in.Type.IsInt() {
				twin = e.Insert(v, Def{Op: SMax, Type: in.Type, Args: []Ref{not(not(twin, in.Type), in.Type), twin}, Origin: v})
			}
			e.Remove(v, twin)
		}
	}
}

// rewritten returns a module's text after an edit of each editable function.
func rewritten(file diag.File, edit func(*Edit)) ([]byte, error) {
	m, err := Parse(file)
	if err != nil {
		return nil, err
	}
	texts := make([]*FunctionText, len(m.Definitions))
	var f Function
	var flow Flow
	for i := range texts {
		if err := m.ParseFunction(i, &f); err != nil {
			return nil, err
		}
		f.Flow(&flow)
		if err := flow.Check(); err != nil {
			return nil, err
		}
		if f.Editable() {
			e := NewEdit(&f)
			edit(e)
			texts[i], err = e.Render()
			if err != nil {
				return nil, err
			}
		}
	}
	var out bytes.Buffer
	err = m.Print(&out, texts)
	return out.Bytes(), err
}

func respelled(file diag.File) ([]byte, error) {
	random := rand.New(rand.NewPCG(1, 2))
	return rewritten(file, func(e *Edit) { respell(e, random) })
}

// runOpt passes a module through LLVM's verifier, and returns what opt prints.
func runOpt(t *testing.T, text []byte, args ...string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath("opt-22"); err != nil {
		t.Skip("opt-22 is not installed")
	}
	cmd := exec.Command("opt-22", append([]string{"-passes=verify"}, args...)...) // a later -passes wins
	cmd.Stdin = bytes.NewReader(text)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func assertValid(t *testing.T, name string, text []byte) {
	t.Helper()
	out, err := runOpt(t, text, "-disable-output")
	assert.NoError(t, err, "%s: %.600s", name, out)
}

func TestRandomEditsOfRealModulesAreValid(t *testing.T) {
	forRealModules(t, 9, func(t *testing.T, file diag.File) {
		out, err := respelled(file)
		require.NoError(t, err)
		assert.NoError(t, parseAll(diag.File{Name: file.Name, Text: out}, new(Function)))
		assertValid(t, file.Name, out)
	})
}

func TestAnEmptyEditChangesNothing(t *testing.T) {
	forRealModules(t, 1, func(t *testing.T, file diag.File) {
		out, err := rewritten(file, func(*Edit) {})
		require.NoError(t, err)
		assert.True(t, bytes.Equal(file.Text, out))
	})
}

func TestExtractedFunctionsAreValid(t *testing.T) {
	forRealModules(t, 9, func(t *testing.T, file diag.File) {
		m, err := Parse(file)
		require.NoError(t, err)
		if len(m.Definitions) == 0 {
			return
		}
		chosen := len(m.Definitions) / 2
		out, err := m.Extract(chosen)
		require.NoError(t, err)
		assert.True(t, strings.Contains(string(out), string(m.bytes(m.Definitions[chosen].Span))))
		assertValid(t, file.Name, out)
	})
}
