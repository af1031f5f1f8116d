package main

import (
	"encoding/json"
	"os"
)

// printJSON writes a command's result to standard output.
func printJSON[Result any](result Result) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
