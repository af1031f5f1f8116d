package cost_test

import (
	"context"
	"fmt"
	"log"

	"github.com/eqsat-go/eqsat/cost"
	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

// Price a program for a machine, then extract the cheapest of its forms.
func Example() {
	target, machine, err := targets.Named("ppc64le")
	check(err)
	model := cost.NewModel(target, target.Features(machine.Features...))
	program := sumWithNegatedProduct()

	var selector cost.Selector
	price, charges := selector.Charges(model, program)
	fmt.Println(price, "in", len(charges), "instructions")

	set, err := rules.Compile(rules.Builtin(), rules.Config{LLVMVersion: 22})
	check(err)
	graph := code.NewGraph()
	graph.Load(program)
	new(rules.Saturator).Saturate(context.Background(), graph, set)

	var best code.Program
	found := selector.Cheapest(model, graph, cost.Freedom{PlaceSigns: true}, price, &best)
	fmt.Println(selector.Price(model, &best), "ending in", best.Values[best.Uses[0].Value].Op, "- optimal:", found.Optimal)
	// Output:
	// 3 in 3 instructions
	// 2 ending in fsub - optimal: true
}

// sumWithNegatedProduct is x + (-x * y), in a function of one block.
func sumWithNegatedProduct() *code.Program {
	module, err := ir.Parse(diag.File{Text: []byte("define void @f() {\n  ret void\n}\n")})
	check(err)
	var f ir.Function
	check(module.ParseFunction(0, &f))
	p := &code.Program{Context: &code.Context{Pool: new(code.Pool), Flow: new(ir.Flow), Weights: []float64{1}}}
	f.Flow(p.Flow)

	float := p.Pool.TypeID(ir.FloatType(ir.Float))
	add := func(op ir.Op, args [code.MaxOperands]code.Ref) code.Ref {
		return p.Add(code.Value{Label: code.NewLabel(op, float, 0, 0, 0), Type: float, Args: args, Offers: code.FNeg.Set()})
	}
	x, y := add(code.Input, [3]code.Ref{}), add(code.Input, [3]code.Ref{})
	product := add(ir.FMul, [3]code.Ref{add(ir.FNeg, [3]code.Ref{x}), y})
	p.Uses = []code.Use{{Value: add(ir.FAdd, [3]code.Ref{x, product})}}
	return p
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
