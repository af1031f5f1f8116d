package ir

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// newFloatsSince is the first LLVM to write f0x literals, named infinities and denormal_fpenv.
const newFloatsSince = 23

// findVersion sets the module's version to the latest that !llvm.ident or the syntax points to.
func (r *reader) findVersion() {
	m := r.m
	for _, ident := range m.idents() {
		version, doubt := producerVersion(ident)
		m.Version, m.sureVersion = max(m.Version, version), max(m.sureVersion, version-doubt)
	}
	if m.Version < newFloatsSince && (r.sawFloatEnvironment || m.hasNewFloats()) {
		m.Version, m.sureVersion = newFloatsSince, newFloatsSince-1
	}
}

// ForVersion returns the same module, with edits that are printed for a given LLVM, whatever wrote it.
// Version 0 changes nothing.
func (m *Module) ForVersion(version int) *Module {
	if version == 0 {
		return m
	}
	fixed := *m
	fixed.Version, fixed.sureVersion, fixed.fixedVersion = version, version, true
	return &fixed
}

func (m *Module) idents() (idents []string) {
	for _, node := range m.NamedNodes("llvm.ident") {
		for s := m.scan(node); s.tok != tEOF; s.next() {
			if s.tok == tString {
				idents = append(idents, s.unquoted())
			}
		}
	}
	return idents
}

// producerVersion returns the LLVM behind a compiler's description of itself, or 0, and by how many
// versions its syntax may lag behind that.
func producerVersion(ident string) (version, doubt int) {
	product, release, _ := strings.Cut(ident, " version ")
	major, end := decimal([]byte(release), 0)
	minor, _ := decimal([]byte(release), end+1)
	isProduct := func(name string) bool { return strings.HasSuffix(product, name) }
	switch {
	case major > 999 || minor > 999:
		return 0, 0
	case isProduct("rustc") && major == 1:
		return rustVersion(int(minor)), 2 // a distribution may build it with an older LLVM
	case strings.HasPrefix(product, "Apple"):
		return appleVersion(int(major)), 1
	case !isProduct("clang") && !isProduct("flang") && !isProduct("LLVM"):
		return 0, 0
	case major >= 18 && minor == 0: // a snapshot from before the release, which is N.1
		return int(major), 1
	default:
		return int(major), 0
	}
}

// rustVersion returns the LLVM that Rust 1.minor ships with.
func rustVersion(minor int) int {
	first := []int{60, 65, 70, 73, 78, 82, 87, 91, 95} // with LLVM 14, 15 and so on
	reached, _ := slices.BinarySearch(first, minor+1)
	// Beyond the table, LLVM releases about once for every four of Rust.
	return 13 + reached + max(0, minor-first[len(first)-1])/4
}

// appleVersion returns the LLVM that the first release of an Apple clang was based on.
func appleVersion(major int) int {
	switch major {
	case 15, 16:
		return major + 1
	case 17:
		return 19
	default:
		return major
	}
}

// hasNewFloats reports whether the text has a float literal that LLVM 22 cannot read. It scans the
// tokens only if a quick search finds something like it, which may be in a name or a comment. No such
// search can tell a decimal that needs rounding, so those count only where no ident names a version.
func (m *Module) hasNewFloats() (found bool) {
	if !mayHaveNewFloats(m.File.Text) && (m.Version != 0 || !mayHaveDecimals(m.File.Text)) {
		return false
	}
	defer catch(new(error)) // a fault in a body is for ParseFunction to report
	kind := Double          // a literal has the last float type before it
	for s := m.scan(m.whole()); s.tok != tEOF; s.next() {
		switch {
		case s.tok == tType && s.word.kind >= Half:
			kind = s.word.kind
		case s.tok == tFloat:
			notation := floatNotationOf(s.bytes(), Void)
			if notation >= bitsNotation || notation == decimalNotation && needsRounding(s.bytes(), kind) {
				return true
			}
		}
	}
	return false
}

func mayHaveDecimals(text []byte) bool {
	for end := range occurrences(text, ".") {
		start := end - 1
		for digitBytes[byteAt(text, start-1)] {
			start--
		}
		if before := byteAt(text, start-1); start < end-1 && (before == '-' || before == '+' || spaceBytes[before]) {
			return true
		}
	}
	return false
}

func mayHaveNewFloats(text []byte) bool {
	for end := range occurrences(text, "x") {
		if byteAt(text, end-2) == '0' && (byteAt(text, end-3) == 'f' || byteAt(text, hexBytes.skip(text, end)) == '.') {
			return true
		}
	}
	for _, sign := range []string{"+", "-"} {
		for end := range occurrences(text, sign) {
			follows := func(name string) bool { return hasPrefix(text[end:], name) }
			if spaceBytes[byteAt(text, end-2)] && slices.ContainsFunc([]string{"inf", "nan", "qnan", "snan"}, follows) {
				return true
			}
		}
	}
	return false
}

// occurrences yields the end of each occurrence of a string.
func occurrences(text []byte, what string) iter.Seq[int] {
	return func(yield func(int) bool) {
		needle := []byte(what)
		for end := 0; ; {
			n := bytes.Index(text[end:], needle)
			end += n + len(what)
			if n < 0 || !yield(end) {
				return
			}
		}
	}
}
