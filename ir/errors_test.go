package ir

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
)

func firstFault(t *testing.T, text string) string {
	t.Helper()
	_, err := rewritten(source(text), func(*Edit) {})
	var fault *diag.Error
	require.ErrorAs(t, err, &fault)
	return fmt.Sprintf("%d:%d: %s", fault.Line, fault.Column, fault.Message)
}

func TestMalformedBodiesAreRefused(t *testing.T) {
	for _, tc := range []struct{ name, body, want string }{
		{"undefined value", "ret i8 %y", "2:8: use of undefined value %y"},
		{"undefined label", "br label %b", "2:10: use of undefined label %b"},
		{"undefined global", "call void @g()", "2:11: @g is not defined"},
		{"undefined metadata", "ret i8 0, !dbg !3", "2:16: !3 is not defined"},
		{"value redefined", "%x = add i8 1, 2", "2:1: %x is defined twice"},
		{"label redefined", "b: br label %b b: ret i8 0", "2:16: %b is defined twice"},
		{"numbers descend", "%5 = add i8 1, 2 %4 = add i8 1, 2", "2:18: %4 is out of order: the next number is 6 or more"},
		{"label as value", "b: ret i8 %b", "2:11: %b is a label, not a value"},
		{"value as label", "br label %x", "2:10: %x is a value, not a label"},
		{"use of another type", "%y = add i16 %x, 1 ret i8 0", "2:14: %x has type i8, but is used as i16"},
		{"operator of another type", "%y = fadd i8 %x, %x", "2:11: fadd cannot take i8, i8 and give i8"},
		{"cast the wrong way", "%y = zext i8 %x to i4", "2:11: zext cannot take i8 and give i4"},
		{"result of another type", "ret i16 0", "2:5: the function returns i8, not i16"},
		{"wide condition", "b: br i8 %x, label %b, label %b", "2:7: the condition of a branch must have type i1"},
		{"float for an integer", "ret i8 1.5", "2:8: this is not a value of type i8"},
		{"integer for a float", "%y = fneg float 1", "2:17: this is not a value of type float"},
		{"letters in a number", "ret i8 12ab", "2:8: this is not a value of type i8"},
		{"two points", "%y = fneg float 1.0.0", "2:17: this is not a value of type float"},
		{"another type's bits", "%y = fneg float 0xH3C00", "2:17: this is not a value of type float"},
		{"a name without its sigil", "ret i8 x1", "2:8: this is not a value of type i8"},
		{"too few lanes", "%y = fneg <2 x half> <half 1.0>", "2:22: this vector has 1 lanes, but its type is <2 x half>"},
		{"no width", "%y = add i0 0, 0", "2:10: an integer type has from 1 to 8388608 bits"},
		{"bad predicate", "%y = icmp olt i8 %x, 0", "2:11: expected a predicate of icmp"},
		{"missing operand", "%y = add i8 %x\nret i8 %y", "3:1: expected ','"},
		{"attribute without its argument", "%y = call i8 @f(i8 range(i8 0, 1))", "2:34: expected a value"},
		{"extra operand", "%y = add i8 %x, %x, %x", "2:21: expected metadata"},
		{"named store", "%y = store i8 0, ptr null", "2:1: an instruction without a result cannot have a name"},
		{"no terminator", "%y = add i8 %x, 1", "3:1: block %0 ends without a terminator such as ret or br"},
		{"no instructions", "", "3:1: block %0 ends without a terminator such as ret or br"},
		{"open bracket", "%y = call i8 @f(i8 %x\nret i8 %y", "3:1: expected ',' or ')'"},
		{"crossed brackets", "%y = alloca [2 x i8)", "2:20: this ')' closes no matching bracket"},
		{"junk in an aggregate", "store [1 x i8] [i8 ?], ptr null", "2:20: unexpected character U+003F '?'"},
		{"bare letter", "%é = add i8 1, 2", "2:2: unexpected character U+00E9 'é'"},
		{"own operand", "%y = add i8 %y, 1 ret i8 %y", "2:13: %y is used where its definition does not dominate"},
		{"use beside its definition", "br i1 true, label %a, label %b a: %y = add i8 1, 2 ret i8 0 b: ret i8 %y", "2:71: %y is used where its definition does not dominate"},
		{"branch to the entry", "br label %0", "2:1: the entry block cannot be branched to"},
		{"phi of another edge", "br label %b b: %y = phi i8 [ 0, %b ] ret i8 0", "2:16: a phi must have one value for each edge into its block"},
		{"late phi", "br label %b b: %z = add i8 1, 2 %y = phi i8 [ 0, %0 ] ret i8 0", "2:33: a phi must come before the other instructions of its block"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, tc.want, firstFault(t, "define i8 @f(i8 %x) {\n"+tc.body+"\n}\n"))
		})
	}
}

func TestMalformedModulesAreRefused(t *testing.T) {
	for _, tc := range []struct{ name, text, want string }{
		{"C with a directive", "#include <stdio.h>\n", "1:1: this looks like C or C++ source, not LLVM IR"},
		{"C after a comment", "/* a */\nint main() {}", "2:1: this looks like C or C++ source, not LLVM IR"},
		{"C after a line comment", "/* a */\n// b\n", "2:1: this looks like C or C++ source, not LLVM IR"},
		{"object file", "\x7FELF\x02\x01", "1:1: this is an object file or executable, not the text of LLVM IR"},
		{"bitcode", "BC\xC0\xDE\x35", "1:1: this is LLVM bitcode, not the text of LLVM IR"},
		{"UTF-16", "\xFF\xFE;\x00", "1:1: this is UTF-16 text, not the text of LLVM IR"},
		{"UTF-16 without a mark", ";\x00 \x00", "1:1: this is UTF-16 text, not the text of LLVM IR"},
		{"zeros", "\x00\x00\x00\x00", "1:1: unexpected character U+0000"},
		{"cut in a body", "define void @f() {\n  ret", "1:18: the file ends inside the body of @f"},
		{"cut in a string", `@s = constant [2 x i8] c"a`, "1:25: the file ends inside this string"},
		{"cut in a header", "define void @f(i8", "1:15: the file ends inside these brackets"},
		{"cut in a global", "@g = global i8", "1:15: the file ends where a value should be"},
		{"cut in a comment", "/* a", "1:1: the file ends inside this comment"},
		{"cut between nodes", "!0 = !{!1}\n", "1:8: !1 is not defined"},
		{"junk", "hello world", "1:1: expected a definition, a declaration or metadata"},
		{"junk after a global", "@g = global i8 0\nhello", "2:1: expected a definition, a declaration or metadata"},
		{"junk after a declaration", "declare void @f()\nhello", "2:1: expected a definition, a declaration or metadata"},
		{"extra brace", "define void @f() { ret void } }", "1:31: expected a definition, a declaration or metadata"},
		{"stray instruction", "%x = add i8 1, 2", "1:1: expected a type definition: an instruction cannot stand outside a function"},
		{"no opening brace", "define void @f()\n  ret void\n}", "2:3: expected '{'"},
		{"function redefined", "declare void @f()\ndeclare void @f()", "2:14: @f is defined twice"},
		{"node redefined", "!0 = !{}\n!0 = !{}", "2:6: !0 is defined twice"},
	} {
		t.Run(tc.name, func(t *testing.T) { assert.Equal(t, tc.want, firstFault(t, tc.text)) })
	}
}
