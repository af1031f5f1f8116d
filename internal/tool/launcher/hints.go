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
	words := slices.Clone(args)
	for i, files := 0, 0; i < len(words) && files < maxResponseFiles; i++ {
		if path, ok := strings.CutPrefix(words[i], "@"); ok && !isStream(path) {
			text, _ := os.ReadFile(path) // the compiler will report it
			words = slices.Insert(words, i+1, strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(string(text)))...)
			files++
		}
	}
	return words
}

var (
	// codelessWords ask for something other than machine code, or name a language that does not split.
	codelessWords = []string{"-E", "-M", "-MM", "-fsyntax-only", "-emit-llvm", "-emit-pch", "--analyze", "c-header", "c++-header", "cuda", "hip"}
	// driverFlags begin the flags that bypass the driver, or make it record the very programs that it runs.
	driverFlags = []string{"-cc1", "-###", "-v", "--verbose", "-MJ", "-gen-cdb-fragment-path", "-fproc-stat-report"}

	colorFlags       = []string{"-fcolor-diagnostics", "-fno-color-diagnostics", "-fdiagnostics-color", "-fno-diagnostics-color"}
	sourceExtensions = []string{".c", ".i", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".ii", ".m", ".mm", ".mi", ".mii", ".ll", ".bc"}
)

// mayOptimize reports whether the command may optimize a source, and can be run more than once.
func (h hints) mayOptimize() bool {
	if h.has(codelessWords...) || h.hasPrefix(driverFlags...) || slices.ContainsFunc(h, isStream) || h.linksLate() {
		return false
	}
	return (h.optimizes() || h.hasPrefix("--config", "--optimize")) && (h.hasPrefix("-x", "--language") || slices.ContainsFunc(h, isSource))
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

func isSource(word string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(word)))
}

// isStream reports whether a word names input that can be read only once.
func isStream(word string) bool {
	return hints{strings.TrimPrefix(word, "@")}.hasPrefix("/dev/stdin", "/dev/fd/", "/proc/self/fd/")
}

func (h hints) has(flags ...string) bool {
	return slices.ContainsFunc(h, func(word string) bool { return slices.Contains(flags, word) })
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
