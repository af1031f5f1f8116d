package targets

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
)

// Generic names the machine on which every operation costs the same.
const Generic = "generic"

//go:embed builtin
var builtinFiles embed.FS

// A builtinTarget is parsed past its header only when it is used, to keep start-up short.
type builtinTarget struct {
	Header
	load func() (*Target, error)
}

var builtins = sync.OnceValue(func() []builtinTarget {
	var all []builtinTarget
	// The files are embedded and a test parses each, so reading their headers cannot fail.
	names, _ := fs.Glob(builtinFiles, "builtin/*.target")
	for _, name := range names {
		text, _ := builtinFiles.ReadFile(name)
		header := Header{File: diag.File{Name: "targets/" + name, Text: text}}
		for line := range pattern.Lines(header.File) {
			if isHeader, _ := header.read(line); !isHeader {
				break
			}
		}
		load := sync.OnceValues(func() (*Target, error) { return parseBuiltin(header.File) })
		all = append(all, builtinTarget{header, load})
	}
	return all
})

// parseBuiltin reads a target's file together with its tables: of sizes, and of CPUs, which is taken from LLVM.
func parseBuiltin(file diag.File) (*Target, error) {
	name := path.Base(file.Name)
	for _, tablePath := range []string{"builtin/sizes/" + name, cpuTablePath(name)} {
		table, err := builtinFiles.ReadFile(tablePath)
		if err == nil {
			file.Text = slices.Concat(file.Text, []byte("\n"), table)
		}
	}
	return Parse(file)
}

func cpuTablePath(targetFile string) string { return "builtin/cpus/" + targetFile }

// Names returns the names of the built-in machines.
func Names() []string {
	var names []string
	for _, b := range builtins() {
		for _, m := range b.Machines {
			names = append(names, m.Name)
		}
	}
	return names
}

// RealNames returns the names of the built-in machines that llc compiles for: all but [Generic].
func RealNames() []string {
	return slices.DeleteFunc(Names(), func(name string) bool { return name == Generic })
}

// Named returns a built-in machine and its target.
func Named(name string) (*Target, Machine, error) {
	for _, b := range builtins() {
		for _, m := range b.Machines {
			if m.Name == name {
				t, err := b.load()
				return t, m, err
			}
		}
	}
	return nil, Machine{}, diag.Unknown("target", name, Names())
}

// Source returns the description of a built-in machine, as a file that names no other.
func Source(name string) ([]byte, error) {
	target, _, err := Named(name)
	if err != nil {
		return nil, err
	}
	var text []byte
	var current string
	for line := range strings.Lines(string(target.File.Text)) {
		directive, operands, _ := strings.Cut(strings.TrimSpace(line), " ")
		if directive == "machine" {
			current, _, _ = strings.Cut(operands, " ")
		}
		if directive != "machine" && directive != "llc" || current == name {
			text = append(text, line...)
		}
	}
	return text, nil
}

// ForTriple returns the built-in target that serves a triple, or nil if none does.
func ForTriple(triple string) (*Target, error) {
	architecture, _, _ := strings.Cut(triple, "-")
	for _, b := range builtins() {
		if slices.Contains(b.Architectures, architecture) {
			return b.load()
		}
	}
	return nil, nil
}
