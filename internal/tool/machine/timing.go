package machine

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// HasNewSlowOperation reports whether some code has a callee or a kind of division that the old code
// lacks. A count of instructions flatters both.
func HasNewSlowOperation(before, after Code) bool {
	old := slowOperations(before)
	for operation := range slowOperations(after) {
		if !old[operation] {
			return true
		}
	}
	return false
}

func slowOperations(code Code) map[string]bool {
	found := map[string]bool{}
	for _, instruction := range code.Instructions {
		mnemonic, operands, _ := strings.Cut(instruction, " ")
		switch {
		case divides(mnemonic):
			found[mnemonic] = true
		case callsByName(mnemonic, operands):
			found[operands] = true
		}
	}
	return found
}

func divides(mnemonic string) bool {
	return strings.Contains(mnemonic, "div") || strings.HasPrefix(mnemonic, "rem") || strings.HasPrefix(mnemonic, "mod")
}

// callsByName takes a jump to a symbol for the tail call that it is.
func callsByName(mnemonic, operands string) bool {
	if mnemonic == "jmp" || mnemonic == "b" {
		return !strings.HasPrefix(strings.TrimPrefix(operands, "."), "L") && !strings.HasPrefix(operands, "*")
	}
	indirect := slices.Contains([]string{"blr", "jalr", "bctrl"}, mnemonic) || strings.HasPrefix(operands, "*")
	return isCall(mnemonic) && !indirect
}

// standIns are the processors that time code which is meant for any of a family, by architecture and CPU.
var standIns = map[[2]string]string{
	{"x86_64", ""}:              "skylake",
	{"x86_64", "x86-64"}:        "skylake",
	{"x86_64", "x86-64-v2"}:     "skylake",
	{"x86_64", "x86-64-v3"}:     "znver4",
	{"x86_64", "x86-64-v4"}:     "znver4",
	{"aarch64", ""}:             "neoverse-n2",
	{"aarch64", "generic"}:      "neoverse-n2",
	{"riscv64", ""}:             "sifive-p670",
	{"riscv64", "generic-rv64"}: "sifive-p670",
	{"riscv32", ""}:             "sifive-e76",
	{"riscv32", "generic-rv32"}: "sifive-e76",
	{"powerpc64le", ""}:         "pwr9",
	{"powerpc64le", "ppc64le"}:  "pwr9",
}

// A Timer times simple loops by llvm-mca's model of a processor. A nil one times nothing.
// Goroutines may share it.
type Timer struct {
	mca   llvmtool.Tool
	flags []string
	known sync.Map // a loop's text to its cycles
}

// NewTimer returns nil if llvm-mca is not installed, and for a GPU, whose time goes in waits.
func NewTimer(triple, cpu string) *Timer {
	architecture, _, _ := strings.Cut(triple, "-")
	mca, err := llvmtool.Find("llvm-mca")
	if err != nil || architecture == "amdgcn" {
		return nil
	}
	cpu = cmp.Or(standIns[[2]string{architecture, cpu}], cpu)
	return &Timer{mca: mca, flags: []string{"-mtriple=" + triple, "-mcpu=" + cpu, "-all-views=0", "-summary-view"}}
}

// A Timing sums the simple loops that differ between two versions of a function, and could be timed.
type Timing struct {
	Before, After int // cycles
	Growth        int // in instructions
}

// noticeable is the least change in cycles, in percent, that is not just the filling of the pipeline.
const noticeable = 3

// Slower reports whether the loops take noticeably more cycles.
func (t Timing) Slower() bool { return t.Before > 0 && 100*t.After >= (100+noticeable)*t.Before }

// Faster reports whether the loops take noticeably fewer cycles.
func (t Timing) Faster() bool { return t.Before > 0 && 100*t.After <= (100-noticeable)*t.Before }

// Compare pairs the simple loops of two versions of a function in order, if they have as many.
func (t *Timer) Compare(ctx context.Context, before, after Code) (timing Timing) {
	if t == nil || len(before.SimpleLoops) != len(after.SimpleLoops) {
		return timing
	}
	var changed [][]string // in pairs
	for i, old := range before.SimpleLoops {
		if loopText(old) != loopText(after.SimpleLoops[i]) {
			changed = append(changed, old, after.SimpleLoops[i])
		}
	}
	t.learn(ctx, changed)
	for pair := range slices.Chunk(changed, 2) {
		old, cycles := t.cycles(pair[0]), t.cycles(pair[1])
		if old > 0 && cycles > 0 {
			timing.Before += old
			timing.After += cycles
			timing.Growth += len(pair[1]) - len(pair[0])
		}
	}
	return timing
}

// Cycles returns how long one turn of a simple loop takes, or 0 if it could not be timed.
func (t *Timer) Cycles(ctx context.Context, loop []string) float64 {
	const turns = 100 // that llvm-mca simulates
	t.learn(ctx, [][]string{loop})
	return float64(t.cycles(loop)) / turns
}

var blockLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`LBB\d+_\d+`) })

// loopText leaves out the numbers of blocks, which change with the code around a loop.
func loopText(loop []string) string {
	return blockLabel().ReplaceAllString(strings.Join(loop, "\n"), "LBB")
}

// cycles returns 0 for a loop that llvm-mca could not time.
func (t *Timer) cycles(loop []string) int {
	stored, _ := t.known.Load(loopText(loop))
	cycles, _ := stored.(int)
	return cycles
}

// learn times the loops that are new to the timer.
func (t *Timer) learn(ctx context.Context, loops [][]string) {
	var texts []string
	for _, loop := range loops {
		text := loopText(loop)
		_, known := t.known.Load(text)
		if !known {
			texts = append(texts, text)
		}
	}
	t.run(ctx, texts)
}

// run times all loops at once, since llvm-mca is slow to start. One that it refuses spoils the run,
// so then it tries them by halves.
func (t *Timer) run(ctx context.Context, loops []string) {
	if len(loops) == 0 {
		return
	}
	var input []byte
	for _, loop := range loops {
		input = fmt.Appendf(input, "# LLVM-MCA-BEGIN\n%s\n# LLVM-MCA-END\n", loop)
	}
	patient, cancel := llvmtool.WithPatience(ctx, len(input))
	defer cancel()
	report, err := t.mca.Run(patient, input, t.flags...)
	totals := strings.Split(string(report), "Total Cycles:")[1:]
	switch {
	case err == nil && len(totals) == len(loops):
		for i, total := range totals {
			figure, _, _ := strings.Cut(total, "\n")
			cycles, _ := strconv.Atoi(strings.TrimSpace(figure))
			t.known.Store(loops[i], cycles)
		}
	case len(loops) == 1:
		t.known.Store(loops[0], 0)
	default:
		t.run(ctx, loops[:len(loops)/2])
		t.run(ctx, loops[len(loops)/2:])
	}
}

// Slower reports whether new code may take more time than the old: it has a new slow operation, its
// timed loops take more cycles, or its other loops have more instructions.
func (t *Timer) Slower(ctx context.Context, before, after Code) bool {
	if HasNewSlowOperation(before, after) {
		return true
	}
	timing := t.Compare(ctx, before, after)
	return timing.Slower() || after.InLoops-timing.Growth > before.InLoops
}
