package calculus_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/examples/calculus"
)

func Example() {
	l, g := calculus.New(), egraph.New()
	l.Facts.Attach(g)
	g.EnableExplanations()
	start := l.Symbols.MustParse("(/ 6 (/ (exp x) (exp x)))")
	g.AddTerm(start)
	runner := egraph.Runner{Limits: egraph.Limits{Iterations: 1}}
	runner.Run(context.Background(), g, l.Rules)

	steps, err := g.Explain(start, l.Symbols.MustParse("6"))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range steps {
		fmt.Println(step.Rule, "gives", l.Symbols.Format(step.Result))
	}
	// Output:
	// div-self gives (/ 6 1)
	// fold gives 6
}

func saturate(t *testing.T, l *calculus.Language, text string, explain bool) (*egraph.Graph, egraph.ID) {
	t.Helper()
	g := egraph.New()
	l.Facts.Attach(g)
	if explain {
		g.EnableExplanations()
	}
	root := g.AddTerm(l.Symbols.MustParse(text))
	runner := egraph.Runner{Limits: egraph.Limits{Iterations: 9, Nodes: 5000}}
	runner.Run(t.Context(), g, l.Rules)
	return g, g.Find(root)
}

var cases = []struct {
	from, to string
	equal    bool
}{
	{"(- (* 6 7) (/ 8 4))", "40", true},
	{"(d x (+ (* 3 x) y))", "3", true},
	{"(d x (pow x 3))", "(* 3 (pow x 2))", true},
	{"(d x (* x (sin x)))", "(+ (sin x) (* x (cos x)))", true},
	{"(d x (ln (* 2 (exp x))))", "1", true},
	{"(d x (d x (cos x)))", "(* -1 (cos x))", true},
	{"(d y (* x y))", "x", true},
	{"(- (+ x 4) x)", "(+ 4 (+ x (* -1 x)))", true},
	{"(/ x x)", "1", false},
	{"(/ (* y x) x)", "y", false},
	{"(d x x)", "0", false},
	{"(/ 7 2)", "3", false},
	{"(* 65536 65536)", "0", false},
}

func TestGoals(t *testing.T) {
	l := calculus.New()
	for _, tc := range cases {
		for _, explain := range []bool{false, true} {
			g, root := saturate(t, l, tc.from, explain)
			goal, _ := g.LookupTerm(l.Symbols.MustParse(tc.to))
			assert.Equal(t, tc.equal, goal == root, "%s = %s", tc.from, tc.to)
		}
	}
}

func TestANumberIsAloneInItsClass(t *testing.T) {
	l := calculus.New()
	g, root := saturate(t, l, "(d x (+ (* 3 x) y))", false)
	var labels []string
	for n := range g.Visible(root) {
		labels = append(labels, l.Symbols.Label(g.Op(n), g.Data(n)))
	}
	assert.Equal(t, []string{"3"}, labels)
}

var functions = map[string]func(float64) float64{"sin": math.Sin, "cos": math.Cos, "exp": math.Exp, "ln": math.Log}

// evaluate computes a term, and its derivatives by central differences.
func evaluate(s *egraph.Symbols, t egraph.Term, at map[string]float64) float64 {
	operand := func(i int) float64 { return evaluate(s, t.Operands[i], at) }
	label := s.Label(t.Op, t.Data)
	switch label {
	case "+":
		return operand(0) + operand(1)
	case "-":
		return operand(0) - operand(1)
	case "*":
		return operand(0) * operand(1)
	case "/":
		return operand(0) / operand(1)
	case "pow":
		return math.Pow(operand(0), operand(1))
	case "sin", "cos", "exp", "ln":
		return functions[label](operand(0))
	case "d":
		const h = 1e-4
		x := s.Format(t.Operands[0])
		middle := at[x]
		defer func() { at[x] = middle }()
		at[x] = middle + h
		above := operand(1)
		at[x] = middle - h
		return (above - operand(1)) / (2 * h)
	}
	if n, err := strconv.ParseFloat(label, 64); err == nil {
		return n
	}
	return at[label]
}

func TestEveryStepKeepsTheValueAndEveryFoldIsOfNumbers(t *testing.T) {
	l, at := calculus.New(), map[string]float64{"x": 0.7, "y": 1.9}
	s := &l.Symbols
	for _, tc := range cases {
		if !tc.equal {
			continue
		}
		g, _ := saturate(t, l, tc.from, true)
		before := s.MustParse(tc.from)
		steps, err := g.Explain(before, s.MustParse(tc.to))
		require.NoError(t, err)
		require.NotEmpty(t, steps)
		for _, step := range steps {
			assert.InDelta(t, evaluate(s, before, at), evaluate(s, step.Result, at), 1e-4, step.Rule)
			if step.Rule == "fold" {
				folded := before
				if step.Backward {
					folded = step.Result
				}
				for _, position := range step.At {
					folded = folded.Operands[position]
				}
				assert.Regexp(t, `^\([-+*/] -?\d+ -?\d+\)$`, s.Format(folded))
			}
			before = step.Result
		}
	}
}
