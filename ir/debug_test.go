package ir

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const debugModule = `target triple = "%s"
define void @f(i8 %%x, i8 %%y, i64 %%a, i64 %%b, ptr %%p, float %%z, <2 x i8> %%v) !dbg !2 {
  %s
    #dbg_%s, !4)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!llvm.ident = !{!6}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = distinct !DISubprogram(name: "f", unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!3 = !DILocalVariable(name: "v", scope: !2)
!4 = !DILocation(line: 1, scope: !2)
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !{!"clang version 22.1.0"}
!7 = distinct !DIAssignID()
!8 = !DIExpression(DW_OP_LLVM_fragment, 0, 8)
`

// salvaged removes every pure instruction of a body, and returns the module and what became of its record.
func salvaged(t *testing.T, triple, body, record string) (module []byte, after string) {
	t.Helper()
	module, err := rewritten(source(fmt.Sprintf(debugModule, triple, body, record)), func(e *Edit) {
		for v, in := range e.f.Instrs {
			if in.Op.Pure() {
				e.Remove(ValueID(v), Ref{})
			}
		}
	})
	require.NoError(t, err)
	return module, string(regexp.MustCompile(`#dbg_(.*), !4\)`).FindSubmatch(module)[1])
}

func TestRecordsKeepTheirMeaning(t *testing.T) {
	const offset = "%r = getelementptr i32, ptr %p, i64 2"
	for _, tc := range []struct{ name, triple, body, record, want string }{
		{
			"a fragment, in a node", "", "%r = add i8 %x, 3", "value(i8 %r, !3, !8",
			"value(i8 %x, !3, (constu 3 plus stack_value LLVM_fragment 0 8)",
		}, {
			"an expression that reads high bits", "", "%r = add i8 %x, %y",
			"value(i8 %r, !3, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_stack_value)",
			"value(!DIArgList(i8 %x, i8 %y), !3, (LLVM_arg 0 LLVM_arg 1 plus constu 255 and constu 1 shr stack_value)",
		}, {
			"a value in memory", "", offset, "value(ptr %r, !3, !DIExpression(DW_OP_deref)",
			"value(ptr %p, !3, (constu 8 plus deref)",
		},
		{"an address", "", offset, "declare(ptr %r, !3, !DIExpression()", "declare(ptr %p, !3, (constu 8 plus)"},
		{
			"an address of two values", "", "%r = getelementptr i8, ptr %p, i64 %a", "declare(ptr %r, !3, !DIExpression()",
			"declare(ptr poison, !3, ()",
		}, {
			"an assignment", "", offset + "\n%s = mul i8 %x, %y", "assign(i8 %s, !3, !DIExpression(), !7, ptr %r, !DIExpression()",
			"assign(!DIArgList(i8 %x, i8 %y), !3, (LLVM_arg 0 LLVM_arg 1 mul stack_value), !7, ptr %p, (constu 8 plus)",
		}, {
			"a float", "aarch64", "%r = fneg float %z", "value(float %r, !3, !DIExpression()",
			"value(float %z, !3, (constu 2147483648 xor stack_value)",
		},
		{"a float held wider", "powerpc64le", "%r = fneg float %z", "value(float %r, !3, !8", "value(float poison, !3, !8"},
		{"float arithmetic", "aarch64", "%r = fadd float %z, %z", "value(float %r, !3, !8", "value(float poison, !3, !8"},
		{"a vector", "", "%r = add <2 x i8> %v, %v", "value(<2 x i8> %r, !3, !8", "value(<2 x i8> poison, !3, !8"},
		{
			"too long a formula", "", "%t2 = add i8 %x, %y\n" + repeat(60, "%%t%[2]d = add i8 %%t%[1]d, %%t%[1]d\n"),
			"value(i8 %t62, !3, !8", "value(i8 poison, !3, !8",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			module, record := salvaged(t, tc.triple, tc.body, tc.record)
			short := strings.NewReplacer("!DIExpression", "", "DW_OP_", "", ", ", " ")
			assert.Equal(t, tc.want, regexp.MustCompile(`!DIExpression\(.*?\)`).ReplaceAllStringFunc(record, short.Replace))
			out, err := runOpt(t, module, "-disable-output")
			require.NoError(t, err, out)
			assert.Empty(t, out)
		})
	}
}

func TestARecordFollowsItsValueDownTheBlock(t *testing.T) {
	const (
		sum    = "%r = fadd float %z, %z\n"
		store  = "store i8 0, ptr %p\n"
		last   = "%l = load i8, ptr %p\n"
		named  = "#dbg_value(float %r, !3, !8, !4)\n"
		lost   = "#dbg_value(float poison, !3, !8, !4)\n"
		second = "#dbg_value(i8 7, !3, !8, !4)\n"
	)
	for body, want := range map[string]string{
		sum + named + store + last:          lost + store + sum + named + last,
		sum + named + store + second + last: lost + store + second + sum + last,
	} {
		text := fmt.Sprintf(debugModule, "", "\n"+body, "value(i8 0, !3, !8")
		module, err := rewritten(source(text), func(e *Edit) { e.Move(script{e}.id("%r"), script{e}.id("%l")) })
		require.NoError(t, err)
		assert.Contains(t, string(module), want)
	}
}

func TestARecordUsesTheFirstDescriptionThatFits(t *testing.T) {
	const body = "%r = call i8 @llvm.ctpop.i8(i8 %x)\n%unseen = add i64 %a, 1"
	text := fmt.Sprintf(debugModule, "", body, "value(i8 %r, !3, !DIExpression()")
	module, err := rewritten(source(text), func(e *Edit) {
		s := script{e}
		of := func(op Op, name string) Def { return Def{Op: op, Type: IntType(8), Args: []Ref{s.ref(name)}} }
		e.Remove(s.id("%r"), Ref{})
		e.Remove(s.id("%unseen"), Ref{})
		e.Describe(s.id("%r"), of(Trunc, "%unseen"), of(BitReverse, "%y"), of(Trunc, "%b"), of(Not, "%y"))
	})
	require.NoError(t, err)
	assert.Contains(t, string(module), "(i64 %b, !3, !DIExpression(DW_OP_constu, 255, DW_OP_and, DW_OP_stack_value)")
}

func TestARecordFollowsALinearDescription(t *testing.T) {
	text := fmt.Sprintf(debugModule, "", "%r = call i8 @llvm.ctpop.i8(i8 %x)", "value(i8 %r, !3, !DIExpression()")
	module, err := rewritten(source(text), func(e *Edit) {
		s := script{e}
		e.Remove(s.id("%r"), Ref{})
		e.DescribeLinear(s.id("%r"), Linear{Base: s.ref("%y"), Term: s.ref("%b"), Scale: -4})
	})
	require.NoError(t, err)
	record := regexp.MustCompile(`#dbg_value.*stack_value\)`).FindString(string(module))
	assert.Equal(t, uint8(88), uint8(debuggerShows(record, map[string]uint64{"%y": 100, "%b": 3})))
}

func bit(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// debuggerShows runs a record as a debugger would.
func debuggerShows(record string, registers map[string]uint64) uint64 {
	values, text, _ := strings.Cut(record, "!DIExpression(")
	names := regexp.MustCompile(`%\w`).FindAllString(values, -1)
	words := strings.Split(strings.ReplaceAll(strings.TrimSuffix(text, ")"), "DW_OP_", ""), ", ")
	stack := []uint64{registers[names[0]]}
	for i := 0; i < len(words) && words[i] != "stack_value"; i++ {
		if words[i] == "constu" || words[i] == "LLVM_arg" {
			n, _ := strconv.ParseUint(words[i+1], 10, 64)
			if words[i] == "LLVM_arg" {
				n = registers[names[n]]
			}
			stack = append(stack, n)
			i++
			continue
		}
		x, y := stack[len(stack)-2], stack[len(stack)-1]
		order := cmp.Compare(int64(x), int64(y))
		stack = append(stack[:len(stack)-2], map[string]uint64{
			"plus": x + y, "minus": x - y, "mul": x * y, "div": uint64(int64(x) / int64(cmp.Or(y, 1))),
			"and": x & y, "or": x | y, "xor": x ^ y, "shl": x << y, "shr": x >> y, "shra": uint64(int64(x) >> y),
			"eq": bit(order == 0), "ne": bit(order != 0), "lt": bit(order < 0), "ge": bit(order >= 0),
		}[words[i]])
	}
	return stack[len(stack)-1]
}

func TestSalvagedValuesAreRight(t *testing.T) {
	type registers struct {
		x, y uint8
		a, b uint64
	}
	for body, want := range map[string]func(registers) uint8{
		"%r = sub i8 0, %x":                                     func(v registers) uint8 { return -v.x },
		"%n = xor i8 %x, -1 %r = lshr i8 %n, 3":                 func(v registers) uint8 { return ^v.x >> 3 },
		"%n = and i8 %y, 7 %r = ashr i8 %x, %n":                 func(v registers) uint8 { return uint8(int8(v.x) >> (v.y & 7)) },
		"%n = or i8 %y, 1 %r = urem i8 %x, %n":                  func(v registers) uint8 { return v.x % (v.y | 1) },
		"%r = sdiv i8 %x, -3":                                   func(v registers) uint8 { return uint8(int8(v.x) / -3) },
		"%r = srem i8 %x, 5":                                    func(v registers) uint8 { return uint8(int8(v.x) % 5) },
		"%r = call i8 @llvm.smin.i8(i8 %x, i8 %y)":              func(v registers) uint8 { return uint8(min(int8(v.x), int8(v.y))) },
		"%r = call i8 @llvm.abs.i8(i8 %x, i1 false)":            func(v registers) uint8 { return uint8(max(int8(v.x), -int8(v.x))) },
		"%c = icmp ult i64 %a, %b %r = sext i1 %c to i8":        func(v registers) uint8 { return -uint8(bit(v.a < v.b)) },
		"%c = icmp uge i8 %x, %y %r = zext i1 %c to i8":         func(v registers) uint8 { return uint8(bit(v.x >= v.y)) },
		"%s = lshr i64 %a, 60 %r = trunc i64 %s to i8":          func(v registers) uint8 { return uint8(v.a >> 60) },
		"%c = trunc i8 %x to i1 %r = select i1 %c, i8 %y, i8 0": func(v registers) uint8 { return v.x & 1 * v.y },
	} {
		t.Run(body, func(t *testing.T) {
			module, record := salvaged(t, "", body, "value(i8 %r, !3, !DIExpression()")
			random := rand.New(rand.NewPCG(1, 2))
			for range 100 {
				x, y, a, b := random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()
				shown := debuggerShows(record, map[string]uint64{"%x": x, "%y": y, "%a": a, "%b": b})
				require.Equal(t, want(registers{uint8(x), uint8(y), a, b}), uint8(shown), record)
			}
			out, err := runOpt(t, module, "-disable-output")
			require.NoError(t, err, out)
			assert.Empty(t, out)
		})
	}
}
