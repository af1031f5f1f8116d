package ir

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"hash/maphash"
	"slices"
)

// An interner numbers byte strings from 0, in the order that it first sees them. Unlike a map, it
// allocates nothing once it has been reset.
type interner struct {
	keys  []byte   // end to end
	ends  []uint32 // by number
	slots []int32  // a number plus one, or 0; the length is 0 or a power of two
}

var internSeed = maphash.MakeSeed()

func (t *interner) reset() { t.keys, t.ends, t.slots = t.keys[:0], t.ends[:0], t.slots[:0] }

func (t *interner) key(n int32) []byte {
	if n == 0 {
		return t.keys[:t.ends[0]]
	}
	return t.keys[t.ends[n-1]:t.ends[n]]
}

// slot returns the slot that holds a key, or the empty one where it belongs.
func (t *interner) slot(key []byte) *int32 {
	mask := uint64(len(t.slots) - 1)
	for i := maphash.Bytes(internSeed, key); ; i++ {
		if slot := &t.slots[i&mask]; *slot == 0 || bytes.Equal(t.key(*slot-1), key) {
			return slot
		}
	}
}

func (t *interner) find(key []byte) (n int32, found bool) {
	if len(t.slots) == 0 {
		return 0, false
	}
	n = *t.slot(key)
	return n - 1, n != 0
}

func (t *interner) intern(key []byte) (n int32, added bool) {
	if 2*len(t.ends) >= len(t.slots) {
		t.grow()
	}
	slot := t.slot(key)
	added = *slot == 0
	if added {
		t.keys = append(t.keys, key...)
		t.ends = append(t.ends, uint32(len(t.keys)))
		*slot = int32(len(t.ends))
	}
	return *slot - 1, added
}

func (t *interner) grow() {
	size := max(64, 4*len(t.slots))
	t.slots = slices.Grow(t.slots[:0], size)[:size]
	clear(t.slots)
	for n := range int32(len(t.ends)) {
		*t.slot(t.key(n)) = n + 1
	}
}

// unquote returns what a name or string says. It uses the buffer only if there are escapes.
func unquote(text []byte, buffer *[]byte) []byte {
	if byteAt(text, 0) != '"' {
		return text
	}
	text = text[1 : len(text)-1]
	if bytes.IndexByte(text, '\\') < 0 {
		return text
	}
	out := (*buffer)[:0]
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && byteAt(text, i+1) == '\\':
			out = append(out, c)
			i++
		case c == '\\' && hexBytes[byteAt(text, i+1)] && hexBytes[byteAt(text, i+2)]:
			out, _ = hex.AppendDecode(out, text[i+1:i+3])
			i += 2
		default:
			out = append(out, c)
		}
	}
	*buffer = out
	return out
}

// unquoted returns what the token, a string or a name after its sigil, says.
func (s *scanner) unquoted() string {
	text := s.bytes()
	if s.tok != tString {
		text = text[1:]
	}
	return string(unquote(text, new([]byte)))
}

// quote spells a name as LLVM does.
func quote(name []byte) string {
	if nameBytes.spans(name) && !digitBytes[name[0]] {
		return string(name)
	}
	out := []byte{'"'}
	for _, c := range name {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = fmt.Appendf(out, `\%02X`, c)
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}
