package ir

import (
	"fmt"
	"math/big"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A script edits a function by the names of its values.
type script struct{ *Edit }

func (s script) id(name string) ValueID { return named(s.f, name) }
func (s script) ref(name string) Ref    { return ValueRef(s.id(name)) }

func (s script) terminator(b BlockID) ValueID { return s.f.Blocks[b].End - 1 }

// insert adds an instruction of the type of the one that it precedes.
func (s script) insert(before string, op Op, flags Flags, args ...Ref) Ref {
	v := s.id(before)
	return s.Insert(v, Def{Op: op, Flags: flags, Type: s.f.Instrs[v].Type, Args: args, Origin: v, Profile: NoValue})
}

func cancelNots(s script) {
	s.Remove(s.id("%2"), Ref{})
	s.Remove(s.id("%3"), s.ref("%0"))
	s.Remove(s.id("%6"), s.insert("%6", Sub, NSW, s.insert("%6", Not, 0, s.ref("%3")), s.ref("%0")))
}

func newSyntax(s script) {
	not := s.insert("%r", Not, 0, s.ref("%x"))
	s.Remove(s.id("%r"), s.insert("%r", Or, Disjoint, not, s.insert("%r", Abs, MinPoison, s.insert("%r", SMax, 0, not, not))))
}

// editScripts has one for each section "NAME.ll" of testdata/edits.txtar, whose result is "NAME.want".
var editScripts = map[string]func(script){
	"renumber":      cancelNots,
	"keep-numbers":  cancelNots,
	"implicit":      cancelNots,
	"old-syntax":    newSyntax,
	"recent-syntax": newSyntax,
	"own-splat":     func(s script) { s.Remove(s.id("%r"), s.insert("%r", Not, 0, s.ref("%x"))) },
	"early-heir": func(s script) {
		s.Remove(s.id("%3"), s.insert("%2", Neg, 0, s.ref("%0")))
	},
	"flags": func(s script) {
		s.SetFlags(s.id("%a"), NUW)
		s.SetFlags(s.id("%b"), 0)
		s.SetFlags(s.id("%c"), NNaN|NSZ)
		s.DropAnnotations(s.id("%b"))
		s.DropAnnotations(s.id("%c"))
		s.SetOperand(s.id("%a"), 0, ConstantRef(Splat(IntType(8), big.NewInt(7))))
	},
	"weights": func(s script) {
		r := s.id("%r")
		s.Remove(s.id("%n"), Ref{})
		s.Remove(r, s.Insert(r, Def{Op: Select, Type: IntType(8), Args: []Ref{s.ref("%c"), s.ref("%y"), s.ref("%x")}, Origin: r, Profile: r, SwapProfile: true}))
		for b := range BlockID(2) {
			s.SetOperand(s.terminator(b), 0, s.ref("%c"))
			s.SwapTargets(s.terminator(b))
		}
	},
	"phi": func(s script) {
		phi := s.InsertPhi(s.id("%p"), s.f.Instrs[s.id("%p")].Type, NSZ)
		s.SetIncoming(phi, 0, s.ref("%x"))
		s.SetIncoming(phi, 1, phi)
		s.Remove(s.id("%p"), s.insert("%p", FNeg, 0, phi))
		s.Remove(s.id("%n"), Ref{})
		q := s.id("%q")
		s.Remove(q, s.Insert(q, Def{Op: FDiv, Type: s.f.Instrs[q].Type, Args: []Ref{phi, s.ref("%x")}, Origin: NoValue, Accuracy: s.f.Instrs[q].Accuracy}))
	},
	"wider-phi": func(s script) {
		p, wide := s.id("%p"), IntType(32)
		phi := s.InsertPhi(p, wide, 0)
		large := ConstantRef(Splat(wide, big.NewInt(1<<20)))
		s.SetIncoming(phi, 0, s.Insert(s.terminator(0), Def{Op: BitCast, Type: wide, Args: []Ref{large}, Origin: NoValue}))
		s.SetIncoming(phi, 1, phi)
		s.Remove(p, s.insert("%p", Trunc, 0, phi))
	},
	"debug-records": removeDescribed,
	"debug-calls":   removeDescribed,
}

func removeDescribed(s script) {
	s.Remove(s.id("%gone"), Ref{})
	s.Remove(s.id("%same"), s.ref("%x"))
	s.Remove(s.id("%zero"), ConstantRef(Splat(IntType(8), new(big.Int))))
	s.Remove(s.id("%sunk"), s.insert("%r", Neg, 0, s.ref("%x")))
}

func TestEdits(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "edits.txtar"))
	require.NoError(t, err)
	sections := map[string]string{}
	for _, file := range archive.Files {
		sections[file.Name] = string(file.Data)
	}
	require.Len(t, sections, 2*len(editScripts))
	for name, run := range editScripts {
		t.Run(name, func(t *testing.T) {
			out, err := rewritten(source(sections[name+".ll"]), func(e *Edit) { run(script{e}) })
			require.NoError(t, err)
			assert.Equal(t, sections[name+".want"], string(out))
			assertValid(t, name, out)
		})
	}
}

func TestMisuseIsReported(t *testing.T) {
	const text = `define i8 @f(i8 %x, i1 %c) {
  %a = add i8 %x, 1
  %b = add i8 %a, 1
  br label %next
next:
  %p = phi i8 [ %b, %0 ]
  %t = musttail call i8 @f(i8 %p, i1 %c)
  ret i8 %t
}
!llvm.ident = !{!0}
!0 = !{!"clang version 14.0.6"}`
	for want, run := range map[string]func(script){
		"%a is removed without a replacement": func(s script) { s.Remove(s.id("%a"), Ref{}) },
		"is still used": func(s script) {
			s.Remove(s.id("%a"), s.ref("%b"))
			s.Remove(s.id("%b"), s.ref("%a"))
		},
		"%c has type i1 where i8 is needed": func(s script) { s.SetOperand(s.id("%a"), 0, s.ref("%c")) },
		"no fneg takes [i8]":                func(s script) { s.insert("%a", FNeg, 0, s.ref("%x")) },
		"LLVM 14 has no ucmp":               func(s script) { s.insert("%a", UCmp, 0, s.ref("%x"), s.ref("%x")) },
		"an operand is missing":             func(s script) { s.InsertPhi(s.id("%p"), Bool, 0) },
		"only a conditional br":             func(s script) { s.SwapTargets(s.terminator(0)) },
		"a terminator cannot be removed":    func(s script) { s.Remove(s.terminator(0), Ref{}) },
		"nothing may be inserted": func(s script) {
			s.Insert(s.terminator(1), Def{Op: Not, Type: Bool, Args: []Ref{s.ref("%c")}})
		},
	} {
		t.Run(strings.TrimPrefix(want, "%"), func(t *testing.T) {
			_, err := rewritten(source(text), func(e *Edit) { run(script{e}) })
			assert.ErrorContains(t, err, want)
		})
	}
}

// Each edit below that Render accepts must be valid, and each that it refuses names the value at fault.
func TestRenderChecksDominanceAndPhis(t *testing.T) {
	const text = `declare i8 @g()
define i8 @f(i8 %x, i1 %c) personality ptr null {
entry:
  %a = add i8 %x, 1
  %b = add i8 %a, 1
  br i1 %c, label %left, label %right
join:
  %p = phi i8 [ 0, %left ], [ 0, %left ], [ %b, %loop ], [ %b, %pad ]
  %j = add i8 %p, 1
  ret i8 %j
left:
  %l = add i8 %x, 2
  br i1 %c, label %join, label %join
right:
  %i = invoke i8 @g() to label %loop unwind label %pad
loop:
  %q = phi i8 [ 0, %right ], [ 1, %loop ]
  %k = add i8 %q, 1
  br i1 %c, label %loop, label %join
pad:
  %e = landingpad i8 cleanup
  %u = add i8 %x, 3
  br label %join
}`
	set := func(user string, index int, to string) func(script) {
		return func(s script) { s.SetOperand(s.id(user), index, s.ref(to)) }
	}
	const valid, undominated = "", "does not dominate"
	for _, tc := range []struct {
		name, want string
		run        func(script)
	}{
		{"a later value", undominated, set("%a", 0, "%b")},
		{"itself", undominated, set("%a", 0, "%a")},
		{"a sibling's value", undominated, set("%j", 0, "%l")},
		{"a replacement from one arm", undominated, func(s script) { s.Remove(s.id("%p"), s.ref("%l")) }},
		{"a later addition", undominated, func(s script) { s.Remove(s.id("%a"), s.insert("%j", Not, 0, s.ref("%x"))) }},
		{"an addition that uses its heir", undominated, func(s script) {
			s.Remove(s.id("%a"), s.insert("%b", Not, 0, s.ref("%a")))
		}},
		{"an invoke on its normal edge", valid, set("%q", 0, "%i")},
		{"an invoke in a loop after it", valid, set("%k", 0, "%i")},
		{"an invoke in its handler", undominated, set("%u", 0, "%i")},
		{"an invoke through its handler", undominated, set("%p", 3, "%i")},
		{"a phi's input from its own arm", valid, set("%p", 2, "%k")},
		{"a phi's input from another arm", undominated, set("%p", 2, "%l")},
		{"a phi's input added after an invoke", undominated, func(s script) {
			s.SetOperand(s.id("%q"), 0, s.insert("%k", Not, 0, s.ref("%i")))
		}},
		{"one of two equal edges", "two values", set("%p", 0, "%l")},
		{"one of two equal edges, respelled", valid, func(s script) {
			s.SetOperand(s.id("%p"), 0, ConstantRef(Splat(IntType(8), big.NewInt(256))))
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			out, err := rewritten(source(text), func(e *Edit) { tc.run(script{e}) })
			if tc.want != valid {
				assert.ErrorContains(t, err, tc.want)
				return
			}
			require.NoError(t, err)
			assertValid(t, tc.name, out)
		})
	}
}

func TestAChosenVersionDecidesTheSyntax(t *testing.T) {
	for _, tc := range []struct {
		written, chosen int
		want            string
	}{
		{22, 14, "%x, <i8 -1, i8 -1>\n  %r = or <2"},
		{14, 22, "%x, splat (i8 -1)\n  %r = or disjoint"},
	} {
		m, err := Parse(source(fmt.Sprintf(`define <2 x i8> @f(<2 x i8> %%x) {
  %%r = or disjoint <2 x i8> %%x, %%x
  ret <2 x i8> %%r
}
!llvm.ident = !{!0}
!0 = !{!"clang version %d.1.0"}`, tc.written)))
		require.NoError(t, err)
		var f Function
		require.NoError(t, m.ForVersion(tc.chosen).ParseFunction(0, &f))
		s := script{NewEdit(&f)}
		s.Remove(s.id("%r"), s.insert("%r", Or, Disjoint, s.insert("%r", Not, 0, s.ref("%x")), s.ref("%x")))
		text, err := s.Render()
		require.NoError(t, err)
		assert.Contains(t, string(text.Text), tc.want)
	}
}
