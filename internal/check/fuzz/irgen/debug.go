package irgen

import (
	"fmt"
	"strings"
)

// compileUnit has the nodes that all functions with debug information share.
const compileUnit = `!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!3}
!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !4, emissionKind: FullDebug)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DIFile(filename: "random.c", directory: "")
!5 = !DISubroutineType(types: !{})
`

// A debugPrinter gives each function a subprogram, one variable and one location, numbered in a row.
type debugPrinter struct {
	nodes      strings.Builder
	subprogram int
}

// beginFunction returns the attachment for a function's header.
func (d *debugPrinter) beginFunction(name string) string {
	if d.nodes.Len() == 0 {
		d.nodes.WriteString(compileUnit)
		d.subprogram = 3
	}
	d.subprogram += 3
	fmt.Fprintf(&d.nodes, `!%[1]d = distinct !DISubprogram(name: %[4]q, unit: !2, type: !5, spFlags: DISPFlagDefinition)
!%[2]d = !DILocalVariable(name: "v", scope: !%[1]d)
!%[3]d = !DILocation(line: 1, scope: !%[1]d)
`, d.subprogram, d.subprogram+1, d.subprogram+2, name)
	return fmt.Sprintf("!dbg !%d ", d.subprogram)
}

func (d *debugPrinter) location() string { return fmt.Sprintf(", !dbg !%d", d.subprogram+2) }

// record returns a line that gives the variable a value, in one of several forms.
func (d *debugPrinter) record(typed string, form int) string {
	expression := ""
	switch form % 8 {
	case 0:
		typed = "!DIArgList(" + typed + ", " + typed + ")"
		expression = "DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value"
	case 1:
		expression = "DW_OP_plus_uconst, 1, DW_OP_stack_value"
	case 2:
		expression = "DW_OP_LLVM_fragment, 0, 8"
	}
	return fmt.Sprintf("    #dbg_value(%s, !%d, !DIExpression(%s), !%d)\n",
		typed, d.subprogram+1, expression, d.subprogram+2)
}
