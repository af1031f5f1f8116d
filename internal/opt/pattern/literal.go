package pattern

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

type literalKind uint8

const (
	integer literalKind = iota
	decimal
	width   // the bits in a lane
	topBit  // one less
	signBit // the least signed number
	poison
)

// A Literal is a number written in a pattern. It takes its type from where it stands.
type Literal struct {
	kind    literalKind
	integer int64
	decimal uint64 // the bits of a float64, so that 0.0 and -0.0 compare unequal
}

var namedLiterals = map[string]Literal{
	"false": {}, "true": {integer: 1}, "width": {kind: width}, "topbit": {kind: topBit}, "signbit": {kind: signBit},
	"poison": {kind: poison},
	"+inf":   {kind: decimal, decimal: math.Float64bits(math.Inf(1))},
	"-inf":   {kind: decimal, decimal: math.Float64bits(math.Inf(-1))},
}

// ParseLiteral reads an integer, a float, which has a point, or the name of a number.
func ParseLiteral(word string) (Literal, bool) {
	if named, ok := namedLiterals[word]; ok {
		return named, true
	}
	if word == "" || word[0] != '-' && (word[0] < '0' || word[0] > '9') {
		return Literal{}, false
	}
	if strings.Contains(word, ".") {
		value, err := strconv.ParseFloat(word, 64)
		return Literal{kind: decimal, decimal: math.Float64bits(value)}, err == nil
	}
	value, err := strconv.ParseInt(word, 0, 64)
	return Literal{integer: value}, err == nil
}

// IsFloat reports whether l is a float.
func (l Literal) IsFloat() bool { return l.kind == decimal }

// IsPoison reports whether l is poison, which suits integers and floats alike.
func (l Literal) IsPoison() bool { return l.kind == poison }

// Constant returns l in every lane of a type, unless the type cannot hold it exactly.
func (l Literal) Constant(t ir.Type) (ir.Constant, bool) {
	if l.kind == poison {
		return ir.NewConstant(t, ir.Lane{State: ir.Poison}), t.IsNumber()
	}
	if l.kind == decimal && t.IsFloat() {
		return ir.FloatConstant(t, math.Float64frombits(l.decimal))
	}
	if l.kind == decimal || !t.IsInt() {
		return ir.Constant{}, false
	}
	value := big.NewInt(l.integer)
	switch l.kind {
	case width:
		value.SetInt64(int64(t.Bits))
	case topBit:
		value.SetInt64(int64(t.Bits) - 1)
	case signBit:
		value.SetBit(value, int(t.Bits)-1, 1)
	}
	fits := value.BitLen() <= int(t.Bits)
	if value.Sign() < 0 {
		fits = new(big.Int).Not(value).BitLen() < int(t.Bits)
	}
	return ir.Splat(t, value), fits
}
