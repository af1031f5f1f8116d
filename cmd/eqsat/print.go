package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// printJSON writes a command's result to standard output.
func printJSON[Result any](result Result) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// printResult writes a command's result as JSON or as text.
func printResult[Result any](result Result, asJSON bool, writeText func(io.Writer, Result) error) error {
	if asJSON {
		return printJSON(result)
	}
	return writeText(os.Stdout, result)
}

// printNotes writes to standard error those notes that are not empty.
func printNotes(notes ...string) {
	for _, note := range notes {
		if note != "" {
			fmt.Fprintln(os.Stderr, "eqsat: note:", note)
		}
	}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
