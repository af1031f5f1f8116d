package machine

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Instructions returns the instructions that count in each function of llc's ELF assembly, by
// symbol. Each is its mnemonic and operands, joined by single spaces.
func Instructions(assembly []byte) map[string][]string {
	functions := map[string][]string{}
	var declared, current string
	for line := range strings.Lines(string(assembly)) {
		text := strings.TrimSpace(line)
		switch indented := unicode.IsSpace(rune(line[0])); {
		case text == "":
		case !indented && strings.HasPrefix(text, ".Lfunc_end"):
			current = ""
		case !indented && declared != "" && strings.HasPrefix(text, declared+":"):
			current = strings.Trim(declared, `"`)
			functions[current] = nil
		case strings.HasPrefix(text, ".type"):
			declared = declaredFunction(text)
		case indented && current != "" && unicode.IsLower(rune(text[0])):
			if words := withoutComment(strings.Fields(text)); !isNoise(words) {
				functions[current] = append(functions[current], strings.Join(words, " "))
			}
		}
	}
	return functions
}

// declaredFunction returns the symbol of a .type directive, if it is a function's.
func declaredFunction(directive string) string {
	comma := strings.LastIndexByte(directive, ',')
	if comma < 0 || !strings.HasPrefix(strings.TrimLeft(directive[comma:], ",@%"), "function") {
		return ""
	}
	return strings.TrimSpace(directive[len(".type"):comma])
}

// withoutComment knows that a # which touches a number is AArch64's immediate.
func withoutComment(words []string) []string {
	for i, word := range words {
		if word == "#" || word[0] == ';' || strings.HasPrefix(word, "//") {
			return words[:i]
		}
	}
	return words
}

var (
	// These never do the program's work.
	idle = strings.Fields("mv fmv.s fmv.d mr fmr vmr nop nopw nopl s_nop s_code_end s_clause s_delay_alu s_inst_prefetch")
	// These are copies if both operands are registers of one kind.
	moves = strings.Fields("movb movw movl movq movaps movapd movdqa vmovaps vmovapd vmovdqa mov fmov " +
		"s_mov_b32 s_mov_b64 v_mov_b32 v_mov_b64 v_mov_b32_e32 v_mov_b64_e32")
	registerKinds = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(%)\w+|([wxsdh])\d+|(v)\d+\.16b|[vs][\d\[\]:]+),?$`)
	})
)

func isNoise(words []string) bool {
	if mnemonic := words[0]; slices.Contains(idle, mnemonic) || strings.HasPrefix(mnemonic, "s_waitcnt") {
		return true
	}
	if len(words) != 3 || !slices.Contains(moves, words[0]) {
		return false
	}
	to, from := registerKinds().FindStringSubmatch(words[1]), registerKinds().FindStringSubmatch(words[2])
	if to == nil || from == nil {
		return false
	}
	// On AMDGPU a copy from a scalar register to a vector one is as much the allocator's doing.
	return strings.Contains(words[0], "_mov_") || slices.Equal(to[1:], from[1:])
}
