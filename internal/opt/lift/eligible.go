package lift

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// canLift reports whether rules may touch an instruction.
func (l *Lifter) canLift(v ir.ValueID) bool {
	in, attributes := &l.f.Instrs[v], l.f.Attributes
	// Values cannot move freely across a suspend: the coroutine may resume on another thread, where a
	// thread-local has another address, and what follows the suspend may run when the frame is gone.
	if attributes.Presplit {
		return false
	}
	if !in.Op.Pure() && in.Op != ir.Phi || l.values[v].barred || l.pool.TypeID(in.Type) == 0 {
		return false
	}
	touchesFloats := in.Type.IsFloat()
	for _, operand := range l.f.Operands(v) {
		touchesFloats = touchesFloats || operand.Type.IsFloat()
		// After a statepoint, only the relocated pointer may be used, so a pointer's users must stay put.
		if attributes.Collected && operand.Type.Kind == ir.Pointer {
			return false
		}
		if isUnproved(in, operand) || l.pool.TypeID(operand.Type) == 0 || in.Op == ir.Phi && !l.canChangeEdge(operand) {
			return false
		}
	}
	readsDenormals := in.Op.Is(ir.Arithmetic) || in.Op == ir.FCmp
	if touchesFloats && (attributes.StrictFP || attributes.UnevenDenormals && readsDenormals) {
		return false
	}
	_, numbered := l.accuracyOf(in)
	return numbered && (in.Op != ir.Phi || len(l.f.Operands(v)) > 0 && l.f.CanInsertBefore(l.terminator(in.Block)))
}

// isUnproved is true of ppc_fp128's arithmetic and bits. It is a pair of doubles, each with a sign,
// and no rule is proved for it.
func isUnproved(in *ir.Instr, operand ir.Operand) bool {
	isPair := operand.Type.Kind == ir.PPCFP128 || in.Type.Kind == ir.PPCFP128
	return isPair && in.Op != ir.FNeg && in.Op != ir.Select && in.Op != ir.Phi
}

// canChangeEdge reports whether a phi may get another input. An invoke's result exists only on its
// edge, where no instruction fits. A constant expression may trap, up to LLVM 14, so it must not be
// computed on the way to another block.
func (l *Lifter) canChangeEdge(input ir.Operand) bool {
	if input.Value == ir.NoValue && len(l.f.Blocks[input.From].Successors) > 1 && l.isExpression(input) {
		return false
	}
	end := l.terminator(input.From)
	return l.flow.Reachable(input.From) && input.Value != end && l.f.CanInsertBefore(end)
}

func (l *Lifter) isExpression(operand ir.Operand) bool {
	text := l.f.Module.File.Text[operand.Span.Start:operand.Span.End]
	return slices.Contains(text, '(') && l.pool.Operand(l.f, operand) == 0
}

func (l *Lifter) accuracyOf(in *ir.Instr) (code.Accuracy, bool) {
	if in.Accuracy == 0 {
		return 0, true
	}
	if !slices.Contains(l.accuracies, in.Accuracy) && len(l.accuracies) < int(code.MaxAccuracy) {
		l.accuracies = append(l.accuracies, in.Accuracy)
	}
	at := slices.Index(l.accuracies, in.Accuracy)
	return code.Accuracy(at + 1), at >= 0
}

// Accuracy returns the !fpmath of the function that a label's accuracy stands for.
func (l *Lifter) Accuracy(a code.Accuracy) int32 {
	if a == 0 {
		return 0
	}
	return l.accuracies[a-1]
}
