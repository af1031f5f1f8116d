package prove

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

const verdictsFile = "testdata/alive2.txt"

// mutants changes one thing in a rule at a time: it drops a flag that is needed, keeps one that is
// dropped, swaps an operator on each side, drops a condition, and makes a one-way rule two-way.
func mutants(rule *rules.Rule) []*rules.Rule {
	var all []*rules.Rule
	for flag := range eachFlag(ir.Poisoning | ir.NSZ | ir.Contract) {
		for _, mutant := range withoutFlag(rule, flag) {
			all = append(all, mutant)
		}
		for _, mutant := range keepingFlag(rule, flag) {
			all = append(all, mutant)
			break
		}
	}
	for _, side := range []*pattern.Term{rule.Left, rule.Right} {
		for _, t := range slices.Backward(operations(side.All())) {
			if mutant := swapped(rule, t); mutant != nil {
				all = append(all, mutant)
				break
			}
		}
	}
	unguarded, _, _ := strings.Cut(rule.Text, " if (")
	all = append(all, ruleOf(rule.Name, unguarded), ruleOf(rule.Name, strings.Replace(rule.Text, " => ", " <=> ", 1)))
	return slices.DeleteFunc(all, func(mutant *rules.Rule) bool { return mutant == nil || mutant.Text == rule.Text })
}

// swapped puts in an operator's place the next one in the table that fits there.
func swapped(rule *rules.Rule, t *pattern.Term) *rules.Rule {
	for i := ir.Op(1); i < ir.NumOps; i++ {
		other := ir.Op((int(t.Op) + int(i)) % int(ir.NumOps))
		if other.Info().Signature != t.Op.Info().Signature {
			continue
		}
		rename := func(head string) string { return other.String() + strings.TrimPrefix(head, t.Op.String()) }
		if mutant := withHeads(rule, rename, t); mutant != nil {
			return mutant
		}
	}
	return nil
}

// readVerdicts returns the file's comment, and what Alive2 said of each mutant, by its text.
func readVerdicts(t *testing.T) (comment string, verdicts map[string]string) {
	t.Helper()
	data, err := os.ReadFile(verdictsFile)
	require.NoError(t, err)
	verdicts = map[string]string{}
	for line := range strings.Lines(string(data)) {
		if verdict, text, _ := strings.Cut(strings.TrimSpace(line), " "); verdict == ";" {
			comment += line
		} else {
			verdicts[text] = verdict
		}
	}
	return comment, verdicts
}

func refutedByAlive2(t *testing.T) []string {
	t.Helper()
	_, verdicts := readVerdicts(t)
	maps.DeleteFunc(verdicts, func(_, verdict string) bool { return verdict != "refuted" })
	require.Greater(t, len(verdicts), 400)
	return slices.Sorted(maps.Keys(verdicts))
}

func TestRefutesEveryMutantThatAlive2Does(t *testing.T) {
	for _, text := range refutedByAlive2(t) {
		assert.Equal(t, Refuted, shared.Check(parse(t, text)).Verdict, text)
	}
}

// TestRecordAlive2 asks Alive2 about the mutants that have no verdict yet.
func TestRecordAlive2(t *testing.T) {
	alive := llvmtool.Tool(os.Getenv("EQSAT_ALIVE_TV"))
	if alive == "" {
		t.Skip("set EQSAT_ALIVE_TV to the path of alive-tv to record verdicts")
	}
	comment, verdicts := readVerdicts(t)
	for _, rule := range sortedBy(rules.WithoutSteps(rules.Builtin()), floatOperands) {
		for _, mutant := range mutants(rule) {
			if _, known := verdicts[mutant.Text]; !known && len(typingsOf(mutant)) > 0 {
				verdicts[mutant.Text] = askAlive2(t, alive, mutant)
			}
		}
		data := []byte(comment)
		for _, text := range slices.Sorted(maps.Keys(verdicts)) {
			data = fmt.Appendf(data, "%s %s\n", verdicts[text], text)
		}
		require.NoError(t, os.WriteFile(verdictsFile, data, 0o666))
	}
}

// floatOperands grows with the time that Alive2 takes, so a run that is cut short has done the most.
func floatOperands(rule *rules.Rule) int {
	most := 0
	for _, t := range operations(terms(rule)) {
		if t.Op.Is(ir.Arithmetic) {
			most = max(most, len(t.Args))
		}
	}
	return most
}

func askAlive2(t *testing.T, alive llvmtool.Tool, mutant *rules.Rule) string {
	t.Helper()
	const settings = 3 // enough for most faults, and Alive2 takes a second over each float function
	module, _ := export(mutant, settings)
	path := filepath.Join(t.TempDir(), "mutant.ll")
	require.NoError(t, os.WriteFile(path, module, 0o666))
	args := []string{"--quiet", "--exit-on-error", "--smt-to=10000", path}
	if !repeatsVariable(mutant.Left, nil) && !repeatsVariable(mutant.Right, nil) {
		args = append(args, "--disable-undef-input")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	output, err := alive.Run(ctx, nil, args...)
	switch {
	case bytes.Contains(output, []byte("Transformation doesn't verify!\n\n")):
		return "refuted"
	case ctx.Err() != nil || bytes.Contains(output, []byte("ERROR:")):
		return "unknown"
	default:
		require.NoError(t, err)
		require.Contains(t, string(output), "Transformation seems to be correct")
		return "correct"
	}
}
