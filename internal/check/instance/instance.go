// Package instance turns patterns into code of one block, both as a program and as a function
// of LLVM IR, so that a model's price can be set beside llc's count.
package instance

import (
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// An Instance is a program under construction.
type Instance struct {
	code.Program
	named map[string]code.Ref
}

// New returns an empty program whose one block runs once.
func New() *Instance {
	var f ir.Function
	flow := new(ir.Flow)
	// The text is fixed, and every test of the package reads it.
	module, _ := ir.Parse(diag.File{Text: []byte("define void @f() {\n  ret void\n}\n")})
	_ = module.ParseFunction(0, &f)
	f.Flow(flow)
	context := &code.Context{Pool: new(code.Pool), Flow: flow, Weights: []float64{1}}
	return &Instance{Program: code.Program{Context: context}, named: map[string]code.Ref{}}
}

// Parse adds the pattern in a text, with its first variable of the given type.
func (in *Instance) Parse(text string, first ir.Type) (code.Ref, error) {
	for line := range pattern.Lines(diag.File{Name: "pattern", Text: []byte(text)}) {
		var scope pattern.Scope
		term, err := line.Term(&scope)
		if err != nil {
			return 0, err
		}
		scope.Close(term)
		fixed := term.Type
		if len(scope.Variables) > 0 {
			fixed = scope.Variables[0].Type
		}
		if v, ok := in.Build(term, &scope, fixed, first); ok {
			return v, nil
		}
	}
	return 0, fmt.Errorf("%q has no instance of type %v", text, first)
}

// Build adds a pattern, given the type that one of its type variables stands for. Variables of one
// name and type are one input, and equal operations are one value. A pattern whose root is a store,
// a branch or a return adds a use.
func (in *Instance) Build(term *pattern.Term, scope *pattern.Scope, variable int, t ir.Type) (code.Ref, bool) {
	types := make([]ir.Type, len(scope.Types))
	types[variable] = t
	types = Plainest(scope, []*pattern.Term{term}, types, t)
	if types == nil {
		return 0, false
	}
	return in.Expand(term, types, func(variable *pattern.Term, of ir.Type) (code.Ref, bool) {
		return in.input(scope.Variables[variable.Variable].Name, of), variable.Kind == pattern.Variable
	})
}

// Expand is like Build, given the type of each type variable and a way to get each variable's value.
func (in *Instance) Expand(
	t *pattern.Term, types []ir.Type, value func(variable *pattern.Term, of ir.Type) (code.Ref, bool),
) (code.Ref, bool) {
	of := types[t.Type]
	switch {
	case t.Kind == pattern.Number:
		return in.constant(in.Pool.Literal(t, in.Pool.TypeID(of)))
	case t.Kind != pattern.Operation:
		return value(t, of)
	case t.Op == ir.Load:
		return in.leaf(ir.Load, of), true
	}
	var args [code.MaxOperands]code.Ref
	for i, arg := range t.Args {
		var ok bool
		args[i], ok = in.Expand(arg, types, value)
		if !ok {
			return 0, false
		}
	}
	if !t.Op.Pure() {
		in.Use(t.Op, args[0])
		return args[0], true
	}
	var predicate ir.Predicate
	if t.Op == ir.ICmp || t.Op == ir.FCmp {
		predicate = usualPredicate(t)
	}
	return in.Operation(code.NewLabel(t.Op, in.Pool.TypeID(of), predicate, t.Flags, 0), args[:len(t.Args)]...), true
}

// usualPredicate prefers "less than" to the predicates that are always true or false.
func usualPredicate(t *pattern.Term) ir.Predicate {
	for _, name := range []string{"olt", "slt"} {
		if p, ok := ir.PredicateNamed(t.Op, name); ok && t.Predicate.Set.Has(p) {
			return p
		}
	}
	return new(pattern.Predicates).Value(&t.Predicate, t.Op)
}

func (in *Instance) input(name string, of ir.Type) code.Ref {
	key := name + " " + of.String()
	if _, ok := in.named[key]; !ok {
		in.named[key] = in.Input(of)
	}
	return in.named[key]
}

// Input adds a value that is computed elsewhere.
func (in *Instance) Input(of ir.Type) code.Ref { return in.leaf(code.Input, of) }

// Loaded adds an input that a load gives.
func (in *Instance) Loaded(of ir.Type) code.Ref {
	v := in.Input(of)
	in.Values[v].FromMemory = true
	return v
}

func (in *Instance) leaf(op ir.Op, of ir.Type) code.Ref {
	return in.Add(code.Value{Label: code.Label{Op: op}, Type: in.Pool.TypeID(of), Source: ir.ValueID(len(in.Values))})
}

// Constant adds a constant.
func (in *Instance) Constant(c ir.Constant) code.Ref {
	v, _ := in.constant(in.Pool.Intern(c))
	return v
}

func (in *Instance) constant(id code.ConstantID) (code.Ref, bool) {
	if id == 0 {
		return 0, false
	}
	label := code.Label{Op: code.Constant, Data: uint32(id)}
	typ := in.Pool.TypeID(in.Pool.Constant(id).Type)
	return in.intern(code.Value{Label: label, Type: typ, Source: ir.NoValue}), true
}

// Operation adds a pure operation.
func (in *Instance) Operation(label code.Label, args ...code.Ref) code.Ref {
	v := code.Value{Label: label, Type: label.Type(), Source: ir.NoValue}
	copy(v.Args[:], args)
	return in.intern(v)
}

func (in *Instance) intern(v code.Value) code.Ref {
	if at := slices.Index(in.Values, v); at >= 0 {
		return code.Ref(at)
	}
	return in.Add(v)
}

// Use gives a value to a store, a branch or a return.
func (in *Instance) Use(consumer ir.Op, v code.Ref) {
	in.Uses = append(in.Uses, code.Use{Value: v, Consumer: consumer})
}

// Access uses an address to load a value of some type.
func (in *Instance) Access(address code.Ref, accessed ir.Type) {
	in.Uses = append(in.Uses, code.Use{Value: address, Consumer: ir.Load, Accessed: in.Pool.TypeID(accessed)})
}

// TypeOf returns the type of a value.
func (in *Instance) TypeOf(v code.Ref) ir.Type { return in.Pool.Type(in.Values[v].Type) }
