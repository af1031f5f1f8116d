package reorder

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/lift"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// reordered takes and returns instructions joined by "; ". It returns "" if nothing changes.
func reordered(t *testing.T, body string, order Order) string {
	t.Helper()
	const header = "define i8 @f(i8 %x, i8 %y, ptr %p) {\n"
	source := header + strings.ReplaceAll(body, "; ", "\n") + "\n}\ndeclare void @g()\nattributes #0 = { nounwind }"
	module, err := ir.Parse(diag.File{Text: []byte(source)})
	require.NoError(t, err)
	f := new(ir.Function)
	require.NoError(t, module.ParseFunction(0, f))
	program, err := new(lift.Lifter).Lift(f, new(saturate.Set))
	require.NoError(t, err)
	edit := Edit(program, order, func(ir.ValueID) bool { return true })
	if edit == nil {
		return ""
	}
	text, err := edit.Render()
	require.NoError(t, err)
	return strings.ReplaceAll(strings.TrimSuffix(string(text.Text[len(header):]), "\n}"), "\n", "; ")
}

func TestOrders(t *testing.T) {
	const (
		unary  = "%a = add nsw i8 %x, 1; "
		binary = "%b = tail call i8 @llvm.smax.i8(i8 %a, i8 %y) #0; "
		call   = "call void @g(); "
		load   = "%l = load i8, ptr %p; "
		ret    = "ret i8 %b"
		ends   = "; t:; ret i8 0; e:; ret i8 1"
	)
	for _, tc := range []struct {
		name       string
		order      Order
		body, want string
	}{
		{"late, with its text", Late, unary + binary + call + ret, call + unary + binary + ret},
		{"early", Early, call + unary + binary + ret, unary + binary + call + ret},
		{"late already", Late, call + unary + binary + ret, ""},
		{"only one operand", LateUnary, unary + load + binary + call + ret, load + unary + binary + call + ret},
		{
			"not above an operand", Early, load + call + "%b = add i8 %l, 1; " + ret,
			load + "%b = add i8 %l, 1; " + call + ret,
		},
		{"a division stays", Early, call + "%b = udiv i8 %x, %y; " + ret, ""},
		{"noundef stays", Early, call + "%b = call noundef i8 @llvm.ctpop.i8(i8 %x); " + ret, ""},
		{"an expression stays", Early, call + "%b = add i8 %x, ptrtoint (ptr @f to i8); " + ret, ""},
		{"a dead value stays", Late, unary + "%b = musttail call i8 @f(i8 %x, i8 %y, ptr %p); " + ret, ""},
		{
			"for a phi of the same block", Late,
			"br label %l; l:; %i = phi i8 [ 0, %0 ], [ %n, %l ]; %n = add i8 %i, 1; " + call + "br label %l",
			"br label %l; l:; %i = phi i8 [ 0, %0 ], [ %n, %l ]; " + call + "%n = add i8 %i, 1; br label %l",
		}, {
			"numbers still ascend", Late, "%1 = add i8 %x, 1; %2 = load i8, ptr %p; %3 = sub i8 %1, %2; ret i8 %3",
			"%1 = load i8, ptr %p; %2 = add i8 %x, 1; %3 = sub i8 %2, %1; ret i8 %3",
		}, {
			"a branch", Inverted, "%c = icmp ult i8 %x, %y; br i1 %c, label %t, label %e" + ends,
			"%eq.0 = icmp uge i8 %x, %y; br i1 %eq.0, label %e, label %t" + ends,
		},
		{
			"a shared condition", Inverted,
			"%c = icmp ult i8 %x, %y; store i1 %c, ptr %p; br i1 %c, label %t, label %e" + ends, "",
		},
	} {
		t.Run(tc.name, func(t *testing.T) { assert.Equal(t, tc.want, reordered(t, tc.body, tc.order)) })
	}
}
