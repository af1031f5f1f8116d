package code

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/facts"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A TypeID numbers a type in a [Pool], from 1.
type TypeID uint16

// A ConstantID numbers a constant in a [Pool], from 1.
type ConstantID int32

// A Pool numbers types and constants, so that equal ones have equal numbers, and remembers what
// was worked out about them. The zero value is ready to use, by one goroutine.
type Pool struct {
	types     []ir.Type
	constants []ir.Constant
	facts     []facts.Fact // of the first so many constants
	byValue   map[string]ConstantID
	bySource  map[string]ConstantID
	// The memos outlast a function, so they go by these numbers of types, which do too.
	serials  map[ir.Type]uint32
	serialOf []uint32 // by TypeID
	literals map[typedLiteral]ConstantID
	folds    map[fold]ConstantID
	key      []byte
}

// These keys have no padding, which makes them quick to hash.
type (
	typedLiteral struct {
		term *pattern.Term
		of   uint64
	}
	fold struct {
		op, data, result uint32
		operands         [MaxOperands]ConstantID
	}
)

// ForgetTypes starts a new function, whose types are numbered afresh. Constants stay.
func (p *Pool) ForgetTypes() { p.types, p.serialOf = p.types[:0], p.serialOf[:0] }

// TypeID numbers a type. It returns 0 if there are too many.
func (p *Pool) TypeID(t ir.Type) TypeID {
	if at := slices.Index(p.types, t); at >= 0 {
		return TypeID(at + 1)
	}
	if len(p.types) == MaxTypes-1 {
		return 0
	}
	serial := remember(&p.serials, t, func() uint32 { return uint32(len(p.serials)) })
	p.types, p.serialOf = append(p.types, t), append(p.serialOf, serial)
	return TypeID(len(p.types))
}

// Serial returns a number for a type that is the same in every function.
func (p *Pool) Serial(id TypeID) uint32 { return p.serialOf[id-1] }

// Type returns the type with a number.
func (p *Pool) Type(id TypeID) ir.Type { return p.types[id-1] }

// Constant returns the constant with a number.
func (p *Pool) Constant(id ConstantID) ir.Constant { return p.constants[id-1] }

// NumConstants returns how many constants are numbered.
func (p *Pool) NumConstants() int { return len(p.constants) }

// Fact returns what holds of a constant.
func (p *Pool) Fact(id ConstantID) facts.Fact {
	for len(p.facts) < int(id) {
		p.facts = append(p.facts, facts.OfConstant(p.constants[len(p.facts)]))
	}
	return p.facts[id-1]
}

// Intern numbers a constant.
func (p *Pool) Intern(c ir.Constant) ConstantID {
	p.key = appendType(p.key[:0], c.Type)
	for _, lane := range c.Lanes {
		p.key = append(p.key, byte(lane.State))
		if lane.State == ir.Defined {
			p.key = append(lane.Bits.Append(p.key, 16), ',')
		}
	}
	return remember(&p.byValue, string(p.key), func() ConstantID {
		p.constants = append(p.constants, c)
		return ConstantID(len(p.constants))
	})
}

func appendType(key []byte, t ir.Type) []byte {
	kind := byte(t.Kind)
	if t.Scalable {
		kind = ^kind
	}
	return binary.LittleEndian.AppendUint64(append(key, kind), uint64(t.Bits)<<32|uint64(t.Lanes))
}

// Operand returns the constant that an operand is, or 0.
func (p *Pool) Operand(f *ir.Function, operand ir.Operand) ConstantID {
	if operand.Value != ir.NoValue || !operand.Type.IsNumber() {
		return 0
	}
	p.key = appendType(p.key[:0], operand.Type)
	if operand.Size != 0 { // its text is a type, whose size depends on the module
		p.key = strconv.AppendUint(p.key, uint64(operand.Size), 10)
	} else {
		p.key = append(p.key, f.Module.File.Text[operand.Span.Start:operand.Span.End]...)
	}
	if id, ok := p.bySource[string(p.key)]; ok { // unlike remember, this does not copy the key
		return id
	}
	return remember(&p.bySource, string(p.key), func() ConstantID { return p.internIf(f.Constant(operand)) })
}

// Literal returns a pattern's number in a type, or 0 if the type cannot hold it.
func (p *Pool) Literal(number *pattern.Term, t TypeID) ConstantID {
	return remember(&p.literals, typedLiteral{number, uint64(p.Serial(t))}, func() ConstantID {
		return p.internIf(number.Literal.Constant(p.Type(t)))
	})
}

// Fold returns the constant that a pure operator gives, or 0 if none is exactly equivalent.
func (p *Pool) Fold(label Label, operands [MaxOperands]ConstantID) ConstantID {
	if label.Accuracy() != 0 { // like an approximating flag, it leaves the result to choice
		return 0
	}
	key := fold{uint32(label.Op), label.Data % (1 << accuracyShift), p.Serial(label.Type()), operands}
	return remember(&p.folds, key, func() ConstantID {
		values := make([]ir.Constant, label.Op.Arity())
		for i := range values {
			values[i] = p.Constant(operands[i])
		}
		return p.internIf(sem.Fold(label.Op, label.Predicate(), label.Flags(), p.Type(label.Type()), values...))
	})
}

// Opposite returns a constant with an involution applied, or 0. The pool must have numbered its type.
func (p *Pool) Opposite(id ConstantID, involution ir.Op) ConstantID {
	return p.Fold(Bare(involution, p.TypeID(p.Constant(id).Type)), [MaxOperands]ConstantID{id})
}

// Resembles reports whether a constant is the splat want, but for some undef or poison lanes.
func (p *Pool) Resembles(id, want ConstantID) bool {
	lanes := p.Constant(id).Lanes
	return want != 0 && p.Constant(want).IsSplat() && len(lanes) > 1 && !slices.ContainsFunc(lanes, func(l ir.Lane) bool {
		return l.State == ir.Defined && !l.Equal(p.Constant(want).Lanes[0])
	})
}

func (p *Pool) internIf(c ir.Constant, ok bool) ConstantID {
	if !ok {
		return 0
	}
	return p.Intern(c)
}

func remember[Key comparable, Value ~int32 | uint32](memo *map[Key]Value, key Key, compute func() Value) Value {
	value, ok := (*memo)[key]
	if !ok {
		if *memo == nil {
			*memo = map[Key]Value{}
		}
		value = compute()
		(*memo)[key] = value
	}
	return value
}
