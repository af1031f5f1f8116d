package ir

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A floatNotation is a way to write a float.
type floatNotation uint8

const (
	notFloat        floatNotation = iota
	decimalNotation               // 1.5e+00
	doubleNotation                // 0x3FF8000000000000: a double's bits, whatever the type
	taggedNotation                // 0xH3E00: the type's own bits, after its letter

	// Those that LLVM 22 cannot read:
	bitsNotation  // f0x3E00
	hexNotation   // 0x1.8p+0
	namedNotation // +inf, -qnan, +snan(0x1), +nan(0x1)
)

var floatTags = [...]byte{Half: 'H', BFloat: 'R', X86FP80: 'K', FP128: 'L', PPCFP128: 'M', Float8: 0}

// floatNotationOf returns how a token writes a float of a kind, or notFloat if it is malformed.
func floatNotationOf(text []byte, kind Kind) floatNotation {
	unsigned := text
	if text[0] == '+' || text[0] == '-' {
		unsigned = text[1:]
	}
	switch {
	case hasPrefix(text, "f0x") && hexBytes.spans(text[3:]):
		return bitsNotation
	case hasPrefix(text, "0x") && hexBytes.spans(text[2:]):
		return doubleNotation
	case hasPrefix(text, "0x") && len(text) > 3 && text[2] == floatTags[kind] && hexBytes.spans(text[3:]):
		return taggedNotation
	case hasPrefix(unsigned, "0x") && isScientific(unsigned[2:], &hexBytes, 'p'):
		return hexNotation
	case isScientific(unsigned, &digitBytes, 'e'):
		return decimalNotation
	}
	switch name, _, _ := bytes.Cut(unsigned, []byte("(")); string(name) {
	case "inf", "qnan", "snan", "nan":
		return namedNotation
	default:
		return notFloat
	}
}

// isScientific reports whether text is digits, a point, any more digits, and perhaps an exponent.
func isScientific(text []byte, digits *byteSet, exponentMark byte) bool {
	point := digits.skip(text, 0)
	if point == 0 || byteAt(text, point) != '.' {
		return false
	}
	rest := text[digits.skip(text, point+1):]
	if len(rest) == 0 {
		return true
	}
	exponent := rest[1:]
	if sign := byteAt(exponent, 0); sign == '+' || sign == '-' {
		exponent = exponent[1:]
	}
	return rest[0]|0x20 == exponentMark && digitBytes.spans(exponent)
}

// parseFloat returns the bits of a float literal, or nil if LLVM would refuse it or its value is in
// doubt. Digits are rounded to the type, as LLVM 23 does; earlier ones refuse any that need it.
func parseFloat(text []byte, kind Kind) *big.Int {
	width := int(floatFormats[kind].bits)
	switch floatNotationOf(text, kind) {
	case decimalNotation:
		if kind == Float || kind == Double {
			return parseNative(string(text), kind)
		}
		return parseRounded(string(text), kind)
	case doubleNotation:
		if bits := parseHex(text[2:], 64); bits != nil {
			return convertFloat(bits, Double, kind)
		}
	case taggedNotation:
		if width > 64 && 4*len(text[3:]) != width { // LLVM pads these in the middle
			return nil
		}
		return swapHalvesIf(kind == FP128, parseHex(text[3:], width))
	case bitsNotation:
		return swapHalvesIf(kind == PPCFP128, parseHex(text[3:], width))
	case hexNotation:
		return parseRounded(string(text), kind)
	case namedNotation:
		return parseNamed(string(text), kind)
	}
	return nil
}

func parseHex(text []byte, width int) *big.Int {
	n, ok := new(big.Int).SetString(string(text), 16)
	if !ok || n.BitLen() > width {
		return nil
	}
	return n
}

// swapHalvesIf converts 128 bits to or from the notations that put the low half first: 0xL for an
// fp128, and f0x for a ppc_fp128.
func swapHalvesIf(swap bool, bits *big.Int) *big.Int {
	if !swap || bits == nil {
		return bits
	}
	low := lowBits(bits, 64)
	return low.Or(low.Lsh(low, 64), new(big.Int).Rsh(bits, 64))
}

// parseNative is a quick [parseRounded] for the two formats that Go has.
func parseNative(text string, kind Kind) *big.Int {
	v, err := strconv.ParseFloat(text, int(floatFormats[kind].bits))
	switch {
	case err != nil:
		return nil
	case kind == Float:
		return big.NewInt(int64(math.Float32bits(float32(v))))
	default:
		return doubleBits(v)
	}
}

func parseRounded(text string, kind Kind) *big.Int {
	const mostExponentBytes = len("e-16494") // a longer one would only take time to refuse
	if mark := strings.LastIndexAny(text, "eEpP"); mark >= 0 && len(text)-mark > mostExponentBytes {
		return nil
	}
	value, ok := new(big.Rat).SetString(text)
	if !ok {
		return nil
	}
	format := kind
	if kind == PPCFP128 { // only its leading double is worked out
		format = Double
	}
	x, exact := floatLayouts[format].round(value.Abs(value))
	if kind == PPCFP128 && !exact {
		return nil
	}
	x.negative = text[0] == '-'
	return x.encode(kind)
}

// parseNamed reads an infinity or a NaN. A payload is what lies below the quiet bit.
func parseNamed(text string, kind Kind) *big.Int {
	x := exactFloat{negative: text[0] == '-', significand: new(big.Int)}
	name, payload, hasPayload := strings.Cut(strings.TrimSuffix(text[1:], ")"), "(0x")
	switch {
	case name == "inf":
	case name == "qnan" && !hasPayload:
		x.significand, x.exponent = big.NewInt(1), -1
	case name == "qnan" || !hasPayload || kind == PPCFP128:
		return nil
	default:
		quiet := floatLayouts[kind].fraction - 1
		x.significand, x.exponent = parseHex([]byte(payload), quiet), -quiet-1
		if x.significand == nil || name == "snan" && x.significand.Sign() == 0 {
			return nil
		}
		if name == "nan" {
			x.significand.SetBit(x.significand, quiet, 1)
		}
	}
	return x.encode(kind)
}

// needsRounding reports whether a decimal literal is one that no LLVM before 23 reads. Those parse it
// as a double, which a narrower type must hold exactly, and which a wider one does not take at all.
func needsRounding(text []byte, kind Kind) bool {
	wide := parseNative(string(text), Double)
	return floatFormats[kind].bits > 64 || wide != nil && convertFloat(wide, Double, kind) == nil
}

// floatText spells a float as LLVM 22 does, which LLVM 23 still reads.
func floatText(bits *big.Int, kind Kind) string {
	if tag := floatTags[kind]; tag != 0 {
		return fmt.Sprintf("0x%c%0*X", tag, int(floatFormats[kind].bits/4), swapHalvesIf(kind == FP128, bits))
	}
	wide := convertFloat(bits, kind, Double).Uint64()
	if v := math.Float64frombits(wide); !math.IsNaN(v) && !math.IsInf(v, 0) {
		text := strconv.FormatFloat(v, 'e', 6, 64)
		if back, _ := strconv.ParseFloat(text, 64); back == v {
			return text
		}
	}
	return fmt.Sprintf("0x%X", wide)
}
