//go:build unix

// Score prints what this checkout's eqsat does to the machine code that llc emits, for each target
// and in all. A folder is a corpus, laid out as TARGET/NAME.ll and already optimized. A file holds
// cases for every target, and NAME-best.ll beside it may hold their best known forms.
//
//	go run ./bench/score [-flags FLAGS] [-part PART] [-list] [-targets NAMES] FOLDER-OR-FILE...
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat/bench/internal/process"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/targets"
)

// A scorer runs one eqsat with the same flags on everything.
type scorer struct {
	eqsat   llvmtool.Tool
	flags   []string
	targets []string
	part    string
	list    bool
}

func main() {
	log.SetFlags(0)
	var s scorer
	flags := flag.String("flags", "", "the `flags` of eqsat optimize")
	names := flag.String("targets", strings.Join(targets.RealNames(), ","), "score only the targets with these `names`")
	program := flag.String("eqsat", "", "score this `program` instead of building one")
	flag.StringVar(&s.part, "part", whole, "the `part` of a corpus: "+strings.Join(parts, ", "))
	flag.BoolVar(&s.list, "list", false, "also list each function that gets longer or slower, or misses its best form")
	flag.Parse()
	if flag.NArg() == 0 || !slices.Contains(parts, s.part) {
		flag.Usage()
		os.Exit(2)
	}
	s.flags, s.targets = strings.Fields(*flags), strings.Split(*names, ",")
	run := func(eqsat, _ string) error {
		s.eqsat = llvmtool.Tool(eqsat)
		return s.scoreAll(context.Background(), flag.Args())
	}
	var err error
	if *program != "" {
		err = run(*program, "")
	} else {
		err = process.WithBuild(run)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (s *scorer) scoreAll(ctx context.Context, paths []string) error {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		fmt.Printf("\n%s\n", path)
		if info.IsDir() {
			err = s.scoreCorpus(ctx, path)
		} else {
			err = s.scoreCases(ctx, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *scorer) optimize(ctx context.Context, module []byte, flags ...string) ([]byte, error) {
	return s.eqsat.Run(ctx, module, slices.Concat([]string{"optimize"}, s.flags, flags)...)
}

// A subject is one file, for one target.
type subject struct{ path, target string }

// measureAll measures subjects on every processor, and returns the results in their order.
func measureAll[Row any](subjects []subject, measure func(subject) (Row, error)) ([]Row, error) {
	rows := make([]Row, len(subjects))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range subjects {
		group.Go(func() (err error) {
			rows[i], err = measure(s)
			if err != nil {
				return fmt.Errorf("%s, for %s: %w", s.path, s.target, err)
			}
			return nil
		})
	}
	return rows, group.Wait()
}

func percent(part, total int) string {
	if total == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(total))
}
