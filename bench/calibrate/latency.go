package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
)

// A latency is how many cycles an operator takes, by the target file and by llvm-mca.
type latency struct {
	op               ir.Op
	listed, measured float64
}

// slowOperators gives an instruction for each operator that takes several cycles on some machine.
// LAST is the previous link of a chain.
var slowOperators = []struct {
	op               ir.Op
	typ, instruction string
}{
	{ir.Mul, "i32", "mul i32 LAST, %y"},
	{ir.FAdd, "float", "fadd float LAST, %y"},
	{ir.FSub, "float", "fsub float LAST, %y"},
	{ir.FMul, "float", "fmul float LAST, %y"},
	{ir.FDiv, "float", "fdiv float LAST, %y"},
	{ir.Sqrt, "float", "call float @llvm.sqrt.f32(float LAST)"},
}

// latencies times a loop that carries a chain of each slow operator. It returns none where llvm-mca has no model.
func (s *subject) latencies(ctx context.Context) (all []latency, err error) {
	const links = 8
	timer := machine.NewTimer(s.compiler.Flag("-mtriple"), s.compiler.Flag("-mcpu"))
	for _, slow := range slowOperators {
		var text strings.Builder
		fmt.Fprintf(&text, "define %s @f(%[1]s %%x, %[1]s %%y, ptr %%p) {\nentry:\n  br label %%loop\nloop:\n", slow.typ)
		fmt.Fprintf(&text, "  %%v0 = phi %s [ %%x, %%entry ], [ %%v%d, %%loop ]\n", slow.typ, links)
		for i := range links {
			fmt.Fprintf(&text, "  %%v%d = %s\n", i+1, strings.ReplaceAll(slow.instruction, "LAST", "%v"+strconv.Itoa(i)))
			fmt.Fprintf(&text, "  store volatile %s %%v%d, ptr %%p\n", slow.typ, i+1) // or llc would regroup the chain
		}
		text.WriteString("  %more = load volatile i1, ptr @more\n  br i1 %more, label %loop, label %exit\nexit:\n")
		fmt.Fprintf(&text, "  ret %s %%v%d\n}\n@more = external dso_local global i1\n", slow.typ, links)
		module, err := machine.Measure(ctx, s.compiler, []byte(text.String()), false)
		if err != nil {
			return nil, err
		}
		if loops := module["f"].SimpleLoops; timer != nil && len(loops) == 1 {
			all = append(all, latency{slow.op, max(s.model.Target.Latencies[slow.op], 1), timer.Cycles(ctx, loops[0]) / links})
		}
	}
	return all, nil
}
