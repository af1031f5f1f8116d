//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/eqsat-go/eqsat/internal/tool/machine"
)

// The parts of a corpus. Every third library is held out, on all targets, so that tuning never sees it.
const (
	whole   = "all"
	tuning  = "tuning"
	heldOut = "held-out"
)

var parts = []string{whole, tuning, heldOut}

// library returns the first word of a file's name.
func library(path string) string {
	name, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".ll"), "-")
	return name
}

// inPart returns the files of a corpus that belong to one part.
func inPart(paths []string, part string) []string {
	seen := map[string]bool{}
	for _, path := range paths {
		seen[library(path)] = true
	}
	libraries := slices.Sorted(maps.Keys(seen))
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		held := slices.Index(libraries, library(path))%3 == 1
		return part == tuning && held || part == heldOut && !held
	})
}

// A corpusRow sums some files. One named *-Oz.ll is scored by its bytes alone.
type corpusRow struct {
	instructions, saved             int
	shorter, longer, faster, slower int // functions
	bytes, bytesSaved               int
	losses                          []string
}

func (r *corpusRow) add(other corpusRow) {
	r.instructions += other.instructions
	r.saved += other.saved
	r.shorter += other.shorter
	r.longer += other.longer
	r.faster += other.faster
	r.slower += other.slower
	r.bytes += other.bytes
	r.bytesSaved += other.bytesSaved
	r.losses = append(r.losses, other.losses...)
}

func (r corpusRow) String() string {
	return fmt.Sprintf("%d\t%d\t%d\t%d\t%d\t%d\t%s\t%d\t%s\t", r.instructions, r.shorter, r.longer, r.faster, r.slower,
		r.saved, percent(r.saved, r.instructions), r.bytes, percent(r.bytesSaved, r.bytes))
}

func (s *scorer) scoreCorpus(ctx context.Context, root string) error {
	paths, err := filepath.Glob(filepath.Join(root, "*", "*.ll"))
	if err != nil {
		return err
	}
	var subjects []subject
	for _, path := range inPart(paths, s.part) {
		target := filepath.Base(filepath.Dir(path))
		if slices.Contains(s.targets, target) {
			subjects = append(subjects, subject{path, target})
		}
	}
	if len(subjects) == 0 {
		return fmt.Errorf("%s holds no TARGET/NAME.ll to score", root)
	}
	rows, err := measureAll(subjects, func(file subject) (corpusRow, error) { return s.scoreFile(ctx, file) })
	if err != nil {
		return err
	}
	sum := func(counts func(subject) bool) (total corpusRow) {
		for i, row := range rows {
			if counts(subjects[i]) {
				total.add(row)
			}
		}
		return total
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "target\tinstructions\tshorter\tlonger\tfaster\tslower\tnet\tsaved\t-Oz bytes\tsaved\t")
	for _, target := range s.targets {
		isOwn := func(file subject) bool { return file.target == target }
		if slices.ContainsFunc(subjects, isOwn) {
			fmt.Fprintf(table, "%s\t%v\n", target, sum(isOwn))
		}
	}
	total := sum(func(subject) bool { return true })
	fmt.Fprintf(table, "%s\t%v\n", s.part, total)
	if s.part == whole {
		held := inPart(paths, heldOut)
		isHeld := func(file subject) bool { return slices.Contains(held, file.path) }
		fmt.Fprintf(table, "%s\t%v\n", heldOut, sum(isHeld))
	}
	return s.finish(table, total.losses)
}

func (s *scorer) finish(table *tabwriter.Writer, losses []string) error {
	if s.list {
		fmt.Fprint(table, strings.Join(losses, ""))
	}
	return table.Flush()
}

func (s *scorer) scoreFile(ctx context.Context, file subject) (row corpusRow, err error) {
	input, err := os.ReadFile(file.path)
	if err != nil {
		return row, err
	}
	output, err := s.optimize(ctx, input)
	if err != nil {
		return row, err
	}
	bySize := strings.HasSuffix(file.path, "-Oz.ll")
	before, err := file.measure(ctx, "input", input, bySize)
	after := before
	if err == nil && !bytes.Equal(input, output) {
		after, err = file.measure(ctx, "output", output, bySize)
	}
	if err != nil {
		return row, err
	}
	if bySize {
		return compareBytes(file, before, after), nil
	}
	compiler, err := machine.Named(file.target)
	timer := machine.NewTimer(compiler.Flag("-mtriple"), compiler.Flag("-mcpu"))
	for _, name := range slices.Sorted(maps.Keys(before)) {
		row.add(compareCode(ctx, timer, file.path+" "+name, before[name], after[name]))
	}
	return row, err
}

func compareBytes(file subject, before, after machine.Module) (row corpusRow) {
	for _, name := range slices.Sorted(maps.Keys(before)) {
		old, size := before[name].Bytes, after[name].Bytes
		if size > old && !machine.IsOutlined(name) {
			row.losses = append(row.losses, fmt.Sprintf("larger %+d %s %s\n", size-old, file.path, name))
		}
	}
	row.bytes, row.bytesSaved = before.Bytes(), before.Bytes()-after.Bytes()
	return row
}

func compareCode(ctx context.Context, timer *machine.Timer, name string, before, after machine.Code) (row corpusRow) {
	row.instructions = len(before.Instructions)
	row.saved = row.instructions - len(after.Instructions)
	switch {
	case row.saved > 0:
		row.shorter++
	case row.saved < 0:
		row.longer++
		row.losses = append(row.losses, fmt.Sprintf("longer %+d %s\n", -row.saved, name))
	}
	timing := timer.Compare(ctx, before, after)
	switch {
	case timing.Slower() || timer != nil && machine.HasNewSlowOperation(before, after):
		row.slower++
		row.losses = append(row.losses, fmt.Sprintf("slower %+d cycles %s\n", timing.After-timing.Before, name))
	case timing.Faster():
		row.faster++
	}
	return row
}
