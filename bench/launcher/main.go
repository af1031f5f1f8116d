//go:build unix

// Launcher builds real packages by their own makefiles, with clang alone and through eqsat cc. It times
// the builds, runs the packages' tests, and counts the instructions that their programs execute.
// It needs Debian's clang-22, make, valgrind and zlib1g-dev, and fetches the sources by apt.
//
//	go run ./bench/launcher [-rounds N] [-flags FLAGS]
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/bench/internal/process"
)

// A build is one copy of a package, for one compiler.
type build struct {
	process.Shell
	seconds float64 // the least of its rounds
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 3, "build each package `n` times in each way, and count the fastest")
	flags := flag.String("flags", "", "the `flags` of eqsat cc")
	flag.Parse()
	if flag.NArg() > 0 || *rounds < 1 {
		flag.Usage()
		os.Exit(2)
	}
	err := process.WithBuild(func(eqsat, scratch string) error {
		if err := fetch(scratch); err != nil {
			return err
		}
		fmt.Println("| Package | Measure | clang | eqsat cc | Change |\n|---|---|--:|--:|--:|")
		for _, p := range packages {
			if err := p.compare(scratch, eqsat+" cc "+*flags, *rounds); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
		}
		fmt.Println("\nEvery test passes, and each program prints the same in both builds.")
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
}

// fetch unpacks the packages in a folder, and writes the inputs of their programs there.
func fetch(scratch string) error {
	script := `root=$(go list -m -f '{{.Dir}}'); cd "$SCRATCH"; "$root/bench/corpus/fetch"`
	for _, p := range packages {
		script += " " + p.name
	}
	shell := process.Shell{Variables: []string{"SCRATCH=" + scratch, "LC_ALL=C"}}
	if _, err := shell.Run(script + "; " + writeText); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(scratch, "work.js"), javaScript, 0o666)
}

func (p *sourcePackage) compare(scratch, launcher string, rounds int) error {
	// The folders' names are equally long, since a program's path changes how much it executes.
	var builds [2]build
	for i, compiler := range []string{"clang-22", launcher + " clang-22"} {
		folder := filepath.Join(scratch, fmt.Sprint(p.name, i))
		builds[i] = build{process.Shell{Folder: folder, Variables: []string{"CC=" + compiler}}, math.Inf(1)}
	}
	// They take turns, so that a change in the machine's load falls on both.
	for turn := range 2 * rounds {
		if err := builds[turn%2].make(p, filepath.Join(scratch, p.name)); err != nil {
			return err
		}
	}
	printRow(p.name, "CPU seconds to build", builds[0].seconds, builds[1].seconds)
	if _, err := builds[1].Run(p.test); err != nil {
		return err
	}
	for _, w := range p.workloads {
		before, want, err := builds[0].count(w.command)
		if err != nil {
			return err
		}
		after, got, err := builds[1].count(w.command)
		if err != nil {
			return err
		}
		if got != want {
			return fmt.Errorf("%s prints something else when it is built with eqsat", w.command)
		}
		printRow("", "Million instructions to "+w.name, before/1e6, after/1e6)
	}
	return nil
}

// make builds a fresh copy of a package.
func (b *build) make(p *sourcePackage, source string) error {
	if err := os.RemoveAll(b.Folder); err != nil {
		return err
	}
	if err := os.CopyFS(b.Folder, os.DirFS(source)); err != nil {
		return err
	}
	if _, err := b.Run(p.configure); err != nil {
		return err
	}
	out, err := b.Run(p.build)
	if err == nil && strings.Contains(out.Stderr, "eqsat: warning") {
		return fmt.Errorf("a file was compiled without eqsat:\n%s", out.Stderr)
	}
	b.seconds = min(b.seconds, out.Seconds)
	return err
}

var executed = regexp.MustCompile(`I +refs: +([\d,]+)`)

// count returns how many instructions a command executes, its libraries' too, and what it prints.
func (b *build) count(command string) (instructions float64, output string, err error) {
	out, err := b.Run("unset CC; valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts " + command)
	if err != nil {
		return 0, "", err
	}
	match := executed.FindStringSubmatch(out.Stderr)
	if match == nil {
		return 0, "", fmt.Errorf("valgrind gave no count:\n%s", out.Stderr)
	}
	instructions, err = strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64)
	return instructions, out.Stdout, err
}

func printRow(name, measure string, before, after float64) {
	fmt.Printf("| %s | %s | %.2f | %.2f | %+.2f%% |\n", name, measure, before, after, 100*(after/before-1))
}
