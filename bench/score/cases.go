//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
)

// The versions of a file of cases.
const (
	given = iota
	afterO2
	alone // eqsat on the file as given
	piped // eqsat after -O2
	best
	versions
)

// A casesRow sums the instructions of each version.
type casesRow struct {
	instructions [versions]int
	longer       int // functions that eqsat makes longer than it got them
	losses       []string
}

func (r *casesRow) add(other casesRow) {
	for version, count := range other.instructions {
		r.instructions[version] += count
	}
	r.longer += other.longer
	r.losses = append(r.losses, other.losses...)
}

// String ends with the share of the distance from -O2 to the best known form that eqsat covers.
func (r casesRow) String() string {
	n := r.instructions
	return fmt.Sprintf("%d\t%d\t%d\t%d\t%d\t%d\t%s\t", n[given], n[afterO2], n[alone], n[piped], n[best], r.longer,
		percent(n[afterO2]-n[piped], n[afterO2]-n[best]))
}

func (s *scorer) scoreCases(ctx context.Context, path string) error {
	var subjects []subject
	for _, target := range s.targets {
		subjects = append(subjects, subject{path, target})
	}
	rows, err := measureAll(subjects, func(file subject) (casesRow, error) { return s.scoreCasesOn(ctx, file) })
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "target\tinput\t-O2\talone\tpiped\tbest\tlonger\tclosed\t")
	var total casesRow
	for i, row := range rows {
		fmt.Fprintf(table, "%s\t%v\n", s.targets[i], row)
		total.add(row)
	}
	fmt.Fprintf(table, "%s\t%v\n", whole, total)
	return s.finish(table, total.losses)
}

func (s *scorer) scoreCasesOn(ctx context.Context, file subject) (row casesRow, err error) {
	texts, err := s.versionsOf(ctx, file)
	if err != nil {
		return row, err
	}
	var modules [versions]machine.Module
	for version, text := range texts {
		modules[version], err = file.measure(ctx, fmt.Sprint(version), text, false)
		if err != nil {
			return row, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(modules[given])) {
		row.add(compareCase(file, name, modules))
	}
	return row, nil
}

func compareCase(file subject, name string, modules [versions]machine.Module) (row casesRow) {
	n := &row.instructions
	for version, module := range modules {
		code, found := module[name]
		if !found {
			code = modules[given][name]
		}
		n[version] = len(code.Instructions)
	}
	n[best] = min(n[best], n[given], n[afterO2])
	if n[alone] > n[given] || n[piped] > n[afterO2] {
		row.longer++
	}
	if row.longer > 0 || n[piped] > n[best] {
		row.losses = []string{fmt.Sprintf("%s %s: input %d, -O2 %d, alone %d, piped %d, best %d\n",
			file.target, name, n[given], n[afterO2], n[alone], n[piped], n[best])}
	}
	return row
}

func (s *scorer) versionsOf(ctx context.Context, file subject) (texts [versions][]byte, err error) {
	texts[given], err = os.ReadFile(file.path)
	if err != nil {
		return texts, err
	}
	texts[best], err = os.ReadFile(strings.TrimSuffix(file.path, ".ll") + "-best.ll")
	if errors.Is(err, fs.ErrNotExist) {
		texts[best] = texts[given]
	} else if err != nil {
		return texts, err
	}
	texts[afterO2], err = runO2(ctx, file.target, texts[given])
	if err != nil {
		return texts, err
	}
	texts[alone], err = s.optimize(ctx, texts[given], "-target", file.target)
	if err != nil {
		return texts, err
	}
	texts[piped], err = s.optimize(ctx, texts[afterO2], "-target", file.target)
	return texts, err
}

func runO2(ctx context.Context, target string, module []byte) ([]byte, error) {
	compiler, err := machine.Named(target)
	if err != nil {
		return nil, err
	}
	opt, err := llvmtool.Find("opt")
	if err != nil {
		return nil, err
	}
	return opt.Run(ctx, module, append([]string{"-O2", "-S"}, compiler.Flags...)...)
}
