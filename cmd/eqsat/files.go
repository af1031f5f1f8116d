package main

import (
	"context"
	"io"
	"os"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/infile"
	"github.com/eqsat-go/eqsat/internal/tool/outfile"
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
	usedFiles.add(info, anInput)
	text, err := infile.Read(in, name, limit)
	return diag.File{Name: name, Text: text}, err
}

// writeOutput writes a report: a whole file or none of it, or standard output for "-".
func writeOutput(path string, data []byte) error {
	if err := checkReportPath(path); err != nil {
		return err
	}
	return streamOutput(context.Background(), path, printer(data))
}

// writeExport is like writeOutput, for a rule's pair of functions.
func writeExport(path, rule string, module []byte) error {
	if err := checkExportPath(path, rule); err != nil {
		return err
	}
	return streamOutput(context.Background(), path, printer(module))
}

func printer(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// streamOutput is like writeOutput, but replaces any file: the caller has checked the path.
func streamOutput(ctx context.Context, path string, fill func(io.Writer) error) error {
	switch path {
	case "":
		return usagef("the name of the output is empty")
	case "-":
		return fill(os.Stdout)
	}
	if err := outfile.Write(ctx, path, fill); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err == nil {
		usedFiles.add(info, anOutput)
	}
	return nil
}
