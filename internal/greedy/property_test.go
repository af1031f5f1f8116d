package greedy_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/eqsat-go/eqsat/internal/greedy"
	"github.com/eqsat-go/eqsat/targets"
)

// In a template, I, F and B stand for any integer, float and condition in scope, and ? for fast-math flags.
var templates = map[byte][]string{
	'I': {
		"xor i32 I, -1", "xor i32 I, -1", "sub i32 0, I", "sub nsw i32 0, I", "add i32 I, I", "add nsw i32 I, 5", "sub i32 I, I", "sub i32 9, I",
		"mul i32 I, I", "and i32 I, I", "or disjoint i32 I, I", "xor i32 I, I", "ashr i32 I, 3", "sdiv exact i32 I, 6", "select i1 B, i32 I, i32 I",
		"call i32 @llvm.smax.i32(i32 I, i32 I)", "zext i1 B to i32", "sext i1 B to i32", "bitcast float F to i32",
	},
	'F': {
		"fneg float F", "fneg ? float F", "fneg float F", "fadd ? float F, F", "fsub ? float F, F", "fmul ? float F, F", "fmul ? float F, -3.0",
		"fdiv ? float F, F", "fsub ? float -0.0, F", "select ? i1 B, float F, float F", "call ? float @llvm.fabs.f32(float F)",
		"call ? float @llvm.fma.f32(float F, float F, float F)",
	},
	'B': {
		"xor i1 B, true", "icmp slt i32 I, I", "icmp eq i32 I, 4", "fcmp ? olt float F, F", "fcmp une float F, F",
		"select i1 B, i1 B, i1 false", "select i1 B, i1 true, i1 B", "and i1 B, B",
	},
}

var typeNames = map[byte]string{'I': "i32", 'F': "float", 'B': "i1"}

// A sketch is a random function being written.
type sketch struct {
	*rapid.T
	text   strings.Builder
	scope  map[byte][]string
	values int
}

// pick favours recent values, so that there are both chains and shared ones.
func (s *sketch) pick(kind byte) string {
	known := s.scope[kind]
	return known[len(known)-1-rapid.IntRange(0, min(3, len(known)-1)).Draw(s.T, "age")]
}

func (s *sketch) line(template string) {
	for _, c := range []byte(template) {
		switch {
		case typeNames[c] != "":
			s.text.WriteString(s.pick(c))
		case c == '?':
			s.text.WriteString(rapid.SampledFrom([]string{"", "nsz", "nsz", "nnan nsz", "contract"}).Draw(s.T, "flags"))
		default:
			s.text.WriteByte(c)
		}
	}
	s.text.WriteByte('\n')
}

func (s *sketch) block() {
	for range rapid.IntRange(0, 8).Draw(s.T, "length") {
		kind := rapid.SampledFrom([]byte("IIFFB")).Draw(s.T, "kind")
		name := fmt.Sprintf("%%v%d", s.values)
		s.line("  " + name + " = " + rapid.SampledFrom(templates[kind]).Draw(s.T, "template"))
		s.scope[kind], s.values = append(s.scope[kind], name), s.values+1
	}
}

// randomFunction has code before, in and after a loop that carries a value of each type.
func randomFunction(t *rapid.T) string {
	s := &sketch{T: t, scope: map[byte][]string{'I': {"%a", "%b"}, 'F': {"%x", "%y"}, 'B': {"%c"}}}
	s.line("define void @f(i32 %a, i32 %b, float %x, float %y, i1 %c, ptr %p) {\nentry:")
	s.block()
	s.line("  br label %loop\nloop:")
	var carried []string
	for _, kind := range []byte("IFB") {
		name, back := "%phi."+typeNames[kind], "%back."+typeNames[kind]
		s.line(fmt.Sprintf("  %s = phi %s [ %c, %%entry ], [ %s, %%loop ]", name, typeNames[kind], kind, back))
		carried = append(carried, back)
	}
	for _, kind := range []byte("IFB") {
		s.scope[kind] = append(s.scope[kind], "%phi."+typeNames[kind])
	}
	s.block()
	backEdges := strings.NewReplacer(carried[0], s.pick('I'), carried[1], s.pick('F'), carried[2], s.pick('B'))
	s.line("  br i1 B, label %loop, label %exit\nexit:")
	s.block()
	s.line("  store volatile i32 I, ptr %p\n  store volatile float F, ptr %p\n  store volatile float F, ptr %p\n  store volatile i1 B, ptr %p\n  ret void\n}")
	return backEdges.Replace(s.text.String())
}

func TestNoSettingMiscompiles(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, func(rt *rapid.T) {
		input := randomFunction(rt)
		r := run{target: rapid.SampledFrom(targets.Names()).Draw(rt, "target"), Settings: greedy.Settings{
			Style:  rapid.SampledFrom([]greedy.Style{greedy.Recursive, greedy.Worklist}).Draw(rt, "style"),
			Accept: rapid.SampledFrom([]greedy.Accept{greedy.Canonical, greedy.Cheaper, greedy.Neutral, greedy.Uphill}).Draw(rt, "accept"),
			Order:  []string{fmt.Sprint(greedy.Shuffle, rapid.IntRange(0, 9).Draw(rt, "order"))},
		}}
		got, loops := r.combine(rt, t, input)
		requireRefines(rt, t, input, got)
		if r.Accept == greedy.Canonical || r.Accept == greedy.Cheaper {
			require.Empty(rt, loops, input)
		}
	})
}
