package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/bitcode"
	"github.com/eqsat-go/eqsat/ir"
)

// A moduleFile is the text of a module of IR, and where that came from.
type moduleFile struct {
	diag.File
	bitcode []byte // nil if the file was text
}

// readModule reads IR, as text or as bitcode, from a file or from standard input for "-".
func readModule(ctx context.Context, path string) (moduleFile, error) {
	file, err := readInput(path, ir.MaxSize)
	if err != nil || !ir.IsBitcode(file.Text) {
		return moduleFile{File: file}, err
	}
	text, err := bitcode.Disassemble(ctx, file.Text)
	if err != nil {
		return moduleFile{}, fmt.Errorf("%s: %w", file.Name, err)
	}
	return moduleFile{diag.File{Name: file.Name, Text: text}, file.Text}, nil
}

// parseModule reads a module's top level.
func parseModule(ctx context.Context, path string) (*ir.Module, error) {
	module, err := readModule(ctx, path)
	if err != nil {
		return nil, err
	}
	return ir.Parse(module.File)
}

// modulePaths replaces each directory by the modules under it, in order.
func modulePaths(operands []string) ([]string, error) {
	var paths []string
	for _, operand := range operands {
		info, err := os.Stat(operand)
		if err != nil || !info.IsDir() {
			paths = append(paths, operand)
			continue
		}
		before := len(paths)
		err = fs.WalkDir(os.DirFS(operand), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && slices.Contains([]string{".ll", ".bc"}, filepath.Ext(path)) {
				paths = append(paths, filepath.Join(operand, path))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", operand, err)
		}
		if len(paths) == before {
			return nil, fmt.Errorf("%s holds no .ll or .bc file", operand)
		}
	}
	return paths, nil
}

// eachModule visits the modules that some files and directories hold, and shows progress.
func eachModule(ctx context.Context, doing string, operands []string, visit func(*ir.Module) error) error {
	paths, err := modulePaths(operands)
	if err != nil {
		return err
	}
	return withProgress(doing, len(paths), func(i int) error {
		module, err := parseModule(ctx, paths[i])
		if err != nil {
			return err
		}
		return visit(module)
	})
}
