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
		// Clang reads no language options for IR, and the IR does not record them. These are all that its
		// code generator takes from them (initTargetOptions in BackendUtil.cpp), but for the options of
		// fast math, which the IR has on each instruction and function.
		"-exception-model=sjlj", "-exception-model=dwarf", "-exception-model=wasm", "-mthread-model",
		"-mignore-xcoff-visibility", "-mabi=vec-extabi",
	}

	// sourceFlags, each with a value, name files that the first half writes and the second would overwrite.
	sourceFlags = []string{
		"-dependency-file", "-serialize-diagnostic-file", "-diagnostic-log-file", "-header-include-file",
	}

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

func (j job) output() string { return j[len(j)-outputPlace] }

// flags returns a compile's words before its output.
func (j job) flags() []string { return j[:len(j)-tailLength] }

// obstacle says why the job cannot optimize a source and then generate code in two halves, or else "".
func (j job) obstacle() straight {
	if !j.isCompile() {
		return notClang
	}
	flags, language := hints(j.flags()), j[len(j)-languagePlace]
	switch flag := flags.last(indivisibleFlags...); {
	case !slices.Contains(languages, language):
		return straight("the language is " + language)
	case !flags.optimizes():
		return notOptimized
	case flag != "":
		return straight("the compile has " + flag)
	case !flags.has(codegenActions...):
		return "it makes no machine code"
	}
	return ""
}

const notClang straight = "the compiler is not clang"

func (j job) splits() bool { return j.obstacle() == "" }

// firstHalf returns the job that optimizes the source and writes the text of its IR. Clang lets a
// late action override the driver's, for the sake of -Xclang.
func (j job) firstHalf(module string) job {
	return slices.Concat(j.flags(), []string{"-emit-llvm", "-o", module}, j[len(j)-languagePlace-1:])
}

// codegenFlags returns the program and flags of the second half. They keep the optimization level,
// which the code generator needs, but run no optimizer or instrumentation again.
func (j job) codegenFlags() []string {
	flags := without(j.flags(), sourceFlags...)
	flags = slices.DeleteFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "-ftime-trace") })
	return append(flags, "-disable-llvm-passes", "-Wno-unknown-warning-option")
}

// without returns a copy of some words that lacks some flags, and the value after each.
func without(words []string, flags ...string) (rest []string) {
	for i := 0; i < len(words); i++ {
		if slices.Contains(flags, words[i]) {
			i++
		} else {
			rest = append(rest, words[i])
		}
	}
	return rest
}

// unrecord takes flags that the launcher added out of the command line that goes into the object.
func (j job) unrecord(added []string) {
	for i := 1; i < len(j); i++ {
		if slices.Contains(recordFlags, j[i-1]) {
			j[i] = strings.Replace(j[i], " "+strings.Join(added, " "), "", 1)
		}
	}
}
