package ir

import (
	"math/big"
	"strings"
)

// maxLiteral is the most bytes of one lane that are converted, since that takes quadratic time.
const maxLiteral = 20_000

// Constant returns an operand's value if it is a literal of a number type. It returns false for
// locals, globals, constant expressions, and a float whose value is in doubt.
func (f *Function) Constant(use Operand) (c Constant, ok bool) {
	if use.Size != 0 {
		return use.sizeConstant(), true
	}
	if use.Value != NoValue || !use.Type.IsNumber() || use.Span.Start == use.Span.End {
		return Constant{}, false
	}
	defer catch(new(error)) // the operand may not be one of f's
	p := f.parserAt(use.Span)
	if !p.constant(use.Type) {
		return Constant{}, false
	}
	lanes := make([]Lane, len(p.lanes))
	for i, lane := range p.lanes {
		lanes[i], ok = parseLane(f.Module.bytes(lane.span), use.Type.Element())
		if !ok {
			return Constant{}, false
		}
	}
	return NewConstant(use.Type, lanes...), true
}

func parseLane(text []byte, t Type) (Lane, bool) {
	var bits *big.Int
	switch string(text) {
	case "undef":
		return Lane{State: Undef}, true
	case "poison":
		return Lane{State: Poison}, true
	case "zeroinitializer", "false":
		bits = new(big.Int)
	case "true":
		bits = big.NewInt(1)
	default:
		if len(text) > maxLiteral {
			return Lane{}, false
		}
		if t.IsFloat() {
			bits = parseFloat(text, t.Kind)
		} else {
			bits = parseInt(text, t)
		}
	}
	return Lane{Bits: bits}, bits != nil
}

// parseInt returns an integer literal modulo 2^width, or nil.
func parseInt(text []byte, t Type) *big.Int {
	digits, base := string(text), 10
	if text[0] == 'u' || text[0] == 's' {
		digits, base = digits[len("u0x"):], 16
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return nil
	}
	if text[0] == 's' && n.Sign() != 0 { // LLVM takes the highest set bit for the sign
		n.Sub(n, powerOfTwo(n.BitLen()))
	}
	if n.Sign() < 0 || n.BitLen() > int(t.Bits) {
		n.Mod(n, powerOfTwo(int(t.Bits)))
	}
	return n
}

func powerOfTwo(n int) *big.Int { return new(big.Int).SetBit(new(big.Int), n, 1) }

// laneIsFilled reports whether an integer literal has every bit set, or has none.
func (m *Module) laneIsFilled(lane lexeme, t Type, set bool) bool {
	text := m.bytes(lane.span)
	switch {
	case lane.tok == tConstant:
		return set && string(text) == "true" || !set && (string(text) == "false" || string(text) == "zeroinitializer")
	case lane.tok != tInt:
		return false
	case lane.number == notNumber:
		parsed, ok := parseLane(text, t.Element())
		if ok && set {
			return parsed.Bits.Add(parsed.Bits, big.NewInt(1)).BitLen() > int(t.Bits)
		}
		return ok && parsed.Bits.Sign() == 0
	}
	n := lane.number // the distance from the value sought, whose low bits must be clear
	if set && text[0] == '-' {
		n--
	} else if set {
		n++
	}
	return n == 0 || t.Bits < 64 && n<<(64-t.Bits) == 0
}

// mostSpelledLanes is the length of the longest vector in any machine's registers.
const mostSpelledLanes = 256

// String spells the constant, without its type, so that every LLVM from 14 on can read it. Only a
// splat too long for any machine is written as "splat", so that it does not cost by the lane.
func (c Constant) String() string { return c.text(c.Type.Lanes > mostSpelledLanes) }

func (c Constant) text(hasSplat bool) string {
	t, first := c.Type, c.Lanes[0]
	uniform := len(c.Lanes) == 1
	element := t.Element().String() + " "
	switch {
	case !t.IsVector() || uniform && first.State != Defined:
		return first.text(t)
	case uniform && first.Bits.Sign() == 0:
		return "zeroinitializer"
	case uniform && hasSplat:
		return "splat (" + element + first.text(t) + ")"
	case t.Scalable:
		filler := t.String() + " poison, "
		return "shufflevector (" + t.String() + " insertelement (" + filler + element + first.text(t) + ", i32 0), " +
			filler + t.WithElement(IntType(32)).String() + " zeroinitializer)"
	}
	lanes := make([]string, t.Lanes)
	for i := range lanes {
		lanes[i] = element + c.Lane(i).text(t)
	}
	return "<" + strings.Join(lanes, ", ") + ">"
}

func (l Lane) text(t Type) string {
	switch {
	case l.State == Undef:
		return "undef"
	case l.State == Poison:
		return "poison"
	case t.IsFloat():
		return floatText(l.Bits, t.Kind)
	case t.Bits == 1 && l.Bits.Sign() == 0:
		return "false"
	case t.Bits == 1:
		return "true"
	case l.Bits.BitLen() == int(t.Bits):
		return new(big.Int).Sub(l.Bits, powerOfTwo(int(t.Bits))).String()
	default:
		return l.Bits.String()
	}
}
