// Calibrate holds the targets' prices to llc.
//
// For each machine it compiles every line on every type and at every size, and lists the lines that it cannot build.
// It then optimizes generated functions, fits prices to what llc makes of one set of them, checks the
// listed and the fitted prices on another, and lists the worst disagreements. Given files of IR, it
// checks on those instead.
//
//	go run ./bench/calibrate [-target NAME,...] [-functions N] [-seed N] [-worst N] [FILE...]
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/targets"
)

type settings struct {
	functions, size, worst int
	seed                   uint64
	files                  []string
}

func main() {
	var s settings
	names := flag.String("target", strings.Join(targets.RealNames(), ","), "the `machines`, by name or file")
	cpu := flag.String("mcpu", "", "use this `cpu` instead of each machine's own")
	flag.IntVar(&s.functions, "functions", 2000, "how many functions to generate for fitting, and again for checking")
	flag.IntVar(&s.size, "size", 16, "the most operations in each, besides signs")
	flag.Uint64Var(&s.seed, "seed", 1, "of the functions for fitting; the next seed gives those for checking")
	flag.IntVar(&s.worst, "worst", 5, "how many disagreements of each kind to list")
	printOnly := flag.Bool("print", false, "only print the functions of the seed")
	flag.Parse()
	log.SetFlags(0)
	if s.size < 1 {
		log.Fatal("calibrate: -size takes a number above zero")
	}
	s.files = flag.Args()
	if *printOnly {
		fmt.Print(string(generate(s.seed, s.functions, s.size)))
		return
	}
	for name := range strings.SplitSeq(*names, ",") {
		fmt.Println(name)
		subject, err := load(name, *cpu)
		if err == nil {
			err = s.report(context.Background(), os.Stdout, subject)
		}
		if err != nil {
			log.Fatal("calibrate: ", err)
		}
	}
}

func (s settings) report(ctx context.Context, w io.Writer, subject *subject) error {
	if err := s.reportPatterns(ctx, w, subject); err != nil {
		return err
	}
	if err := s.reportSizes(ctx, w, subject); err != nil {
		return err
	}
	latencies, err := subject.latencies(ctx)
	if err != nil {
		return err
	}
	for _, l := range latencies {
		fmt.Fprintf(w, "  latency of %v: %g listed, %.1f by llvm-mca\n", l.op, l.listed, l.measured)
	}
	training, err := subject.checkGenerated(ctx, s.seed, s.functions, s.size)
	if err != nil {
		return err
	}
	estimates, err := fit(training)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "  fit: %d prices, on %d rewritten functions\n", len(estimates), len(training))
	for _, e := range worst(estimates, s.worst) {
		fmt.Fprintf(w, "    %v fits as %.2f, in %d functions\n", e.item, e.fitted, e.support)
	}
	unseen, err := s.unseen(ctx, subject)
	if err == nil {
		s.reportRewrites(w, unseen, estimates)
	}
	return err
}

// unseen returns the rewrites of functions that took no part in fitting.
func (s settings) unseen(ctx context.Context, subject *subject) (all []rewrite, err error) {
	if len(s.files) == 0 {
		return subject.checkGenerated(ctx, s.seed+1, s.functions, s.size)
	}
	for _, path := range s.files {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		rewrites, err := subject.checkRewrites(ctx, diag.File{Name: path, Text: text})
		if err != nil {
			return nil, err
		}
		all = append(all, rewrites...)
	}
	return all, nil
}

func (s settings) reportPatterns(ctx context.Context, w io.Writer, subject *subject) error {
	probes, unbuilt := subject.probes()
	if err := subject.measure(ctx, probes); err != nil {
		return err
	}
	exact := len(probes) - len(worst(probes, len(probes)))
	fmt.Fprintf(w, "  patterns: %d of %d priced exactly; %d more need other features (see -mcpu)\n",
		exact, len(probes), len(subject.model.Target.Instructions)-len(subject.lines))
	subject.listWorst(w, probes, s.worst)
	for _, line := range unbuilt {
		fmt.Fprintf(w, "    %s: not checked, since no function could be built for it\n", subject.place(line))
	}
	return nil
}

func (s *subject) listWorst(w io.Writer, probes []probe, n int) {
	for _, p := range worst(probes, n) {
		fmt.Fprintf(w, "    %s on %v: model %g, llc %g\n", s.place(p.line), p.on, p.model, p.llc)
	}
}

func (s *subject) place(line *targets.Instruction) string {
	file := s.model.Target.File
	number := 1 + strings.Count(string(file.Text[:line.Offset]), "\n")
	return fmt.Sprintf("%s:%d: %s", file.Name, number, s.describe(line))
}

func (s settings) reportRewrites(w io.Writer, rewrites []rewrite, estimates []estimate) {
	var bySign [3]int
	for _, r := range rewrites {
		bySign[1+cmp.Compare(r.llc, 0)]++
	}
	fmt.Fprintf(w, "  check: %d rewritten (%d shorter, %d level, %d longer); ",
		len(rewrites), bySign[0], bySign[1], bySign[2])
	fmt.Fprintf(w, "direction right for %.1f%%, with fitted prices %.1f%%\n",
		100*accuracy(rewrites, listPrice), 100*accuracy(rewrites, fittedPrice(estimates)))
	wrong := slices.DeleteFunc(slices.Clone(rewrites), func(r rewrite) bool { return r.agrees(listPrice) })
	for _, r := range worst(wrong, s.worst) {
		var changes []string
		for i := range maps.Keys(r.items) {
			if r.items[i] != 0 {
				changes = append(changes, fmt.Sprintf("%v×%+g", i, r.items[i]))
			}
		}
		slices.Sort(changes)
		fmt.Fprintf(w, "    @%s: model %+g, llc %+g: %s\n",
			r.function, r.predicted(listPrice), r.llc, strings.Join(changes, " "))
	}
}

// worst returns up to n of the findings in which the model and llc disagree, the furthest apart first.
func worst[Finding interface{ gap() float64 }](findings []Finding, n int) []Finding {
	wrong := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.gap() == 0 })
	slices.SortStableFunc(wrong, func(a, b Finding) int { return cmp.Compare(b.gap(), a.gap()) })
	return wrong[:min(max(n, 0), len(wrong))]
}
