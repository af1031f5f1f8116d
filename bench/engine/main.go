//go:build unix

// Engine measures eqsat saturate, and the two worked clients of package egraph,
// against egg and egglog. It runs the programs in turn, several times, so that a
// busy machine slows them alike, and prints Markdown tables of the best runs. Run
// it from the repository's root.
//
// A driver for egg is not part of the repository. It is run as DRIVER FILE on a
// workload, and as DRIVER -client NAME [-explain] FILE like ./client, and prints
// "classes C nodes N seconds S".
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/bench/internal/process"
)

var (
	runs      = flag.Int("runs", 5, "run each program `N` times")
	python    = flag.String("python", "", "measure egglog, with the `interpreter` that has its package")
	eggDriver = flag.String("egg", "", "measure egg, with the `driver` that runs workloads and clients on it")
	plotTo    = flag.String("plot", "", "draw the results in `FILE`, such as docs/engine.svg")
)

const home = "bench/engine/"

func main() {
	log.SetFlags(0)
	flag.Usage = func() {
		log.Println("usage: go run ./bench/engine [flags] [FILE.eqs...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := process.WithBuild(run); err != nil {
		log.Fatal(err)
	}
}

func run(eqsat, scratch string) error {
	if *runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	if flag.NArg() > 0 {
		return measureWorkloads(eqsat, flag.Args())
	}
	paths, _ := filepath.Glob(home + "workloads/*.eqs") // the pattern is well formed
	if len(paths) == 0 {
		return errors.New("no workloads: run this from the repository's root")
	}
	if err := measureWorkloads(eqsat, paths); err != nil {
		return err
	}
	return measureClients(filepath.Join(scratch, "client"))
}

func measureWorkloads(eqsat string, paths []string) error {
	commands := [numEngines][]string{ours: {eqsat, "saturate"}}
	if *python != "" {
		commands[egglog] = []string{*python, home + "egglog-run"}
	}
	if *eggDriver != "" {
		commands[egg] = []string{*eggDriver}
	}
	var results []result
	for _, path := range paths {
		r, err := measure(strings.TrimSuffix(filepath.Base(path), ".eqs"), commands, path, *runs)
		if err != nil {
			return err
		}
		results = append(results, r)
	}
	fmt.Println(table("workload", results))
	if *plotTo == "" {
		return nil
	}
	return draw(results, *plotTo)
}

func measureClients(client string) error {
	if out, err := exec.Command("go", "build", "-o", client, "./"+home+"client").CombinedOutput(); err != nil {
		return fmt.Errorf("building the client: %w\n%s", err, out)
	}
	var results []result
	for _, args := range [][]string{{"calculus"}, {"calculus", "-explain"}, {"lambda"}, {"lambda", "-explain"}} {
		commands := [numEngines][]string{ours: slices.Concat([]string{client, "-client"}, args)}
		if *eggDriver != "" {
			commands[egg] = slices.Concat([]string{*eggDriver, "-client"}, args)
		}
		r, err := measure(strings.Join(args, " "), commands, home+"clients/"+args[0]+".eqs", *runs)
		if err != nil {
			return err
		}
		results = append(results, r)
	}
	fmt.Println(table("client", results))
	return nil
}
