package main

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/eqsat-go/eqsat/diag"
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

// writeOutput writes a file, or standard output for "-".
func writeOutput(path string, data []byte) error {
	if path == "-" {
		_, err := os.Stdout.Write(data)
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
