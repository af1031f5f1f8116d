package eqsat

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
)

// identities are true equivalences, in the syntax of package egraph. Without the ? they are rules.
var identities = [][2]string{
	{"(add (add ?a ?b) ?c)", "(add ?a (add ?b ?c))"},
	{"(sub (add ?a ?b) ?c)", "(add ?a (sub ?b ?c))"},
	{"(sub (sub ?a ?b) ?c)", "(sub ?a (add ?b ?c))"},
	{"(mul (mul ?a ?b) ?c)", "(mul ?a (mul ?b ?c))"},
	{"(and (and ?a ?b) ?c)", "(and ?a (and ?b ?c))"},
	{"(xor (xor ?a ?b) ?c)", "(xor ?a (xor ?b ?c))"},
	{"(and (shl ?a 3) (shl ?b 3))", "(shl (and ?a ?b) 3)"},
	{"(xor (shl ?a 3) (shl ?b 3))", "(shl (xor ?a ?b) 3)"},
	{"(add (shl ?a 3) (shl ?b 3))", "(shl (add ?a ?b) 3)"},
	{"(mul (shl ?a 3) ?b)", "(shl (mul ?a ?b) 3)"},
	{"(not (xor ?a ?b))", "(xor (not ?a) ?b)"},
	{"(not (add ?a ?b))", "(sub (not ?a) ?b)"},
	{"(not (not ?a))", "?a"},
}

// A sample is a small function and some rules, both as eqsat reads them and for a bare e-graph.
type sample struct {
	module, rules string
	operations    int
	symbols       egraph.Symbols
	graph         *egraph.Graph
	roots         []egraph.ID
	rewrites      []egraph.Rule
}

func newSample(seed uint64) *sample {
	random, s := rand.New(rand.NewPCG(seed, 1)), new(sample)
	s.graph = egraph.New(s.symbols.Op("add"), s.symbols.Op("mul"), s.symbols.Op("and"), s.symbols.Op("xor"))
	for i, sides := range identities {
		if random.IntN(3) == 0 {
			continue
		}
		s.rules += strings.ReplaceAll(fmt.Sprintf("rule-%d: %s <=> %s\n", i, sides[0], sides[1]), "?", "")
		s.rewrites = append(s.rewrites, s.symbols.MustRule("", sides[0], sides[1]))
		if sides[1][0] == '(' {
			s.rewrites = append(s.rewrites, s.symbols.MustRule("", sides[1], sides[0]))
		}
	}
	s.addFunction(random)
	return s
}

// addFunction draws on a few operators only, so that the rules have something to do.
func (s *sample) addFunction(random *rand.Rand) {
	const arguments = 4
	themes := [][]string{{"add", "sub", "not"}, {"xor", "shl", "not"}, {"mul", "shl", "add"}, {"and", "and", "shl"}, {"add", "mul"}}
	theme, text := themes[random.IntN(len(themes))], "define void @f(ptr %p, i8 %v0, i8 %v1, i8 %v2, i8 %v3) {\n"
	var values []egraph.ID
	for i := range arguments {
		values = append(values, s.graph.Add(s.symbols.Op(fmt.Sprint("v", i)), 0))
	}
	used := map[int]bool{}
	for s.operations < 7 {
		op, a, b := theme[random.IntN(len(theme))], random.IntN(len(values)), random.IntN(len(values))
		operands, line := []egraph.ID{values[a], values[b]}, fmt.Sprintf("%s i8 %%v%d, %%v%d", op, a, b)
		switch op {
		case "not":
			operands, line, b = operands[:1], fmt.Sprintf("xor i8 %%v%d, -1", a), a
		case "shl":
			operands[1], line, b = s.graph.Add(s.symbols.Op("3"), 0), fmt.Sprintf("shl i8 %%v%d, 3", a), a
		}
		if class := s.graph.Add(s.symbols.Op(op), 0, operands...); !slices.Contains(values, class) {
			text += fmt.Sprintf("  %%v%d = %s\n", len(values), line)
			values, used[a], used[b], s.operations = append(values, class), true, true, s.operations+1
		}
	}
	for i := arguments; i < len(values); i++ {
		if !used[i] {
			text, s.roots = text+fmt.Sprintf("  store volatile i8 %%v%d, ptr %%p\n", i), append(s.roots, values[i])
		}
	}
	s.module = text + "  ret void\n}\n"
}

// naiveSaving saturates with no scheduler and extracts exactly. It gives up on a graph that does not end.
func (s *sample) naiveSaving(t *testing.T) (saving int, ok bool) {
	t.Helper()
	runner := egraph.Runner{Limits: egraph.Limits{Nodes: 400}}
	if runner.Run(t.Context(), s.graph, egraph.MustCompile(s.rewrites...)).Stop != egraph.Saturated {
		return 0, false
	}
	cost := func(g *egraph.Graph, n egraph.NodeID) float64 { return float64(min(len(g.Operands(n)), 1)) }
	best, err := extract.Cheapest(s.graph, cost, extract.Options{}, s.roots...)
	require.NoError(t, err)
	return s.operations - int(best.Cost), best.Optimal
}

func (s *sample) saving(t *testing.T, options Options) int {
	t.Helper()
	options.Target, options.Rules, options.AssumeRules = "generic", parseRules(t, s.rules), true
	settings, err := options.settings()
	require.NoError(t, err)
	// The rules are known to be true, and checking them for each sample would take most of the time.
	result, err := (&Optimizer{options: options, settings: settings}).Optimize(t.Context(), diag.File{Text: []byte(s.module)})
	require.NoError(t, err)
	return s.operations - strings.Count(string(result.Bytes()), " = ")
}

func TestEffortsMatchANaiveSaturation(t *testing.T) {
	var naive, reached int
	for seed := range uint64(400) {
		s := newSample(seed)
		want, ok := s.naiveSaving(t)
		if !ok || want == 0 {
			continue
		}
		own := []string{"my"}
		assert.GreaterOrEqual(t, s.saving(t, Options{Only: own, Effort: "max"}), want, "seed %d\n%s%s", seed, s.rules, s.module)
		naive, reached = naive+want, reached+min(want, s.saving(t, Options{Only: own}))
	}
	t.Logf("the default effort saves %d of %d operations", reached, naive)
	assert.Greater(t, naive, 100)
	assert.GreaterOrEqual(t, float64(reached), 0.98*float64(naive))
}

func TestMoreRulesOrMoreEffortNeverCost(t *testing.T) {
	for seed := range uint64(60) {
		s := newSample(seed)
		first, _, _ := strings.Cut(s.rules, ":")
		var savings []int
		for _, options := range []Options{{Only: []string{first}}, {Only: []string{"my"}}, {}, {Effort: "max"}} {
			savings = append(savings, s.saving(t, options))
		}
		assert.IsNonDecreasing(t, savings, "seed %d\n%s%s", seed, s.rules, s.module)
	}
}
