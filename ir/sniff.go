package ir

import (
	"path"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
)

// IsBitcode reports whether data begins as LLVM bitcode does, bare or in its wrapper.
func IsBitcode(data []byte) bool {
	return hasPrefix(data, "BC\xC0\xDE") || hasPrefix(data, "\xDE\xC0\x17\x0B")
}

const compileHelp = "compile the source to IR with clang -O2 -S -emit-llvm"

// foreignFormats are the files that are mistaken for IR, by their first bytes.
var foreignFormats = []struct {
	prefixes   []string
	what, help string
}{
	{
		[]string{
			"\x7FELF", "\xCF\xFA\xED\xFE", "\xCE\xFA\xED\xFE", "\xCA\xFE\xBA\xBE", "\x00asm",
			"\x64\x86", "\x64\xAA", "\x4C\x01", "MZ",
		},
		"an object file or executable", compileHelp,
	},
	{[]string{"!<arch>\n", "!<thin>\n"}, "an archive of object files", compileHelp},
	{[]string{"\x1F\x8B", "\x28\xB5\x2F\xFD", "\xFD7zXZ", "PK\x03\x04"}, "a compressed file", "unpack it first"},
	{[]string{"\xFF\xFE\x00\x00", "\x00\x00\xFE\xFF"}, "UTF-32 text", "save it as UTF-8"},
	{[]string{"\xFF\xFE", "\xFE\xFF"}, "UTF-16 text", "save it as UTF-8"},
}

// checkFormat refuses a file that is too large, or is plainly not the text of IR.
func checkFormat(file diag.File) error {
	refuse := func(help, format string, args ...any) error {
		return diag.File{Name: file.Name}.Errorf(0, format, args...).WithHelp(help)
	}
	text := file.Text
	if len(text) > MaxSize {
		return refuse("split it with llvm-split", "the module has %d bytes, and the limit is %d", len(text), MaxSize)
	}
	if IsBitcode(text) {
		return refuse("turn it into text with llvm-dis", "this is LLVM bitcode, not the text of LLVM IR")
	}
	for _, format := range foreignFormats {
		if slices.ContainsFunc(format.prefixes, func(prefix string) bool { return hasPrefix(text, prefix) }) {
			return refuse(format.help, "this is %s, not the text of LLVM IR", format.what)
		}
	}
	if len(text) >= 4 && (text[0] == 0) != (text[1] == 0) &&
		(text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0) {
		return refuse("save it as UTF-8", "this is UTF-16 text, not the text of LLVM IR")
	}
	return nil
}

var (
	sourceExtensions = []string{".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".i", ".ii", ".m", ".cu", ".cl"}
	sourceOpenings   = []string{
		"#include", "#define", "#if", "#pragma", "# ", "//",
		"int ", "void ", "char ", "float ", "double ", "long ", "unsigned ",
		"static ", "extern ", "const ", "struct ", "typedef ", "class ", "template", "namespace ", "using ",
	}
)

func looksLikeC(text []byte) bool {
	return slices.ContainsFunc(sourceOpenings, func(opening string) bool { return hasPrefix(text, opening) })
}

// notAnEntity describes text at the top level that begins nothing.
func notAnEntity(file diag.File, offset int) *diag.Error {
	rest := file.Text[offset:]
	if looksLikeC(rest) || slices.Contains(sourceExtensions, path.Ext(file.Name)) {
		return file.Errorf(offset, "this looks like C or C++ source, not LLVM IR").WithHelp(compileHelp)
	}
	err := file.Errorf(offset, "expected a definition, a declaration or metadata")
	if !slices.ContainsFunc(rest, isNewline) {
		err.Help = "the file ends in this line: it may have been truncated"
	}
	return err
}
