package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/check/instance"
	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// An Identity is a true rule that the others cannot derive.
type Identity struct {
	Text    string        `json:"rule"` // a line for a rule file
	Verdict prove.Verdict `json:"verdict"`
}

// A Discovery looks for identities among small expressions with signs. Those that agree on some
// samples are candidates; each that the rules do not derive is put to the prover, and if it holds
// it joins the rules, so that its variants are not listed too.
type Discovery struct {
	Expressions int
	Identities  []Identity

	groups    [][]*expression // the simplest of each first
	rules     []*rules.Rule
	set       *saturate.Set
	config    saturate.Config
	effort    *effort.Effort
	graph     *code.Graph // of the set
	prover    prove.Prover
	saturator saturate.Saturator
}

// NewDiscovery enumerates the expressions.
func NewDiscovery(known []*rules.Rule, config saturate.Config, e *effort.Effort) (*Discovery, error) {
	all := enumerate()
	slices.SortStableFunc(all, func(a, b *expression) int { return a.size - b.size })
	d := &Discovery{Expressions: len(all), Identities: []Identity{}, rules: known, config: config, effort: e}
	index := map[string]int{}
	for _, candidate := range all {
		key := candidate.fingerprint()
		if _, seen := index[key]; !seen {
			index[key], d.groups = len(d.groups), append(d.groups, nil)
		}
		d.groups[index[key]] = append(d.groups[index[key]], candidate)
	}
	d.groups = slices.DeleteFunc(d.groups, func(group []*expression) bool { return len(group) == 1 })
	return d, d.compile()
}

func (d *Discovery) compile() (err error) {
	d.set, err = saturate.Compile(d.rules, d.config)
	if err == nil {
		d.graph = d.set.NewGraph()
	}
	return err
}

// Groups is how many sets of candidates there are.
func (d *Discovery) Groups() int { return len(d.groups) }

// Examine looks for identities in one set of candidates.
func (d *Discovery) Examine(ctx context.Context, group int) error {
	distinct := d.groups[group][:1:1]
	for _, e := range d.groups[group][1:] {
		if d.derives(ctx, e, distinct, effort.Default) {
			continue
		}
		found, err := d.admit(ctx, e, distinct[0])
		if err != nil {
			return err
		}
		if !found {
			distinct = append(distinct, e)
		}
	}
	return ctx.Err()
}

func (e *expression) hasSign() bool {
	return e.op.IsSign() || slices.ContainsFunc(e.args, (*expression).hasSign)
}

// admit puts a candidate to the prover, as an equivalence and then one way.
func (d *Discovery) admit(ctx context.Context, from, to *expression) (found bool, err error) {
	for _, arrow := range []string{"<=>", "=>"} {
		text := fmt.Sprintf("found-%d: %s %s %s", len(d.Identities)+1, from.text, arrow, to.text)
		parsed, unstatable := rules.Parse(diag.File{Text: []byte(text)})
		if unstatable != nil {
			return false, nil //nolint:nilerr // a candidate that no rule can state is no identity
		}
		if result := d.prover.Check(parsed[0]); result.Passed() {
			// One without signs is kept only to explain its signed variants. A greater effort takes long, so
			// it is spent only on what would be listed.
			if from.hasSign() && (d.effort == effort.Default || !d.derives(ctx, from, []*expression{to}, d.effort)) {
				d.Identities = append(d.Identities, Identity{text, result.Verdict})
			}
			parsed[0].Name = fmt.Sprint("known-", len(d.rules))
			d.rules = append(d.rules, parsed[0])
			if d.config.Only != nil {
				d.config.Only = append(slices.Clone(d.config.Only), parsed[0].Name)
			}
			return true, d.compile()
		}
	}
	return false, nil
}

// derives reports whether the rules lead from an expression to one of some others, or back.
func (d *Discovery) derives(ctx context.Context, e *expression, others []*expression, how *effort.Effort) bool {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p, variables, g := instance.New(), map[string]code.Ref{}, d.graph
	first, derived := e.addTo(p, variables), false
	var rivals []code.Ref
	for _, other := range others {
		rivals = append(rivals, other.addTo(p, variables))
	}
	isDerived := func(rival code.Ref) bool {
		from, to := g.Find(p.Values[first].Class), g.Find(p.Values[rival].Class)
		return refines(g, from, to) || refines(g, to, from)
	}
	d.saturator.OnIteration = func(int) {
		if slices.ContainsFunc(rivals, isDerived) {
			derived = true
			stop()
		}
	}
	d.saturator.Saturate(ctx, g, &p.Program, d.set, how, nil)
	return derived || slices.ContainsFunc(rivals, isDerived)
}

func refines(g *code.Graph, from, to egraph.ID) bool {
	reached := []egraph.ID{from}
	for i := 0; i < len(reached); i++ {
		for n := range g.Nodes(reached[i]) {
			if g.IsRefinement(n) && !slices.Contains(reached, g.Operands(n)[0]) {
				reached = append(reached, g.Operands(n)[0])
			}
		}
	}
	return slices.Contains(reached, to)
}

// addTo adds an expression to a program.
func (e *expression) addTo(p *instance.Instance, variables map[string]code.Ref) code.Ref {
	if e.op != ir.Argument {
		var args []code.Ref
		for _, arg := range e.args {
			args = append(args, arg.addTo(p, variables))
		}
		return p.Operation(code.NewLabel(e.op, p.Pool.TypeID(e.typ), e.predicate, 0, 0), args...)
	}
	if _, added := variables[e.text]; !added {
		variables[e.text] = p.Input(e.typ)
	}
	return variables[e.text]
}
