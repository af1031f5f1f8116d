package fuzz

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/targets"
)

// What a made-up machine may have: plain instructions, ones that absorb an operation, and operand forms.
var (
	plainPatterns = []string{
		"(fneg x)", "(not a)", "(neg a)", "(fabs x)", "(copysign x y)", "(bitcast x)", "(select c x y)", "#k",
		"(add a b)", "(sub a b)", "(mul a b)", "(sdiv a b)", "(and a b)", "(or a b)", "(xor a b)", "(smin a b)",
		"(fadd x y)", "(fsub x y)", "(fmul x y)", "(fdiv x y)", "(fmuladd x y z)",
		"(icmp.slt,eq a b)", "(fcmp.olt,oeq x y)", "(icmp.ult,ugt,ne a b)", "(shl a b)", "(lshr a b)", "(ashr a b)",
		"(udiv a b)", "(urem a b)", "(umin a b)", "(zext a)", "(sext a)", "(trunc a)", "(getelementptr p i #s)",
	}
	fusedPatterns = []string{
		"(fneg (fmul x y))", "(fneg (fsub x y))", "(fabs (fsub x y))", "(fadd (fmul x y) z)", "(select c (fneg x) y)",
		"(bitcast (fneg x))", "(bitcast (fsub x y))", "(not (xor a b))", "(and a (not b))", "(neg (sdiv a b))",
		"(store (fneg x))", "(store (not a))", "(store (fmul x y))", "(ret (fneg x))",
		"(fadd x:src y:src)", "(fmul x:src y)", "(bitcast x:src)", "(add a:src b)", "(store x:src)", "(br c:src)",
		"(add (mul a b) c)", "(add (shl a #k) b)", "(and (lshr a #j) #k)", "(zext (add a b))", "(mul (sext a) b)",
		"(icmp.eq,ne (sub a b) 0)", "(select (icmp.ult a b) c d)", "(getelementptr p (sext i) #s)",
	}
	formPatterns = []string{
		"(fneg x)", "(fabs x)", "(fsub x y)", "(fmul x y)", "(not a)", "(icmp.slt,eq a b)", "(load)",
	}
)

// oddTarget makes up a machine. Every form in an e-graph must be right, and real prices would never
// choose most of them.
func oddTarget(seed uint64) *targets.Target {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	text.WriteString("machine odd\nform src crosses\nreg: src = x 0\n")
	for _, overhead := range []string{"errno", "count-register", "rebasing", "rescaling", "merging", "splitting"} {
		fmt.Fprintln(&text, "overhead", overhead, 2*random.IntN(2))
	}
	list := func(head string, patterns, prices, marks []string) {
		for _, pattern := range patterns {
			if random.IntN(2) == 0 {
				fmt.Fprintln(&text, head, pattern, prices[random.IntN(len(prices))], marks[random.IntN(len(marks))])
			}
		}
	}
	low, sharing := []string{"0", "0.25", "1"}, []string{"", "shared", "shared", "unshared"}
	list("plain:", plainPatterns, append([]string{"2", "5", "9"}, low...), []string{""})
	list("fused:", fusedPatterns, low, sharing)
	list("operand: src =", formPatterns, low, sharing)
	target, err := targets.Parse(diag.File{Name: "odd.target", Text: []byte(text.String())})
	if err != nil {
		panic(err)
	}
	return target
}
