package machine

import (
	"bytes"
	"context"
	"debug/elf"
	"strings"
)

// Code is the machine code of one function.
type Code struct {
	// Instructions are all but the padding. Each is its mnemonic and operands, joined by single spaces.
	Instructions []string
	// Start and End are the offsets of the function's lines in the assembly.
	Start, End int
	// InLoops is how many of them are inside a loop.
	InLoops int
	// SimpleLoops are the loops that have one label, no call, and no way back but their last instruction.
	SimpleLoops [][]string
	// PoolBytes is the size of the constants that the function loads.
	PoolBytes int
	// Bytes is the size of the code and those constants. It is 0 unless [Measure] was asked for it,
	// and the function has a symbol in an ELF object.
	Bytes int
}

// A Module is the code of each function, by its name in the IR.
type Module map[string]Code

// Function looks up a function. A first byte of 1, which tells LLVM not to mangle a name, is no part of it.
func (m Module) Function(name string) (code Code, found bool) {
	code, found = m[unescaped(name)]
	return code, found
}

// Take gives a function the code that it has in another module.
func (m Module) Take(name string, from Module) { m[unescaped(name)] = from[unescaped(name)] }

// Bytes returns the size of all the functions.
func (m Module) Bytes() (total int) {
	for _, code := range m {
		total += code.Bytes
	}
	return total
}

// IsOutlined reports whether a name is one that LLVM's outliner gave to the code that it took out of others.
func IsOutlined(name string) bool { return strings.HasPrefix(name, "OUTLINED_FUNCTION_") }

// OutlinedCalls counts a function's calls of each outlined sequence. The outliner numbers those afresh in each
// module, so they go by their instructions.
func (m Module) OutlinedCalls(function string) map[string]int {
	calls := map[string]int{}
	for _, instruction := range m[unescaped(function)].Instructions {
		// Mach-O puts an underscore before a symbol.
		callee := strings.TrimPrefix(instruction[strings.LastIndexByte(instruction, ' ')+1:], "_")
		if IsOutlined(callee) {
			calls[strings.Join(m[callee].Instructions, "\n")]++
		}
	}
	return calls
}

func unescaped(name string) string { return strings.TrimPrefix(name, "\x01") }

// A Generator is one of LLVM's code generators, such as llc or clang's.
type Generator interface {
	// Assemble returns the assembly of a module of IR, with LLVM's comments.
	Assemble(ctx context.Context, module []byte) ([]byte, error)
	// Object returns the object file of a module of IR.
	Object(ctx context.Context, module []byte) ([]byte, error)
}

// Measure compiles a module of IR. To count bytes takes a second run of the generator.
func Measure(ctx context.Context, g Generator, text []byte, withBytes bool) (Module, error) {
	assembly, err := g.Assemble(ctx, text)
	if err != nil {
		return nil, err
	}
	module := Parse(assembly)
	if !withBytes {
		return module, nil
	}
	object, err := g.Object(ctx, text)
	if err != nil {
		return nil, err
	}
	for _, symbol := range symbols(object) {
		code, found := module[symbol.Name]
		if found {
			code.Bytes = int(symbol.Size) + code.PoolBytes
			module[symbol.Name] = code
		}
	}
	return module, nil
}

// symbols returns none for the other formats, which do not record a function's size.
func symbols(object []byte) []elf.Symbol {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil
	}
	all, _ := file.Symbols()
	return all
}
