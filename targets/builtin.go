package targets

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
)

// Generic names the machine on which every operation costs the same.
const Generic = "generic"

//go:embed builtin/*.target
var builtinFiles embed.FS

// A builtinTarget is parsed past its header only when it is used, to keep start-up short.
type builtinTarget struct {
	Header
	load func() (*Target, error)
}

var builtins = sync.OnceValue(func() []builtinTarget {
	var all []builtinTarget
	// The files are embedded and a test parses each, so reading their headers cannot fail.
	paths, _ := fs.Glob(builtinFiles, "builtin/*")
	for _, path := range paths {
		text, _ := builtinFiles.ReadFile(path)
		header := Header{File: diag.File{Name: "targets/" + path, Text: text}}
		for line := range pattern.Lines(header.File) {
			if isHeader, _ := header.read(line); !isHeader {
				break
			}
		}
		all = append(all, builtinTarget{header, sync.OnceValues(func() (*Target, error) { return Parse(header.File) })})
	}
	return all
})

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
