package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/bitcode"
	"github.com/eqsat-go/eqsat/internal/tool/outfile"
	"github.com/eqsat-go/eqsat/ir"
)

// readInput reads a file, or standard input for "-", and refuses one of more than limit bytes.
func readInput(path string, limit int64) (diag.File, error) {
	in, name := os.Stdin, "<stdin>"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return diag.File{}, err
		}
		defer file.Close()
		in, name = file, path
	}
	info, err := in.Stat()
	if err != nil {
		return diag.File{}, err
	}
	tooLarge := fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	if info.Size() > limit {
		return diag.File{}, tooLarge
	}
	text := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := text.ReadFrom(io.LimitReader(in, limit+1)); err != nil {
		return diag.File{}, err
	}
	if int64(text.Len()) > limit {
		return diag.File{}, tooLarge
	}
	return diag.File{Name: name, Text: text.Bytes()}, nil
}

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

// writeOutput writes a whole file or none of it, or standard output for "-".
func writeOutput(path string, data []byte) error {
	return streamOutput(context.Background(), path, printer(data))
}

func printer(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// streamOutput is like writeOutput, for what is too large to copy or to wait for.
func streamOutput(ctx context.Context, path string, fill func(io.Writer) error) error {
	switch path {
	case "":
		return usagef("the name of the output is empty")
	case "-":
		return fill(os.Stdout)
	default:
		return outfile.Write(ctx, path, fill)
	}
}

// parseModule reads a module's top level.
func parseModule(ctx context.Context, path string) (*ir.Module, error) {
	module, err := readModule(ctx, path)
	if err != nil {
		return nil, err
	}
	return ir.Parse(module.File)
}
