// Package pairs turns Alive2's pairs of functions, @src and @tgt, into rules.
//
// A pair shows a fold at one type. The importer guesses at how it generalises, and the prover judges
// each guess. So every rule that comes out has passed the prover, even if the pair or a guess was wrong.
package pairs

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/ir"
)

// A Result is what became of a pair, or of several that one rule covers.
type Result struct {
	Proof *prove.Result // it holds the rule, and has passed
	Notes []string      // where the rule differs from the pair
	Fault error         // why there is no rule, at its place in the pair
}

// String spells a result that has a rule as lines of a rule file.
func (r Result) String() string {
	var text strings.Builder
	for _, note := range r.Notes {
		fmt.Fprintf(&text, "; %s\n", strings.Join(strings.Fields(note), " ")) // a quoted name may hold a line break
	}
	fmt.Fprintf(&text, "%s: %s\n", r.Proof.Rule.Name, r.Proof.Rule.Text)
	return text.String()
}

// Import returns the rules for the pairs of some modules, each at the widest types at which it is
// proved. An error is a fault in the text of a module, or a failure of Z3.
func Import(ctx context.Context, prover *prove.Prover, modules []*ir.Module, threads int) ([]Result, error) {
	var unread []Result
	var groups [][]*fold
	taken := map[string]bool{"all": true}
	for _, m := range modules {
		folds, faults, err := readModule(m, taken)
		if err != nil {
			return nil, err
		}
		for _, fault := range faults {
			unread = append(unread, Result{Fault: fault})
		}
		groups = append(groups, group(folds)...)
	}
	results := make([][]Result, len(groups))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(threads)
	for i, variants := range groups {
		workers.Go(func() (err error) {
			results[i], err = importVariants(ctx, prover, variants)
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return append(slices.Concat(results...), unread...), nil
}

// importVariants returns one rule for all the variants if it can, and otherwise one for each.
func importVariants(ctx context.Context, prover *prove.Prover, variants []*fold) ([]Result, error) {
	if merged := merge(variants); merged != nil && len(variants) > 1 {
		result, err := widen(ctx, prover, merged)
		if err != nil || result.Fault == nil {
			return []Result{result}, err
		}
	}
	var results []Result
	for _, f := range variants {
		result, err := widen(ctx, prover, f)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// readModule returns a fold for each pair that rules can state, and a fault for each other.
func readModule(m *ir.Module, taken map[string]bool) (folds []*fold, faults []error, err error) {
	byName := map[string]int{}
	for i, definition := range m.Definitions {
		byName[definition.Name] = i
	}
	var src, tgt ir.Function
	for i, definition := range m.Definitions {
		at := int(definition.Span.Start)
		partner, label, isSource := partnerOf(definition.Name)
		j, found := byName[partner]
		if partner != "" && !found {
			faults = append(faults, m.File.Errorf(at, "@%s has no partner: define @%s", definition.Name, partner))
		}
		if !found || !isSource {
			continue
		}
		if err := cmp.Or(m.ParseFunction(i, &src), m.ParseFunction(j, &tgt)); err != nil {
			return nil, nil, err
		}
		f, fault := readPair(ruleName(m.File.Name, label, taken), &src, &tgt)
		if fault != nil {
			faults = append(faults, fault)
			continue
		}
		folds = append(folds, f)
	}
	if len(folds)+len(faults) == 0 {
		return nil, nil, m.File.Errorf(0, "there is no pair of functions here").WithHelp("name them @src and @tgt")
	}
	return folds, faults, nil
}

// partnerOf takes the name of a function that starts or ends with src or tgt. It returns that of the
// other function of the pair, and the rest of the name. For any other name it returns "".
func partnerOf(name string) (partner, label string, isSource bool) {
	for _, roles := range [][2]string{{"src", "tgt"}, {"tgt", "src"}} {
		if rest, ok := strings.CutPrefix(name, roles[0]); ok {
			return roles[1] + rest, rest, roles[0] == "src"
		}
		if rest, ok := strings.CutSuffix(name, roles[0]); ok {
			return rest + roles[1], rest, roles[0] == "src"
		}
	}
	return "", "", false
}

// ruleName takes a pair's own name if it has one, and otherwise the file's.
func ruleName(path, label string, taken map[string]bool) string {
	stem := ruleWord(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "fold")
	name := ruleWord(strings.Trim(label, "_.-"), stem+choose(label == "", "", "-"))
	unique := name
	for i := 2; taken[unique]; i++ {
		unique = fmt.Sprint(name, "-", i)
	}
	taken[unique] = true
	return unique
}
