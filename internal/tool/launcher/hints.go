package launcher

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// hints are the words of a command. They save the 20 ms that it takes to start the driver, but do
// not tell a flag from another's value, so a wrong guess from them must cost nothing but speed.
type hints []string

// maxResponseFiles ends the reading of response files that name each other.
const maxResponseFiles = 64

// readHints returns the arguments, with roughly the words of each response file after its name.
func readHints(args []string) hints {
	words, unquote := slices.Clone(args), strings.NewReplacer(`"`, "", "'", "")
	for i, files := 0, 0; i < len(words) && files < maxResponseFiles; i++ {
		path, isResponse := strings.CutPrefix(words[i], "@")
		if isResponse && !isStream(words[i]) {
			text, _ := os.ReadFile(path) // the compiler will report it
			words = slices.Insert(words, i+1, strings.Fields(unquote.Replace(string(text)))...)
			files++
		}
	}
	return words
}

var (
	// codelessWords ask for no code at all.
	codelessWords = []string{"-E", "-M", "-MM", "-fsyntax-only", "-emit-pch", "--analyze", "c-header", "c++-header"}
	// wholeWords ask for IR, name a language that does not split, or make the driver show what it runs.
	wholeWords = []string{"-emit-llvm", "cuda", "hip", "-v", "--verbose"}
	// driverFlags begin the flags that bypass the driver, or make it record the very programs that it runs.
	driverFlags = []string{"-cc1", "-###", "-MJ", "-gen-cdb-fragment-path", "-fproc-stat-report"}

	colorFlags = []string{
		"-fcolor-diagnostics", "-fno-color-diagnostics", "-fdiagnostics-color", "-fno-diagnostics-color",
	}
	// namingFlags have as their value a file that is not compiled, whatever its extension.
	namingFlags      = []string{"-o", "-include", "-imacros", "-MF", "-MT", "-MQ"}
	sourceExtensions = strings.Fields(".c .i .cc .cp .cpp .cxx .c++ .ii .m .mm .mi .mii .ll .bc .cppm .cu .hip .cl")
)

const notOptimized straight = "not optimized: -O0, or no -O"

// obstacle says why the command cannot optimize a source, or cannot be run more than once, or else "".
func (h hints) obstacle() straight {
	switch word := h.find(wholeWords...) + h.last(driverFlags...); {
	case !h.makesCode():
		return "it compiles nothing"
	case h.linksLate():
		return "link-time optimization (LTO)"
	case !h.optimizes() && !h.hasPrefix("--config", "--optimize"):
		return notOptimized
	case word != "":
		return straight("the command has " + word)
	case slices.ContainsFunc(h, isStream):
		return "an input can be read only once"
	}
	return ""
}

func (h hints) makesCode() bool {
	return !h.has(codelessWords...) && (h.hasPrefix("-x", "--language") || slices.ContainsFunc(h, isSource))
}

func (h hints) optimizes() bool {
	level := h.last("-O", "/O")
	return level != "" && level != "-O0"
}

// linksLate reports whether the command asks for link-time optimization.
func (h hints) linksLate() bool {
	flag := h.last("-flto", "-fno-lto")
	return flag == "-flto" || strings.HasPrefix(flag, "-flto=")
}

// sources returns the files from which the command seems to make code.
func (h hints) sources() (files []string) {
	if !h.makesCode() || h.has("-###") {
		return nil
	}
	for i, word := range h {
		isValue := i > 0 && slices.Contains(namingFlags, h[i-1])
		if isSource(word) && !isValue && !strings.HasPrefix(word, "-") {
			files = append(files, word)
		}
	}
	return files
}

// output returns the value of -o, or "".
func (h hints) output() string {
	at := slices.Index(h, "-o") + 1
	if at == 0 || at == len(h) {
		return ""
	}
	return h[at]
}

func isSource(word string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(word)))
}

// isStream reports whether a word names input that can be read only once, or has no end.
func isStream(word string) bool {
	path, isResponse := strings.CutPrefix(word, "@")
	if (hints{path}).hasPrefix("/dev/stdin", "/dev/fd/", "/proc/self/fd/") {
		return true
	}
	if !isResponse && !isSource(word) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

func (h hints) has(flags ...string) bool { return h.find(flags...) != "" }

// find returns the first word that is one of the flags, or "".
func (h hints) find(flags ...string) string {
	for _, word := range h {
		if slices.Contains(flags, word) {
			return word
		}
	}
	return ""
}

func (h hints) hasPrefix(prefixes ...string) bool { return h.last(prefixes...) != "" }

// last returns the last word that has one of the prefixes, or "".
func (h hints) last(prefixes ...string) string {
	for _, word := range slices.Backward(h) {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) }) {
			return word
		}
	}
	return ""
}
