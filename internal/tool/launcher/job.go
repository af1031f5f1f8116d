package launcher

import (
	"slices"
	"strings"
)

// A job is a program that the driver runs, and its arguments. A compile has this form:
//
//	clang -cc1 ... ACTION ... -o OUTPUT -x LANGUAGE INPUT
type job []string

// The places of a compile's last words, counted from its end.
const (
	inputPlace    = 1
	languagePlace = 2
	outputPlace   = 4
	tailLength    = 5
)

var (
	// The actions that generate machine code. LTO and -emit-llvm have others.
	codegenActions = []string{"-emit-obj", "-S"}

	languages = []string{
		"c", "c++", "objective-c", "objective-c++", "ir",
		"cpp-output", "c++-cpp-output", "objective-c-cpp-output", "objective-c++-cpp-output",
	}

	// indivisibleFlags begin the flags with which two halves do not make the whole.
	indivisibleFlags = []string{
		// Another action, given with -Xclang, or no optimizer.
		"-emit-llvm", "-emit-pch", "-emit-module", "-ast-", "-fsyntax-only", "-disable-llvm-passes", "-fthinlto-index",
		// Each half would link or embed something.
		"-mlink-", "-fembed-", "-ffat-lto-objects", "-fcuda-", "-fopenmp-is-", "-fopenmp-targets",
		// The output reports on both halves together, or names the source or the job's own flags.
		"-opt-record-file", "-stats-file", "-stack-usage-file", "-gcodeview",
		// Some releases take these from the source language, and so ignore them for IR.
		"-exception-model=sjlj", "-exception-model=dwarf", "-exception-model=wasm", "-mthread-model",
	}

	// sourceFlags, each with a value, name files that the first half writes and the second would overwrite.
	sourceFlags = []string{"-dependency-file", "-serialize-diagnostic-file", "-diagnostic-log-file", "-header-include-file"}

	// recordFlags have the driver's command line as their value.
	recordFlags = []string{"-record-command-line", "-dwarf-debug-flags"}
)

func (j job) isCompile() bool {
	return len(j) > 2+tailLength && j[1] == "-cc1" && j[len(j)-tailLength] == "-o" && j[len(j)-languagePlace-1] == "-x"
}

// input returns the file that a compile reads, and "" for another job.
func (j job) input() string {
	if !j.isCompile() {
		return ""
	}
	return j[len(j)-inputPlace]
}

// flags returns a compile's words before its output.
func (j job) flags() []string { return j[:len(j)-tailLength] }

// splits reports whether the job optimizes a source and then generates code, and may do so in two halves.
func (j job) splits() bool {
	if !j.isCompile() || !slices.Contains(languages, j[len(j)-languagePlace]) {
		return false
	}
	flags := hints(j.flags())
	return flags.has(codegenActions...) && flags.optimizes() && !flags.hasPrefix(indivisibleFlags...)
}

// firstHalf returns the job that optimizes the source and writes the text of its IR. Clang lets a
// late action override the driver's, for the sake of -Xclang.
func (j job) firstHalf(module string) job {
	return slices.Concat(j.flags(), []string{"-emit-llvm", "-o", module}, j[len(j)-languagePlace-1:])
}

// secondHalf returns the job that generates code from the IR on its standard input. It keeps the
// optimization level, which the code generator needs, but runs no optimizer or instrumentation again.
func (j job) secondHalf() job {
	var half job
	for flags := j.flags(); len(flags) > 0; flags = flags[1:] {
		switch {
		case slices.Contains(sourceFlags, flags[0]) && len(flags) > 1:
			flags = flags[1:]
		case !strings.HasPrefix(flags[0], "-ftime-trace"):
			half = append(half, flags[0])
		}
	}
	return append(half, "-disable-llvm-passes", "-Wno-unknown-warning-option", "-o", j[len(j)-outputPlace], "-x", "ir", "-")
}

// unrecord takes flags that the launcher added out of the command line that goes into the object.
func (j job) unrecord(added []string) {
	for i := 1; i < len(j); i++ {
		if slices.Contains(recordFlags, j[i-1]) {
			j[i] = strings.Replace(j[i], " "+strings.Join(added, " "), "", 1)
		}
	}
}
