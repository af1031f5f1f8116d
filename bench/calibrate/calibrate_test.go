package main

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/targets"
)

// needLLVM22 skips under other releases, whose code generators the prices do not describe.
func needLLVM22(t *testing.T) {
	t.Helper()
	tooltest.Need(t, "opt-22")
	tooltest.Need(t, "llc-22")
}

func mustLoad(t *testing.T, name string) *subject {
	t.Helper()
	s, err := load(name, "")
	require.NoError(t, err)
	return s
}

// bound is how far the model may be from llc on one probe: a register copy or a byte, or a quarter of a long
// sequence, whose length depends on its constants.
func bound(p probe) float64 { return max(1, p.llc/4) }

// disagreements returns llc's count less the model's price, for each probe that is beyond its bound.
func disagreements(t *testing.T, s *subject) map[string]float64 {
	t.Helper()
	probes, _ := s.probes()
	require.NoError(t, s.measure(t.Context(), probes))
	return beyondBounds(s, probes)
}

func beyondBounds(s *subject, probes []probe) map[string]float64 {
	found := map[string]float64{}
	for _, p := range probes {
		name := fmt.Sprintf("%s on %v", s.describe(p.line), p.on)
		if p.gap() > max(bound(p), math.Abs(found[name])) {
			found[name] = p.llc - p.model
		}
	}
	return found
}

func knownFile(machine string) string { return filepath.Join("testdata", machine+".known") }

// known returns the disagreements that are on record for a machine.
func known(t *testing.T, machine string) map[string]float64 {
	t.Helper()
	text, err := os.ReadFile(knownFile(machine))
	require.NoError(t, err)
	recorded := map[string]float64{}
	for line := range strings.Lines(string(text)) {
		number, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		recorded[name], err = strconv.ParseFloat(number, 64)
		require.NoError(t, err)
	}
	return recorded
}

func record(t *testing.T, machine string, found map[string]float64) {
	t.Helper()
	var text bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(found)) {
		fmt.Fprintf(&text, "%+g\t%s\n", found[name], name)
	}
	require.NoError(t, os.WriteFile(knownFile(machine), text.Bytes(), 0o666))
}

// unexpected returns the disagreements that are not on record, or have grown.
func unexpected(found, recorded map[string]float64) map[string]float64 {
	maps.DeleteFunc(found, func(name string, gap float64) bool { return math.Abs(gap) <= math.Abs(recorded[name]) })
	return found
}

// holdToRecord fails on what is unexpected. With EQSAT_UPDATE set, it records what was found instead.
func holdToRecord(t *testing.T, name string, found map[string]float64) {
	t.Helper()
	if os.Getenv("EQSAT_UPDATE") != "" {
		record(t, name, found)
	}
	assert.Empty(t, unexpected(found, known(t, name)), "llc's count less the model's price")
}

func TestPricesHoldToLLC(t *testing.T) {
	needLLVM22(t)
	for _, name := range targets.RealNames() {
		t.Run(name, func(t *testing.T) { holdToRecord(t, name, disagreements(t, mustLoad(t, name))) })
	}
}

func TestEveryLineIsProbed(t *testing.T) {
	needLLVM22(t)
	for _, name := range targets.RealNames() {
		s := mustLoad(t, name)
		_, unbuilt := s.probes()
		for _, line := range unbuilt {
			t.Errorf("%s: no function shows %s", name, s.describe(line))
		}
	}
}

func TestPricesTellWhichWayARewriteGoes(t *testing.T) {
	needLLVM22(t)
	for _, name := range targets.RealNames() {
		t.Run(name, func(t *testing.T) {
			rewrites, err := mustLoad(t, name).checkGenerated(t.Context(), 7, 120, 12)
			require.NoError(t, err)
			assert.Greater(t, len(rewrites), 15)
			assert.Greater(t, accuracy(rewrites, listPrice), 0.65)
		})
	}
}

// riscv64With returns that machine with more lines.
func riscv64With(t *testing.T, lines string) *subject {
	t.Helper()
	text, err := targets.Source("riscv64")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "changed.target")
	require.NoError(t, os.WriteFile(path, append(text, lines...), 0o600))
	return mustLoad(t, path)
}

func TestEachKindOfLineIsHeldToLLC(t *testing.T) {
	needLLVM22(t)
	s := riscv64With(t, `access: (load (getelementptr p i #s)) 0
address: (getelementptr p (mul i j) #s) 0
extend: (ctpop (mul a:loaded b)) 0
branch: (br (icmp (mul (mul a b) c) d)) 0
operand: imm = (sdiv (sdiv a b) c) 0
`)
	found := unexpected(disagreements(t, s), known(t, "riscv64"))
	for _, name := range []string{
		"access: (load (getelementptr p i #s)) on double",
		"address: (getelementptr p (mul i j) #s) on i64",
		"extend: (ctpop (mul a:loaded b)) on i64",
		"branch: (br (icmp (mul (mul a b) c) d)) on i1",
		"operand: imm = (sdiv (sdiv a b) c) on i32",
	} {
		assert.Positive(t, found[name], name)
	}
}

func TestALineThatCannotBeBuiltIsListed(t *testing.T) {
	needLLVM22(t)
	var report bytes.Buffer
	s := riscv64With(t, "form unused\nidle: unused = (neg a) 0\n")
	require.NoError(t, settings{}.reportPatterns(t.Context(), &report, s))
	assert.Regexp(t, `changed.target:\d+: idle: unused = \(neg a\): not checked`, report.String())
}

func TestAWrongPriceIsFound(t *testing.T) {
	needLLVM22(t)
	s := riscv64With(t, "dear: (fneg x) fp=4 forced\n")
	assert.Equal(t, -3.0, unexpected(disagreements(t, s), known(t, "riscv64"))["dear: (fneg x) on float"])

	var report bytes.Buffer
	require.NoError(t, settings{functions: 300, size: 12, worst: 1, seed: 1}.report(t.Context(), &report, s))
	_, fitted, _ := strings.Cut(report.String(), "fit:")
	assert.Regexp(t, `^.*\n +dear=\d+ fits as`, fitted)
}

func TestFitRecoversPrices(t *testing.T) {
	add, mul := item{"add", 1}, item{"mul", 1}
	var rewrites []rewrite
	for i := range 600 {
		adds, muls := float64(i%5-2), float64(i%3-1)
		rewrites = append(rewrites, rewrite{items: map[item]float64{add: adds, mul: muls}, llc: adds + 3*muls})
	}
	estimates, err := fit(rewrites)
	require.NoError(t, err)
	price := fittedPrice(estimates)
	assert.InDelta(t, 1, price(add), 0.01)
	assert.InDelta(t, 3, price(mul), 0.1)
	assert.Less(t, accuracy(rewrites, listPrice), 0.8)
	assert.Equal(t, 1.0, accuracy(rewrites, price))
}
