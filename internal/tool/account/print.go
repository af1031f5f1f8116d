package account

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Print writes a summary for people, with so many of the top functions and rules.
func (s Summary) Print(w io.Writer, top int) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	s.printTotals(table)
	s.printFunctions(table, s.Changed[:min(top, len(s.Changed))])
	printRules(table, s.Rules[:min(top, len(s.Rules))])
	printStraight(table, s.Straight)
	_ = table.Flush() // a builder takes every write
	_, err := io.WriteString(w, text.String())
	return err
}

func (s Summary) printTotals(w io.Writer) {
	optimized := s.Files - len(s.Straight)
	fmt.Fprintf(w, "files\t%d, of which %d went straight to the compiler\n", s.Files, len(s.Straight))
	fmt.Fprintf(w, "functions changed\t%d of %d\n", len(s.Changed), s.Functions)
	fmt.Fprintf(w, "saving by the model\t%.1f\n", s.Saving)
	if s.CheckedFiles < optimized {
		fmt.Fprintf(w, "machine code\tmeasured in %d of %d files; -check-llc measures it\n", s.CheckedFiles, optimized)
	}
	if s.CheckedFiles > 0 {
		printSaving(w, "instructions", s.Before.Instructions, s.After.Instructions)
		if s.Before.Bytes > 0 {
			printSaving(w, "bytes", s.Before.Bytes, s.After.Bytes)
		}
		fmt.Fprintf(w, "functions undone\t%d\n", s.Undone)
	}
	fmt.Fprintf(w, "time added\t%.2f s of %.2f s, summed over the files\n", s.AddedSeconds, s.Seconds)
}

func printSaving(w io.Writer, unit string, before, after int) {
	fmt.Fprintf(w, "%s saved\t%d (%d -> %d in the changed functions)\n", unit, before-after, before, after)
}

func (s Summary) printFunctions(w io.Writer, functions []Function) {
	if len(functions) == 0 {
		return
	}
	columns := "model"
	if s.CheckedFiles > 0 {
		columns += "\tinstructions\tbytes"
	}
	fmt.Fprintf(w, "\nTop functions, by saving:\n  %s\tfunction\n", columns)
	for _, f := range functions {
		fmt.Fprintf(w, "  %.1f\t", f.Saving)
		if s.CheckedFiles > 0 {
			fmt.Fprintf(w, "%s\t", saved(f.Before.Instructions, f.After.Instructions))
			fmt.Fprintf(w, "%s\t", saved(f.Before.Bytes, f.After.Bytes))
		}
		fmt.Fprintf(w, "%s in %s\n", plain(f.Name), shortPath(f.Source))
	}
}

// saved shows what was not measured as a dash.
func saved(before, after int) string {
	if before == 0 {
		return "-"
	}
	return strconv.Itoa(before - after)
}

func printRules(w io.Writer, rules []Rule) {
	if len(rules) > 0 {
		fmt.Fprint(w, "\nTop rules:\n  functions\trule\n")
	}
	for _, rule := range rules {
		fmt.Fprintf(w, "  %d\t%s\n", rule.Functions, plain(rule.Name))
	}
}

func printStraight(w io.Writer, files []Skipped) {
	if len(files) > 0 {
		fmt.Fprint(w, "\nStraight to the compiler:\n")
	}
	for _, file := range files {
		fmt.Fprintf(w, "  %s\t%s\n", shortPath(file.Source), plain(file.Reason))
	}
}

// shortPath leaves out the working directory.
func shortPath(path string) string {
	here, err := os.Getwd()
	if err == nil {
		path = strings.TrimPrefix(path, here+string(filepath.Separator))
	}
	return plain(path)
}

// plain quotes a name that would break a table or command a terminal.
func plain(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
