// Gym runs "eqsat extract" on the e-graphs that a directory's best.tsv lists, checks
// each choice with code of its own, and compares costs and times with that table.
//
//	go run ./bench/gym [-effort fast] [-run REGEXP] EQSAT DIR
package main

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// A reference is a row of best.tsv.
type reference struct {
	file                  string
	best                  float64
	greedy, greedySeconds float64 // NaN where the greedy extractor did not finish
}

// An outcome is what eqsat printed.
type outcome struct{ cost, bound, seconds float64 }

func main() {
	log.SetFlags(0)
	effort := flag.String("effort", "exact", "the effort to ask eqsat for")
	pattern := flag.String("run", "", "only the files that match `REGEXP`")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: gym [-effort fast] [-run REGEXP] EQSAT DIR")
	}
	if err := run(flag.Arg(0), flag.Arg(1), *effort, *pattern); err != nil {
		log.Fatal(err)
	}
}

func run(eqsat, dir, effort, pattern string) error {
	filter, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	references, err := readReferences(filepath.Join(dir, "best.tsv"))
	if err != nil {
		return err
	}
	var sum summary
	fmt.Printf("%12s %12s %12s %12s %8s  %-6s %s\n", "cost", "bound", "best known", "greedy", "seconds", "", "file")
	for _, ref := range references {
		if !filter.MatchString(ref.file) {
			continue
		}
		got, err := extract(eqsat, effort, filepath.Join(dir, ref.file))
		if err != nil {
			return fmt.Errorf("%s: %w", ref.file, err)
		}
		if above(got.bound, min(ref.best, got.cost)) {
			return fmt.Errorf("%s: the bound %v is above the cost of a valid choice", ref.file, got.bound)
		}
		fmt.Printf("%12.7g %12.7g %12.7g %12.7g %8.4f  %-6s %s\n",
			got.cost, got.bound, ref.best, ref.greedy, got.seconds, sum.add(ref, got), ref.file)
	}
	sum.print()
	return nil
}

func readReferences(path string) ([]reference, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	table := csv.NewReader(strings.NewReader(strings.ReplaceAll(string(text), "\t-\t-", "\tNaN\tNaN")))
	table.Comma, table.FieldsPerRecord = '\t', 6
	rows, err := table.ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, errors.Join(fmt.Errorf("%s is not a table of six columns", path), err)
	}
	var references []reference
	for _, row := range rows[1:] {
		ref := reference{file: row[0]}
		if _, err := fmt.Sscan(row[2]+" "+row[4]+" "+row[5], &ref.best, &ref.greedy, &ref.greedySeconds); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, ref.file, err)
		}
		references = append(references, ref)
	}
	return references, nil
}

// extract runs eqsat on one file, and fails unless its choice is valid and costs what it says.
func extract(eqsat, effort, path string) (outcome, error) {
	var got outcome
	var line strings.Builder
	cmd := exec.Command(eqsat, "extract", "-effort", effort, "-o", "-", path)
	cmd.Stderr = &line
	choice, err := cmd.Output()
	if err == nil {
		_, err = fmt.Sscanf(line.String(), "cost %g bound %g seconds %g", &got.cost, &got.bound, &got.seconds)
	}
	if err != nil {
		return got, fmt.Errorf("%w: %s", err, &line)
	}
	graph, err := readGraph(path)
	if err != nil {
		return got, err
	}
	cost, err := graph.price(choice)
	if err == nil && (above(cost, got.cost) || above(got.cost, cost)) {
		err = fmt.Errorf("the choice costs %v, not %v", cost, got.cost)
	}
	return got, err
}

// above reports whether a exceeds b by more than the rounding of best.tsv.
func above(a, b float64) bool { return a > b+1e-10*math.Abs(b) }

type summary struct {
	files, matched, better, optimal, aboveGreedy int
	slowest                                      float64
	cost, greedy, seconds, greedySeconds         float64 // over the files that the greedy extractor finished
}

// add counts one file, and returns a word on how it compares with the best known.
func (s *summary) add(ref reference, got outcome) string {
	s.files++
	s.slowest = max(s.slowest, got.seconds)
	if got.cost == got.bound {
		s.optimal++
	}
	if above(got.cost, ref.greedy) {
		s.aboveGreedy++
	}
	if !math.IsNaN(ref.greedy) {
		s.cost, s.greedy = s.cost+got.cost, s.greedy+ref.greedy
		s.seconds, s.greedySeconds = s.seconds+got.seconds, s.greedySeconds+ref.greedySeconds
	}
	if above(got.cost, ref.best) {
		return "worse"
	}
	s.matched++
	if above(ref.best, got.cost) {
		s.better++
		return "better"
	}
	return ""
}

func (s *summary) print() {
	fmt.Printf("\n%d files, all valid: %d at or below the best known (%d below), ", s.files, s.matched, s.better)
	fmt.Printf("%d proved optimal, %d above greedy; slowest %.2f s\n", s.optimal, s.aboveGreedy, s.slowest)
	fmt.Printf("where greedy finished: total cost %.0f against its %.0f, in %.3f s against its %.3f s\n",
		s.cost, s.greedy, s.seconds, s.greedySeconds)
}
