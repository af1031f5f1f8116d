package ir

// A token is a kind of lexeme.
type token uint8

const (
	tEOF token = iota

	tLocal    // %x
	tResult   // %x, where "=" follows
	tGlobal   // @x
	tComdat   // $x
	tSummary  // ^1
	tLabel    // x:
	tNode     // !1
	tMetadata // !x
	tBang     // the ! of !{ and !"
	tGroup    // #1
	tRecord   // #dbg_value

	tInt
	tFloat // also anything else that begins like a number
	tString
	tBytes // c"x"

	tWord      // one that the reader does not know
	tAttribute // of a function, parameter or result
	tKeyword   // any other that may continue an instruction or a global
	tOpcode
	tType
	tFlag
	tConstant // a word that is or begins a constant

	tComma
	tEquals
	tStar
	tOther

	// Each closing bracket follows its opening one.
	tOpenParen
	tCloseParen
	tOpenSquare
	tCloseSquare
	tOpenBrace
	tCloseBrace
	tOpenAngle
	tCloseAngle
)

func (t token) isWord() bool { return t >= tWord && t <= tConstant }
func (t token) opens() bool  { return t >= tOpenParen && (t-tOpenParen)%2 == 0 }
func (t token) closes() bool { return t >= tOpenParen && (t-tOpenParen)%2 == 1 }

// punctuation gives the token that a byte is by itself, or tEOF.
var punctuation = [256]token{
	',': tComma, '=': tEquals, '*': tStar, '|': tOther, ':': tOther,
	'(': tOpenParen, ')': tCloseParen, '[': tOpenSquare, ']': tCloseSquare,
	'{': tOpenBrace, '}': tCloseBrace, '<': tOpenAngle, '>': tCloseAngle,
}

// A byteSet is a set of bytes, as a table.
type byteSet [256]bool

func setOf(members string) (set byteSet) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

const (
	digits         = "0123456789"
	nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-$._" + digits
)

var (
	nameBytes  = setOf(nameCharacters)
	digitBytes = setOf(digits)
	hexBytes   = setOf("abcdefABCDEF" + digits)
	blankBytes = setOf(" \t")
	spaceBytes = setOf(" \t\r\n")
	gapBytes   = setOf(" \t\r\n;/")                      // those that begin a space or a comment
	plainBytes = setOf(nameCharacters + " \t\r\n,=*|:+") // those that are never a fault, and open nothing
)

// skip returns the offset of the first byte from i on that is not in the set.
func (set *byteSet) skip(text []byte, i int) int {
	for uint(i) < uint(len(text)) && set[text[i]] {
		i++
	}
	return i
}

// spans reports whether text has at least one byte, and only those of the set.
func (set *byteSet) spans(text []byte) bool { return len(text) > 0 && set.skip(text, 0) == len(text) }

// byteAt returns text[i], or 0 outside the text.
func byteAt(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func isNewline(c byte) bool { return c == '\n' || c == '\r' }
