//go:build unix

package main

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/internal/tool/outfile"
)

// A cachedCompiler remembers llc's last output for one version of one subject, such as its input.
// So the cache does not grow as eqsat changes.
type cachedCompiler struct {
	machine.Compiler
	slot string
}

func (s subject) measure(ctx context.Context, version string, text []byte, withBytes bool) (machine.Module, error) {
	compiler, err := machine.Named(s.target)
	if err != nil {
		return nil, err
	}
	path, err := filepath.Abs(s.path)
	if err != nil {
		return nil, err
	}
	return machine.Measure(ctx, cachedCompiler{compiler, fmt.Sprintln(path, s.target, version)}, text, withBytes)
}

func (c cachedCompiler) Assemble(ctx context.Context, module []byte) ([]byte, error) {
	return c.cached(ctx, ".s", module, c.Compiler.Assemble)
}

func (c cachedCompiler) Object(ctx context.Context, module []byte) ([]byte, error) {
	return c.cached(ctx, ".o", module, c.Compiler.Object)
}

type entry struct {
	Key    [sha256.Size]byte // of llc, its flags and the module
	Output []byte
}

type compileFunc func(ctx context.Context, module []byte) ([]byte, error)

func (c cachedCompiler) cached(ctx context.Context, kind string, module []byte, compile compileFunc) ([]byte, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	llc, err := os.Stat(string(c.LLC))
	if err != nil {
		return nil, err
	}
	path := filepath.Join(root, "eqsat-score", fmt.Sprintf("%x%s", sha256.Sum256([]byte(c.slot)), kind))
	fresh := entry{Key: sha256.Sum256(fmt.Appendf(nil, "%s %d %q %s", c.LLC, llc.ModTime().Unix(), c.Flags, module))}
	stored := readEntry(path)
	if stored.Key == fresh.Key {
		return stored.Output, nil
	}
	fresh.Output, err = compile(ctx, module)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return fresh.Output, outfile.Write(ctx, path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(fresh) })
}

// readEntry returns the zero entry for one that is missing or damaged.
func readEntry(path string) (e entry) {
	file, err := os.Open(path)
	if err != nil {
		return entry{}
	}
	defer file.Close()
	if gob.NewDecoder(file).Decode(&e) != nil {
		return entry{}
	}
	return e
}
