package machine

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// LLVM's comments mark off functions and loops in every object format, and give the names of the IR.
const (
	functionStart = " -- Begin function "
	functionEnd   = " -- End function"
	loopHeader    = " Loop Header: Depth="
	loopBody      = " in Loop: Header="
)

// Parse divides LLVM's assembly, with its comments, into functions.
func Parse(assembly []byte) Module {
	module := Module{}
	var r *functionReader // nil between functions
	var section string
	var start, end int // of the line
	for line := range strings.Lines(string(assembly)) {
		start, end = end, end+len(line)
		line = strings.TrimRight(line, "\r\n")
		if strings.HasPrefix(line, "\t.section") {
			section = line
		}
		switch {
		case r == nil:
			_, name, starts := strings.Cut(line, functionStart)
			if starts {
				r = &functionReader{name: name, Code: Code{Start: start}}
				r.read(line, section) // the comment shares a line with what comes first
			}
		case strings.HasSuffix(line, functionEnd) && isComment(line):
			r.End = end
			module[r.name] = r.Code
			r = nil
		default:
			r.read(line, section)
		}
	}
	return module
}

// A functionReader collects the code of one function.
type functionReader struct {
	Code
	name   string
	inLoop bool
	label  string   // of the block that may yet turn out to be a simple loop
	block  []string // the instructions since that label
}

func (r *functionReader) read(line, section string) {
	words := strings.Fields(line)
	if len(words) == 0 {
		return
	}
	first, indented := words[0], unicode.IsSpace(rune(line[0]))
	switch {
	case indented && unicode.IsLower(rune(first[0])):
		r.addInstruction(withoutComment(words))
	case isLocalLabel(first, "CPI"):
		r.PoolBytes += entrySize(section)
	case isLocalLabel(first, "BB"):
		r.label, r.block, r.inLoop = strings.TrimSuffix(first, ":"), nil, false
	case len(words) > 1 && strings.HasPrefix(words[1], "%bb."): // a block that nothing jumps to
		r.inLoop = false
	}
	if strings.Contains(line, loopHeader) || strings.Contains(line, loopBody) {
		r.inLoop = true
	}
}

func (r *functionReader) addInstruction(words []string) {
	if isPadding(words[0]) {
		return
	}
	instruction := strings.Join(words, " ")
	r.Instructions = append(r.Instructions, instruction)
	if r.inLoop {
		r.InLoops++
	}
	if isCall(words[0]) {
		r.label = ""
	}
	if r.label == "" {
		return
	}
	r.block = append(r.block, instruction)
	if words[len(words)-1] == r.label {
		r.SimpleLoops = append(r.SimpleLoops, r.block)
		r.label = ""
	}
}

// isLocalLabel reports whether a word defines one of LLVM's own labels of a kind, such as .LBB0_1.
func isLocalLabel(word, kind string) bool {
	return strings.HasSuffix(word, ":") && strings.HasPrefix(strings.TrimPrefix(word, "."), "L"+kind)
}

// entrySize returns the size of each constant in a section such as .rodata.cst16, and 0 for another.
func entrySize(section string) int {
	name, _, _ := strings.Cut(section, ",")
	_, digits, _ := strings.Cut(name, "rodata.cst")
	size, _ := strconv.Atoi(digits)
	return size
}

func isComment(line string) bool { return len(withoutComment(strings.Fields(line))) == 0 }

// withoutComment knows that a # which touches a number is Arm's immediate.
func withoutComment(words []string) []string {
	for i, word := range words {
		if slices.Contains([]string{"#", "##", "@", "!"}, word) || word[0] == ';' || strings.HasPrefix(word, "//") {
			return words[:i]
		}
	}
	return words
}

var padding = strings.Fields("nop nopw nopl s_nop s_code_end s_clause s_delay_alu s_inst_prefetch")

// isPadding reports whether an instruction follows from alignment or scheduling, and not from the IR.
func isPadding(mnemonic string) bool {
	return slices.Contains(padding, mnemonic) || strings.HasPrefix(mnemonic, "s_waitcnt")
}

var calls = strings.Fields("call calll callq bl blr bctrl tail jal jalr")

func isCall(mnemonic string) bool { return slices.Contains(calls, mnemonic) }
