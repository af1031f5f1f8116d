package facts

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/ir"
)

// factOf returns the fact about %r in a function without phis.
func factOf(t *testing.T, parameters, body string) Fact {
	t.Helper()
	text := fmt.Sprintf(`@g = global i8 0
		declare i8 @h(i8)
		define void @f(%s) {
		%s
		ret void }
		!0 = !{}
		!1 = !{i8 1, i8 3, i8 8, i8 10}`, parameters, body)
	module, err := ir.Parse(diag.File{Name: "t.ll", Text: []byte(text)})
	require.NoError(t, err)
	var f ir.Function
	require.NoError(t, module.ParseFunction(0, &f))
	known := map[string]Fact{}
	for v := range ir.ValueID(len(f.Instrs)) {
		in, fact := &f.Instrs[v], OfValue(&f, v)
		if in.Op.Pure() {
			var operands []Fact
			for _, use := range f.Operands(v) {
				operand, ok := known[f.Text(use.Span)]
				if !ok {
					operand = OfOperand(&f, use)
				}
				operands = append(operands, operand)
			}
			fact = Apply(in.Op, in.Predicate, in.Flags, in.Type, f.Operands(v)[0].Type, operands...)
		}
		known[f.Name(v)] = fact
	}
	return known["%r"]
}

func TestFactsOfCode(t *testing.T) {
	const anything = "0..255 -128..127"
	const checkedSum = "%p = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 1)\n"
	for _, tc := range []struct{ parameters, body, want string }{
		{"i8 %r", "", anything},
		{"i8 noundef range(i8 -2, 3) %r", "", "0..255 -2..2 defined"},
		{"i8 range(i8 1, 0) %r", "", "1..255 -128..127"},
		{"i8 range(i8 0, 0) %r", "", anything},
		{"i1 range(i1 true, false) %r", "", "1..1 -1..-1"},
		{"i128 noundef range(i128 0, 5) %r", "", "0..0 0..0 defined"},
		{`i8 "noundef" %r`, "", anything},
		{"ptr %noundef", "%r = load i8, ptr %noundef", anything},
		{"", "%r = load i8, ptr @g, align 1, !range !1, !noundef !0", "1..9 1..9 defined"},
		{"", "%r = load i8, ptr @g, !range !{i8 4, i8 6}", "4..5 4..5"},
		{"", "%r = tail call noundef range(i8 0, 9) i8 @h(i8 0)", "0..8 0..8 defined"},
		{"", "%r = call i8 @h(i8 noundef range(i8 0, 9) 0)", anything},
		{"", "%r = call i8 @h(i8 0), !range !1", "1..9 1..9"},
		{"", "%a = alloca i8\n%r = icmp eq ptr %a, @g", "0..1 -1..0 defined"},
		{"i8 %x", "%r = call range(i8 0, 2) i8 @llvm.ctpop.i8(i8 %x)", "0..8 0..8"},
		{"i8 noundef range(i8 0, -128) %x", "%r = add nsw i8 %x, 1", "1..128 -128..127 steady"},
		{"i8 noundef %x", "%r = lshr i8 %x, 4", "0..15 0..15 defined"},
		{"i8 noundef %x", "%r = lshr i8 16, %x", "0..16 0..16 steady"},
		{"i8 %x", "%a = shl i8 %x, 2\n%b = and i8 %a, 3\n%r = icmp eq i8 %b, 0", "1..1 -1..-1"},
		{"i4 %x", "%a = sext i4 %x to i8\n%r = mul i8 %a, 3", "0..255 -24..21"},
		{"i8 %x", "%r = urem i8 %x, 10", "0..9 0..9"},
		{"i8 %x", "%a = and i8 %x, 1\n%r = freeze i8 %a", anything + " defined"},
		{"i8 noundef %x", "%a = and i8 %x, 1\n%r = freeze i8 %a", anything + " defined"},
		{"i1 noundef %c", "%r = select i1 %c, i8 1, i8 undef", anything},
		{"i1 noundef %c", "%r = select i1 %c, i8 1, i8 poison", "1..1 1..1 steady"},
		{"i8 range(i8 0, 9) %x", checkedSum + "%r = extractvalue { i8, i1 } %p, 0", "1..9 1..9"},
		{"i8 range(i8 0, 9) %x", checkedSum + "%r = extractvalue { i8, i1 } %p, 1", "0..0 0..0"},
		{"i8 noundef %x", checkedSum + "%r = extractvalue { i8, i1 } %p, 1", "0..1 -1..0 defined"},
		{"ptr noundef %p", "%a = getelementptr i8, ptr %p, i64 1\n%r = freeze ptr %a", "0..0 0..0 defined"},
		{"ptr noundef %p", "%r = getelementptr inbounds i8, ptr %p, i64 1", "0..0 0..0 steady"},
		{"float noundef %x", "%r = fptosi float %x to i8", anything + " steady"},
		{"i8 noundef %i", "%r = extractelement <2 x i8> <i8 1, i8 5>, i8 %i", "1..5 1..5 steady"},
		{"", "%r = shufflevector <1 x i8> <i8 1>, <1 x i8> poison, <2 x i32> zeroinitializer", "1..1 1..1 steady"},
		{"", "%r = shufflevector <1 x i8> <i8 1>, <1 x i8> <i8 1>, <2 x i32> <i32 0, i32 undef>", anything},
		{"", "%r = bitcast <2 x i4> <i4 1, i4 1> to i8", anything + " defined"},
	} {
		fact := factOf(t, tc.parameters, tc.body)
		got := fmt.Sprintf("%d..%d %d..%d", fact.UMin, fact.UMax, fact.SMin, fact.SMax)
		if fact.Defined {
			got += " defined"
		} else if fact.NotUndef {
			got += " steady"
		}
		assert.Equal(t, tc.want, got, "(%s) %s", tc.parameters, tc.body)
	}
}
