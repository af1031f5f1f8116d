package sem

import "github.com/eqsat-go/eqsat/ir"

// reductionSteps has the binary operator that each reduction repeats.
var reductionSteps = [ir.NumOps]ir.Op{
	ir.ReduceAdd: ir.Add, ir.ReduceAnd: ir.And, ir.ReduceOr: ir.Or,
	ir.ReduceSMin: ir.SMin, ir.ReduceSMax: ir.SMax, ir.ReduceUMin: ir.UMin, ir.ReduceUMax: ir.UMax,
	ir.ReduceFMin: ir.MinNum, ir.ReduceFMax: ir.MaxNum, ir.ReduceFMinimum: ir.Minimum, ir.ReduceFMaximum: ir.Maximum,
}

func (m *Machine[B, C]) acrossLanes(o *Operation, result []Lane[B, C], operands [][]Lane[B, C]) {
	switch vector := operands[0]; o.Op {
	case ir.Recast:
		m.recast(result, vector, o.Result.Bits)
	case ir.Shuffle:
		for i, index := range operands[2] {
			result[i] = m.laneAt(vector, operands[1], index)
		}
	case ir.Extract:
		result[0] = m.laneAt(vector, nil, operands[1][0])
	case ir.Insert:
		m.insert(result, vector, operands[1][0], operands[2][0])
	default:
		result[0] = m.reduce(o, vector)
	}
}

// isIndex compares as whole numbers, since a narrow index cannot name a late lane.
func (m *Machine[B, C]) isIndex(index B, i int) C {
	width := max(m.Width(index), 32)
	return m.Equal(m.Extend(index, width, false), m.Literal(Int(width, int64(i))))
}

// laneAt indexes two vectors laid end to end, and gives poison beyond them.
func (m *Machine[B, C]) laneAt(first, second []Lane[B, C], index Lane[B, C]) Lane[B, C] {
	at := func(i int) Lane[B, C] {
		if i < len(first) {
			return first[i]
		}
		return second[i-len(first)]
	}
	count := len(first) + len(second)
	if known, ok := m.Known(index.Bits); ok && known.wide == nil && known.low < uint64(count) {
		return m.poisonIf(at(int(known.low)), index.Poison)
	}
	result := Lane[B, C]{first[0].Bits, m.Truth(true)}
	for i := range count {
		result = m.Pick(m.isIndex(index.Bits, i), at(i), result)
	}
	return m.poisonIf(result, index.Poison)
}

func (m *Machine[B, C]) insert(result, vector []Lane[B, C], element, index Lane[B, C]) {
	inRange := m.no
	for i := range result {
		here := m.isIndex(index.Bits, i)
		result[i], inRange = m.Pick(here, element, vector[i]), m.Or(inRange, here)
	}
	for i := range result {
		result[i] = m.poisonIf(result[i], m.Or(index.Poison, m.Not(inRange)))
	}
}

// recast cuts the bits of a value into lanes of another width. A lane is poison if any bit of it is.
func (m *Machine[B, C]) recast(result, source []Lane[B, C], width uint32) {
	significance := func(i, count int) int {
		if m.BigEndian {
			return count - 1 - i
		}
		return i
	}
	sourceWidth := m.Width(source[0].Bits)
	for i := range result {
		start := uint32(significance(i, len(result))) * width
		for done := uint32(0); done < width; {
			piece, low := source[significance(int((start+done)/sourceWidth), len(source))], (start+done)%sourceWidth
			size := min(sourceWidth-low, width-done)
			piece.Bits = m.Extract(piece.Bits, low, size)
			if done > 0 {
				piece = Lane[B, C]{m.Concat(piece.Bits, result[i].Bits), m.Or(piece.Poison, result[i].Poison)}
			}
			result[i], done = piece, done+size
		}
	}
}

func (m *Machine[B, C]) reduce(o *Operation, vector []Lane[B, C]) Lane[B, C] {
	step := Operation{Op: reductionSteps[o.Op], Flags: o.Flags, Result: o.Result, Operand: o.Result}
	result := vector[0]
	if len(vector) == 1 && o.Result.IsFloat() {
		return m.Scalar(&step, result, result, result) // one lane still meets the flags and the NaN rules
	}
	for _, lane := range vector[1:] {
		result = m.Scalar(&step, result, lane, lane)
	}
	return result
}
