//go:build unix

// Csmith compiles random C programs by clang -O2, with and without eqsat cc, and compares the checksums
// that they print. It needs Debian's clang-22, csmith and libcsmith-dev.
//
//	go run ./bench/csmith [-n PROGRAMS] [-seed FIRST] [-flags FLAGS]
package main

import (
	"flag"
	"fmt"
	"log"
	"regexp"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/bench/internal/process"
)

// With static globals, clang folds nearly all of a program but its checksum, and leaves eqsat little to do.
const generate = "csmith --seed %d -o static.c; sed 's/^static //' static.c >random.c"

const compile = "clang-22 -O2 -w -I/usr/include/csmith random.c"

// Csmith's programs need not end. One that does not within a second is passed over, and the
// others get much longer with eqsat.
const (
	runPlain     = "ulimit -t 1; exec ./plain"
	runRewritten = "ulimit -t 20; exec ./rewritten"
)

var changedFunctions = regexp.MustCompile(`(?m)^changed +(\d+)`)

// A tally counts programs, but for the functions in them that eqsat changed.
type tally struct{ compared, unfinished, changed, functions, wrong int }

func main() {
	log.SetFlags(0)
	count := flag.Int("n", 200, "compare `n` programs")
	first := flag.Int("seed", 1, "the first `seed`")
	flags := flag.String("flags", "", "the `flags` of eqsat cc")
	flag.Parse()
	var t tally
	err := process.WithBuild(func(eqsat, scratch string) error {
		shell := process.Shell{Folder: scratch, Variables: []string{"EQSAT=" + eqsat, "EQSAT_CC_FLAGS=" + *flags}}
		for seed := *first; t.compared < *count; seed++ {
			if err := t.try(shell, seed); err != nil {
				return fmt.Errorf("seed %d: %w", seed, err)
			}
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d programs compared, and %d passed over as unfinished; eqsat changed %d functions in %d\n",
		t.compared, t.unfinished, t.functions, t.changed)
	if t.wrong > 0 {
		log.Fatalf("%d went wrong", t.wrong)
	}
	fmt.Println("every checksum agrees")
}

func (t *tally) try(shell process.Shell, seed int) error {
	if _, err := shell.Run(fmt.Sprintf(generate, seed) + "; " + compile + " -o plain"); err != nil {
		return err
	}
	plain, err := shell.Run(runPlain)
	if err != nil {
		t.unfinished++
		if t.unfinished > 10+t.compared {
			return fmt.Errorf("too few programs finish: %w", err)
		}
		return nil //nolint:nilerr // there is nothing to compare with
	}
	stats, err := shell.Run(`"$EQSAT" cc -stats ` + compile + " -o rewritten")
	if err != nil {
		return err
	}
	changed := changedFunctions.FindStringSubmatch(stats.Stderr)
	if changed == nil || strings.Contains(stats.Stderr, "\nstraight ") {
		return fmt.Errorf("it was compiled without eqsat:\n%s", stats.Stderr)
	}
	functions, _ := strconv.Atoi(changed[1])
	t.compared, t.changed, t.functions = t.compared+1, t.changed+min(functions, 1), t.functions+functions
	rewritten, err := shell.Run(runRewritten)
	if err != nil || rewritten.Stdout != plain.Stdout {
		t.wrong++
		fmt.Printf("seed %d: %q became %q (error: %v)\n", seed, plain.Stdout, rewritten.Stdout, err)
	}
	return nil
}
