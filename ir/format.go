package ir

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// Format spells a pure operator as an instruction, without the name of its result.
// It leaves out the flags that op cannot carry. Any LLVM that has op and the flags can read it.
func Format(op Op, predicate Predicate, flags Flags, result Type, operandTypes []Type, operandTexts []string) string {
	def := Def{Op: op, Predicate: predicate, Flags: flags, Type: result}
	return dialect{typeText: Type.String}.format(def, operandTypes, operandTexts)
}

// Declaration returns the line that declares the intrinsic that [Format] calls, or "" if op is not one.
func Declaration(op Op, result Type, operandTypes []Type) string {
	if op.Info().Form != Intrinsic {
		return ""
	}
	var parameters []string
	for _, t := range operandTypes {
		parameters = append(parameters, t.String())
	}
	if op.Info().Flags&operandFlags != 0 {
		parameters = append(parameters, "i1 immarg")
	}
	name := intrinsicName(op, result, operandTypes)
	return fmt.Sprintf("declare %v @%s(%s)", result, name, strings.Join(parameters, ", "))
}

func intrinsicName(op Op, result Type, operands []Type) string {
	name := "llvm." + op.Info().Spelling
	switch op.Info().Signature {
	case ThreeWay, Scale:
		return name + mangle(result) + mangle(operands[1])
	default:
		return name + mangle(operands[0])
	}
}

func mangle(t Type) string {
	lane := mangledKinds[t.Kind] + strconv.Itoa(int(t.Bits))
	switch {
	case t.Scalable:
		return fmt.Sprintf(".nxv%d%s", t.Lanes, lane)
	case t.IsVector():
		return fmt.Sprintf(".v%d%s", t.Lanes, lane)
	default:
		return "." + lane
	}
}

// A dialect is how one function spells things.
type dialect struct {
	typeText func(Type) string
	hasSplat bool
}

// allowedFlags returns those of the flags that an operator may carry on a result of a type.
func allowedFlags(op Op, flags Flags, result Type) Flags {
	if (op == Select || op == Phi || op == Call) && !result.IsFloat() {
		return 0
	}
	return flags & op.Info().Flags
}

// flagWords spells the flags that are words, each after a space.
func flagWords(op Op, flags Flags) string {
	flags &^= operandFlags
	if flags == 0 {
		return ""
	}
	return " " + strings.Join(op.FlagNames(flags), " ")
}

func (d dialect) format(def Def, types []Type, texts []string) string {
	info, flags := def.Op.Info(), allowedFlags(def.Op, def.Flags, def.Type)
	typed := make([]string, len(types))
	for i, t := range types {
		typed[i] = d.typeText(t) + " " + texts[i]
	}
	if info.Form == Intrinsic {
		if info.Flags&operandFlags != 0 {
			typed = append(typed, "i1 "+strconv.FormatBool(flags&operandFlags != 0))
		}
		name := intrinsicName(def.Op, def.Type, types)
		return fmt.Sprintf("call%s %v @%s(%s)", flagWords(def.Op, flags), def.Type, name, strings.Join(typed, ", "))
	}
	head := info.Spelling + flagWords(def.Op, flags) + " "
	switch {
	case def.Op == Not:
		return head + typed[0] + ", " + Splat(def.Type, big.NewInt(-1)).text(d.hasSplat)
	case def.Op == Neg:
		return head + def.Type.String() + " " + Splat(def.Type, new(big.Int)).String() + ", " + texts[0]
	case def.Op == GetElementPtr:
		return head + elementText(texts[2]) + ", " + typed[0] + ", " + typed[1]
	case def.Op == PairResult:
		return head + typed[0] + ", 0"
	case def.Op == PairOverflow:
		return head + typed[0] + ", 1"
	case def.Op == ICmp || def.Op == FCmp:
		return head + def.Predicate.Name(def.Op) + " " + typed[0] + ", " + texts[1]
	case syntaxOf(info.Signature) == binarySyntax:
		return head + typed[0] + ", " + texts[1]
	case syntaxOf(info.Signature) == castSyntax:
		return head + typed[0] + " to " + d.typeText(def.Type)
	default:
		return head + strings.Join(typed, ", ")
	}
}
