//go:build unix

// Engine measures eqsat saturate against egg and egglog. It runs the programs in
// turn, several times, so that a busy machine slows them alike, and prints a
// Markdown table of medians and spreads. Run it from the repository's root.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/bench/internal/process"
)

var (
	runs    = flag.Int("runs", 5, "run each program `N` times")
	threads = flag.Int("j", 2, "compare the wall time on `N` threads with that on one")
	python  = flag.String("python", "python3", "the `interpreter` that has egglog")
	driver  = flag.String("egglog", "../shared/engine/egglog-run", "the `script` that runs a workload on egglog")
	plotTo  = flag.String("plot", "", "draw the results in `FILE`, such as docs/engine.svg")
)

// suites are measured when no folder is named, each with a mean of its own.
var suites = []string{"../shared/engine/workloads", "bench/engine/workloads"}

func main() {
	log.SetFlags(0)
	flag.Usage = func() {
		log.Println("usage: go run ./bench/engine [flags] [FOLDER...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() > 0 {
		suites = flag.Args()
	}
	if err := process.WithBuild(run); err != nil {
		log.Fatal(err)
	}
}

func run(eqsat, _ string) error {
	if *runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	commands := [numEngines][]string{
		ours:     {eqsat, "saturate", "-stats"},
		threaded: {eqsat, "saturate", "-stats", "-j", strconv.Itoa(*threads)},
		egglog:   {*python, *driver},
	}
	if path, err := exec.LookPath("egg-run"); err == nil {
		commands[egg] = []string{path}
	}
	var all []result
	for _, suite := range suites {
		results, err := measureSuite(commands, suite)
		if err != nil {
			return err
		}
		fmt.Println(table(results))
		all = append(all, results...)
	}
	if *plotTo == "" {
		return nil
	}
	return draw(all, *plotTo)
}

func measureSuite(commands [numEngines][]string, dir string) ([]result, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var results []result
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".eqs"); ok {
			log.Println("measuring", name)
			r := result{name: name}
			if err := r.measure(commands, filepath.Join(dir, entry.Name()), *runs); err != nil {
				return nil, err
			}
			results = append(results, r)
		}
	}
	if len(results) == 0 {
		return nil, fmt.Errorf("no .eqs file in %s", dir)
	}
	return results, nil
}
