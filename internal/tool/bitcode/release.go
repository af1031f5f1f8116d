package bitcode

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// What LLVM's BitCodeFormat.rst says of the start of a file.
const (
	wrapperMagic        = "\xDE\xC0\x17\x0B"
	wrapperOffsetField  = 8
	identificationBlock = 13
	unabbreviatedRecord = 3
	char6               = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
	// stringAbbreviationBits is the size of the definition of [literal 1, array, char6], after its ID.
	stringAbbreviationBits = 5 + (1 + 8) + (1 + 3) + (1 + 3)
)

// Release returns the major release of the LLVM that wrote some bitcode, or 0 if it does not say.
func Release(code []byte) (release int) {
	if bytes.HasPrefix(code, []byte(wrapperMagic)) && len(code) >= wrapperOffsetField+4 {
		code = code[min(uint64(binary.LittleEndian.Uint32(code[wrapperOffsetField:])), uint64(len(code))):]
	}
	if _, err := fmt.Sscanf(producer(code), "LLVM%d.", &release); err != nil || release < 0 {
		return 0
	}
	return release
}

// producer returns the start of the first string in the first block, such as "LLVM22.1.8".
func producer(code []byte) string {
	const enough = 10
	r := bitReader{data: code, at: 32 + 2} // past the magic, and the ID that enters a block
	if r.variable(8) != identificationBlock {
		return ""
	}
	idBits := min(r.variable(4), 32)
	r.at = 3*32 + idBits + stringAbbreviationBits
	character := func() byte { return char6[r.fixed(6)] }
	if r.fixed(idBits) == unabbreviatedRecord { // rustc's has a hyphen, which char6 lacks
		r.variable(6) // the record's code
		character = func() byte { return byte(r.variable(6)) }
	}
	text := make([]byte, min(r.variable(6), enough))
	for i := range text {
		text[i] = character()
	}
	return string(text)
}

// A bitReader reads numbers from the lowest bit up, and zeros past the end.
type bitReader struct {
	data []byte
	at   uint
}

func (r *bitReader) fixed(width uint) (n uint) {
	for i := range width {
		if r.at/8 < uint(len(r.data)) {
			n |= uint(r.data[r.at/8]>>(r.at%8)&1) << i
		}
		r.at++
	}
	return n
}

// variable reads chunks whose top bit says that another follows.
func (r *bitReader) variable(width uint) (n uint) {
	for shift, more := uint(0), true; more && shift < 32; shift += width - 1 {
		n |= r.fixed(width-1) << shift
		more = r.fixed(1) == 1
	}
	return n
}
