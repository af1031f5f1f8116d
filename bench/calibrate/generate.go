package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/irtext"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A style is a kind of code to generate. Repeats in its lists are weights.
type style struct {
	types     string
	operators string
	flags     []ir.Flags
	constants []float64
	loads     bool // its inputs come from memory
}

var styles = []style{
	{ // the sign algebra of floats
		types:     "float float float double double 4xfloat 2xdouble",
		operators: "fadd fsub fmul fmul fdiv fma select select maxnum minnum fabs",
		flags:     []ir.Flags{ir.NSZ, ir.NSZ, 0},
		constants: []float64{2, 3, -0.5, 100.5},
	},
	{ // geometry, as clang emits it
		types:     "float float double",
		operators: "fadd fsub fsub fmul fmul fmul fmuladd fmuladd fmuladd fdiv",
		flags:     []ir.Flags{0, 0, ir.NSZ, ir.NSZ | ir.Contract},
		constants: []float64{1, 2, -1, 0.5, -2},
		loads:     true,
	},
	{ // inversions
		types:     "i32 i32 i32 i64 i64 4xi32",
		operators: "add sub and or xor smin smax umin umax select",
		flags:     []ir.Flags{0},
		constants: []float64{1, 7, 255, -16},
	},
	{ // integer arithmetic
		types:     "i32 i64",
		operators: "add add sub sub mul and or xor shl ashr select",
		flags:     []ir.Flags{0, ir.NSW},
		constants: []float64{1, 5, 12, 100},
		loads:     true,
	},
}

// A generator writes one function.
type generator struct {
	*rand.Rand
	style
	of     ir.Type
	flags  ir.Flags
	text   *irtext.Builder
	values []string
	used   map[string]bool
	names  int
}

const inputs = 6

// generate returns a module of functions of up to size operations, with negations and inversions
// strewn over their operands.
func generate(seed uint64, count, size int) []byte {
	var module irtext.Builder
	for i := range count {
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		g := generator{Rand: random, style: styles[i%len(styles)], used: map[string]bool{}}
		g.text = &module
		g.of, _ = pattern.ParseType(pick(g.Rand, strings.Fields(g.types)))
		g.flags = pick(g.Rand, g.style.flags)
		g.function(fmt.Sprint("f", i), size/4+g.IntN(size-size/4)+1)
	}
	module.Declare("!0 = distinct !{!0, !1}")
	module.Declare(`!1 = !{!"llvm.loop.disable_nonforced"}`)
	return []byte(module.String())
}

func pick[Element any](r *rand.Rand, from []Element) Element { return from[r.IntN(len(from))] }

func (g *generator) function(name string, size int) {
	g.text.Label("entry")
	for i := range inputs {
		if g.loads {
			g.values = append(g.values, g.emit("load %v, ptr %s", g.of, g.address("%in", i)))
		} else {
			g.values = append(g.values, g.text.Parameter(g.of, fmt.Sprintf("%%a%d", i), "noundef").Text)
		}
	}
	if g.IntN(5) == 0 {
		g.loop(size)
	} else {
		g.operations(size)
	}
	for i, v := range g.values[inputs:] {
		if !g.used[v] {
			g.text.Line("store %v %s, ptr %s", g.of, g.signed(v), g.address("%out", i))
		}
	}
	g.text.Parameter(ir.Type{Kind: ir.Pointer}, "%out", "noalias")
	g.text.Parameter(ir.Type{Kind: ir.Pointer}, "%in", "noalias")
	g.text.Parameter(ir.IntType(64), "%n")
	g.text.Line("ret void")
	g.text.Define(ir.Type{}, name, "nounwind")
}

// address leaves gaps, so that neither opt nor llc merges the accesses.
func (g *generator) address(base string, index int) string {
	return g.emit("getelementptr inbounds i8, ptr %s, i64 %d", base, 64*index)
}

// loop carries its last value round.
func (g *generator) loop(size int) {
	first := g.operand()
	g.text.Line("br label %%loop")
	g.text.Label("loop")
	g.text.Line("%%i = phi i64 [ %%n, %%entry ], [ %%left, %%loop ]")
	g.text.Line("%%carried = phi %v [ %s, %%entry ], [ %%next, %%loop ]", g.of, first)
	g.values = append(g.values, "%carried")
	g.operations(size)
	g.text.Line("%%next = bitcast %v %s to %[1]v", g.of, g.values[len(g.values)-1])
	g.text.Line("%%left = add i64 %%i, -1")
	g.text.Line("%%done = icmp eq i64 %%left, 0")
	g.text.Line("br i1 %%done, label %%exit, label %%loop, !llvm.loop !0")
	g.text.Label("exit")
}

func (g *generator) operations(count int) {
	for range count {
		op, _ := pattern.OperatorNamed(pick(g.Rand, strings.Fields(g.operators)))
		args := make([]string, op.Arity())
		for i := range args {
			args[i] = g.operand()
		}
		switch {
		case op == ir.Select:
			args[0] = g.comparison(args[0], g.operand())
		case op == ir.Shl || op == ir.AShr:
			args[1] = fmt.Sprint(1 + g.IntN(12))
		case len(args) > 1 && g.IntN(8) == 0:
			args[1] = g.constant()
		}
		g.values = append(g.values, g.operation(op, args...))
	}
}

// operand favours recent values, which makes chains, and may be used again, which makes sharing.
func (g *generator) operand() string {
	v := g.values[len(g.values)-1-g.IntN(min(len(g.values), inputs+2))]
	g.used[v] = true
	return g.signed(v)
}

func (g *generator) signed(v string) string {
	switch {
	case g.IntN(10) >= 3:
		return v
	case g.of.IsFloat():
		return g.operation(ir.FNeg, v)
	case g.loads && g.IntN(2) == 0:
		return g.operation(ir.Neg, v)
	default:
		return g.operation(ir.Not, v)
	}
}

func (g *generator) constant() string {
	text := fmt.Sprint(pick(g.Rand, g.constants))
	if g.of.IsFloat() && !strings.Contains(text, ".") {
		text += ".0"
	}
	literal, _ := pattern.ParseLiteral(text)
	c, _ := literal.Constant(g.of)
	return c.String()
}

func (g *generator) comparison(a, b string) string {
	if g.of.IsFloat() {
		return g.emit("fcmp %s %v %s, %s", pick(g.Rand, []string{"olt", "ogt", "ole"}), g.of, a, b)
	}
	return g.emit("icmp %s %v %s, %s", pick(g.Rand, []string{"slt", "sgt", "ult", "eq"}), g.of, a, b)
}

func (g *generator) operation(op ir.Op, args ...string) string {
	var operands []irtext.Value
	for _, arg := range args {
		operands = append(operands, irtext.Value{Type: g.of, Text: arg})
	}
	if op == ir.Select {
		operands[0].Type = g.of.WithElement(ir.Bool)
	}
	return g.emit("%s", g.text.Spell(op, 0, g.flags, g.of, operands...))
}

func (g *generator) emit(format string, args ...any) string {
	g.names++
	g.text.Line("%%t%d = %s", g.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%t%d", g.names)
}
