//go:build unix

// Launcher times the compiles of a project in several ways: by clang alone, by clang in two steps
// with the text of IR between them, and through eqsat cc. The project must be configured for clang,
// with no launcher, and have been built.
//
//	go run ./bench/launcher [-rounds N] BUILD/compile_commands.json
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/eqsat-go/eqsat/bench/internal/process"
)

// A compile is an entry of a compilation database, as CMake writes it.
type compile struct {
	Directory, Command, File string
}

// A way turns a compile into a script, in which $EQSAT is the program and $SCRATCH a folder.
type way struct {
	name   string
	script func(compile) string
}

var ways = []way{
	{"clang", func(c compile) string { return c.Command }},
	{"clang in two steps", func(c compile) string {
		return c.Command + ` -Xclang -emit-llvm -o "$SCRATCH/m.ll" && ` +
			strings.TrimSuffix(c.Command, c.File) + `-Xclang -disable-llvm-passes -Qunused-arguments "$SCRATCH/m.ll"`
	}},
	{"eqsat cc -disable=all", func(c compile) string { return `"$EQSAT" cc -disable=all ` + c.Command }},
	{"eqsat cc", func(c compile) string { return `"$EQSAT" cc ` + c.Command }},
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 3, "run each compile `n` times in each way, and count the fastest")
	if flag.Parse(); flag.NArg() != 1 || *rounds < 1 {
		log.Fatal("usage: launcher [-rounds N] compile_commands.json")
	}
	if err := process.WithBuild(func(eqsat, scratch string) error { return run(eqsat, scratch, flag.Arg(0), *rounds) }); err != nil {
		log.Fatal(err)
	}
}

func run(eqsat, scratch, database string, rounds int) error {
	compiles, err := readCompiles(database)
	if err != nil {
		return err
	}
	environment := append(os.Environ(), "EQSAT="+eqsat, "SCRATCH="+scratch)
	totals := make([]float64, len(ways))
	for _, c := range compiles {
		if err := addTimes(totals, c, rounds, environment); err != nil {
			return err
		}
	}
	fmt.Printf("| %-21s | CPU s | Over clang | Over two steps |\n|---|--:|--:|--:|\n", fmt.Sprint(len(compiles), " files"))
	for i, w := range ways {
		fmt.Printf("| %-21s | %5.2f | %+9.1f%% | %+13.1f%% |\n", w.name, totals[i], 100*(totals[i]/totals[0]-1), 100*(totals[i]/totals[1]-1))
	}
	return nil
}

func readCompiles(database string) (compiles []compile, err error) {
	text, err := os.ReadFile(database)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &compiles); err != nil {
		return nil, fmt.Errorf("%s: %w", database, err)
	}
	if len(compiles) == 0 {
		return nil, errors.New("the database has no compiles")
	}
	for _, c := range compiles {
		if !strings.HasSuffix(c.Command, " "+c.File) {
			return nil, fmt.Errorf("the command for %s does not end in its name", c.File)
		}
	}
	return compiles, nil
}

// addTimes takes the ways in turn, so that a change in the machine's load falls on them all.
func addTimes(totals []float64, c compile, rounds int, environment []string) error {
	least := slices.Repeat([]float64{math.Inf(1)}, len(ways))
	for range rounds {
		for i, w := range ways {
			cmd := exec.Command("sh", "-c", w.script(c))
			cmd.Dir, cmd.Env = c.Directory, environment
			if out, err := cmd.CombinedOutput(); err != nil {
				return fmt.Errorf("%s, %s: %w\n%s", c.File, w.name, err, out)
			}
			least[i] = min(least[i], process.UsageOf(cmd.ProcessState).Seconds)
		}
	}
	floats.Add(totals, least)
	return nil
}
