package ir

import "bytes"

// A Promise is what the attributes and metadata on a definition say of its value.
type Promise struct {
	NoUndef bool    // it is neither undef nor poison
	Ranges  []Range // if there are any, a lane outside them all is poison
}

// A Range holds the integers from Low up to, but without, End. It may wrap around.
type Range struct{ Low, End uint64 }

// Promise reads noundef, range, !noundef and !range from an argument, a load or the result of a call.
// It leaves out the ranges of integers wider than 64 bits.
func (f *Function) Promise(v ValueID) Promise {
	var promise Promise
	in := &f.Instrs[v]
	text := f.Module.bytes(in.Span)
	if !bytes.Contains(text, []byte("noundef")) && !bytes.Contains(text, []byte("range")) {
		return promise
	}
	// The attributes of a call's operands are in brackets, which are skipped whole.
	for s := f.Module.scan(in.Span); s.tok != tEOF; s.skipToken() {
		switch string(s.bytes()) {
		case "noundef", "!noundef":
			promise.NoUndef = true
		case "range":
			s.next()
			promise.Ranges = readRanges(s, in.Type)
		case "!range":
			s.next()
			node := f.Module.scan(f.Module.nodeText(Span{uint32(s.start), in.Span.End}))
			promise.Ranges = readRanges(node, in.Type)
		}
	}
	return promise
}

// readRanges reads pairs of bounds up to the first closing bracket, or returns nil if any is in doubt.
func readRanges(s scanner, t Type) []Range {
	if !t.IsInt() || t.Bits > 64 {
		return nil
	}
	var bounds []uint64
	for ; s.tok != tEOF && !s.tok.closes(); s.next() {
		switch {
		case s.tok == tType && (s.word != &intWord || s.number != uint64(t.Bits)):
			return nil
		case s.tok == tInt || s.tok == tConstant:
			lane, ok := parseLane(s.bytes(), t.Element())
			if !ok || lane.State != Defined {
				return nil
			}
			bounds = append(bounds, lane.Bits.Uint64())
		}
	}
	var ranges []Range
	for i := 1; i < len(bounds); i += 2 {
		ranges = append(ranges, Range{bounds[i-1], bounds[i]})
	}
	return ranges
}

// IsAddress reports whether an operand is null or names a global, so that it is never undef or poison.
func (f *Function) IsAddress(use Operand) bool {
	text := f.Module.bytes(use.Span)
	return byteAt(text, 0) == '@' || string(text) == "null"
}
