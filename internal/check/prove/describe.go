package prove

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// maxAllowed is the most results that a counterexample lists.
const maxAllowed = 4

// describe puts the present case into words.
func (r *runner) describe(c claim, wrong value) *Counterexample {
	environment, result := r.setting.environment, r.steps[r.sides[c.from].root].typ
	found := &Counterexample{
		Inputs: r.bindings(), Flags: r.setting.carried.String(), LateNSZ: environment.LateNSZ, Big: environment.BigEndian,
		Reversed: c == backward, Wrong: "undefined behaviour", Flushed: r.flush.String(),
	}
	if wrong != nil {
		found.Wrong = valueText(result, wrong)
	}
	for allowed := range slices.Chunk(r.results[c.from].lanes, sem.LaneCount(result)) {
		if len(found.Allowed) == maxAllowed {
			found.Allowed = append(found.Allowed, "...")
			break
		}
		found.Allowed = append(found.Allowed, valueText(result, allowed))
	}
	return found
}

func (r *runner) bindings() []Binding {
	var all []Binding
	for v, variable := range r.rule.Scope.Variables {
		t := r.types[variable.Type]
		var seen []string
		for i, in := range r.inputs {
			if text := valueText(t, r.values[i]); in.variable == v && !slices.Contains(seen, text) {
				seen = append(seen, text)
			}
		}
		if r.match != nil && len(seen) == 0 {
			seen = append(seen, valueText(t, sem.Numbers(r.match.constants[v], sem.LaneCount(t))))
		}
		text := seen[0]
		if len(seen) > 1 {
			text = "undef (" + strings.Join(seen, " or ") + " at each use)"
		}
		all = append(all, Binding{variable.Name, t.String() + " " + text})
	}
	for i, variable := range r.rule.Scope.Predicates {
		predicate := r.setting.predicates.Value(&pattern.Predicate{Variable: i + 1}, variable.Op)
		all = append(all, Binding{variable.Name, predicate.Name(variable.Op)})
	}
	return all
}

func valueText(t ir.Type, v value) string {
	lanes := make([]string, len(v))
	for i, n := range v {
		lanes[i] = laneText(t.Element(), n)
	}
	if t.IsVector() {
		return "<" + strings.Join(lanes, ", ") + ">"
	}
	return lanes[0]
}

func laneText(t ir.Type, n sem.Number) string {
	switch {
	case n.Poison:
		return "poison"
	case t.IsFloat():
		return floatText(t.Kind, n.Bits)
	case t.Kind == ir.Pointer:
		width, bits := sem.AddressBits(t), new(sem.Concrete)
		return fmt.Sprintf("address %d from object %v", bits.Extract(n.Bits, 0, width).Uint64(), bits.Extract(n.Bits, width, 2*width))
	default:
		return constantOf(t, value{n}).String()
	}
}

// floatText gives the shortest decimal that names a float, and the bits if none does.
func floatText(kind ir.Kind, bits sem.Bits) string {
	number := sem.ToFloat64(kind, bits)
	switch {
	case math.IsNaN(number):
		return "NaN(" + bits.String() + ")"
	case !sem.FromFloat64(kind, number).Equal(bits):
		return bits.String()
	}
	text := strconv.FormatFloat(number, 'g', -1, 64)
	if !strings.ContainsAny(text, ".eI") {
		text += ".0"
	}
	return text
}
