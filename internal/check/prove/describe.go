package prove

import (
	"fmt"
	"math"
	"math/big"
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
		Inputs: r.bindings(), Flags: r.carriedText(), LateNSZ: environment.LateNSZ, Big: environment.BigEndian,
		Reversed: c == backward, Wrong: "undefined behaviour", Flushed: r.flush.String(), UsedTwice: r.observations > 1,
	}
	switch {
	case found.Reversed:
		found.Remedy = "this goes from right to left; if only the other way is meant, write =>"
	case found.LateNSZ:
		found.Remedy = "if it is meant for LLVM 22 and older, add: if llvm<=22"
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

// carriedText names the optional flags that are on, as the operators that carry them do.
func (r *runner) carriedText() string {
	var names []string
	for _, s := range r.steps {
		for _, name := range s.op.FlagNames(s.carried & r.setting.carried) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return strings.Join(names, " ")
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
	case t.Kind == ir.Pair:
		bits := new(sem.Concrete)
		result := sem.Number{Bits: bits.Extract(n.Bits, 0, t.Bits-1)}
		return fmt.Sprintf("{%s, %t}", laneText(t.Field(), result), bits.Negative(n.Bits))
	case t.Kind == ir.Pointer:
		return pointerText(sem.AddressBits(t), n.Bits)
	default:
		return constantOf(t, value{n}).String()
	}
}

// pointerText spells the parts that [sem.PointerType] describes.
func pointerText(width uint32, pointer sem.Bits) string {
	part := func(low, bits uint32) *big.Int { return new(sem.Concrete).Extract(pointer, low, bits).Big(false) }
	name := "AB"[part(3*width-1, 1).Int64()]
	address, start, size := part(0, width), part(width, width), part(2*width, width-1)
	return fmt.Sprintf("%v (into object %c, of %v bytes at %v)", address, name, size, start)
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
