package greedy

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A Step is one change that the combiner made.
type Step struct {
	Rule string `json:"rule"`
	// Through lists the rules that made the negations it needed, each once.
	Through []string `json:"through,omitempty"`
}

func (s Step) String() string {
	if len(s.Through) == 0 {
		return s.Rule
	}
	return s.Rule + " (through " + strings.Join(s.Through, ", ") + ")"
}

// A Loop is a run of steps that would never end.
type Loop struct {
	// Steps lead from a program back to the same one. If Drifts is set, no program came twice before
	// the combiner gave up, and they are the different steps that it was taking.
	Steps  []Step `json:"steps"`
	Drifts bool   `json:"drifts,omitempty"`
}

func (l Loop) String() string {
	steps := make([]string, len(l.Steps))
	for i, step := range l.Steps {
		steps[i] = step.String()
	}
	if l.Drifts {
		return strings.Join(steps, ", ") + ", without end"
	}
	return strings.Join(steps, ", then ") + ", and back"
}

// To hash a function takes a pass over it, so that begins only when it has had more steps than it should need.
const (
	stepsPerNode = 4
	watchedSteps = 64
)

// A watch looks for a program that comes twice.
type watch struct {
	steps, patience int
	states          []uint64
	taken           []Step // each led to the state at its index
}

func (w *watch) reset(nodes int) { *w = watch{patience: stepsPerNode * nodes} }

// see is told of each step, by its rules. After it finds a loop, it starts afresh.
func (w *watch) see(d *dag, rules []string) (loop Loop, found bool) {
	w.steps++
	if w.steps <= w.patience {
		return Loop{}, false
	}
	state := fingerprint(d)
	w.taken = append(w.taken, Step{rules[0], distinct(rules[1:], strings.Clone)})
	switch earlier := slices.Index(w.states, state); {
	case earlier >= 0:
		loop.Steps = w.taken[earlier+1:]
		// Where a cycle is entered is an accident of the count.
		first := slices.MinFunc(loop.Steps, func(a, b Step) int { return strings.Compare(a.String(), b.String()) })
		at := slices.IndexFunc(loop.Steps, func(s Step) bool { return s.String() == first.String() })
		loop.Steps = slices.Concat(loop.Steps[at:], loop.Steps[:at])
	case len(w.taken) == watchedSteps:
		loop = Loop{distinct(w.taken, Step.String), true}
	default:
		w.states = append(w.states, state)
		return Loop{}, false
	}
	*w = watch{steps: w.steps, patience: w.steps + w.patience}
	return loop, true
}

func distinct[Element any](all []Element, key func(Element) string) []Element {
	var kept []Element
	for _, e := range all {
		if !slices.ContainsFunc(kept, func(other Element) bool { return key(other) == key(e) }) {
			kept = append(kept, e)
		}
	}
	return kept
}

// fingerprint hashes the program in a dag, whatever its nodes are numbered.
func fingerprint(d *dag) (sum uint64) {
	hashes := make([]uint64, len(d.nodes))
	var hash func(v ref) uint64
	hash = func(v ref) uint64 {
		if n := &d.nodes[v]; hashes[v] == 0 {
			var args [code.MaxOperands]uint64
			for i, arg := range n.operands() {
				args[i] = hash(arg)
			}
			if n.Op.Is(ir.Commutative) && args[0] > args[1] {
				args[0], args[1] = args[1], args[0]
			}
			hashes[v] = mix(identity(n, v), uint64(n.Op), uint64(n.Block), args[0], args[1], args[2])
		}
		return hashes[v]
	}
	for v := range ref(len(d.nodes)) {
		if d.nodes[v].isSink && d.isLive(v) {
			sum += hash(v)
		}
	}
	return sum
}

// identity is what tells a node from others with its operator and operands.
func identity(n *node, v ref) uint64 {
	switch {
	case n.isSink && n.inverted:
		return mix(uint64(n.outside))
	case n.isSink:
		return uint64(n.outside)
	case n.Op == ir.Phi:
		return uint64(n.Source)
	case n.Op.Pure() || n.Op == code.Constant:
		return uint64(n.Data)
	default:
		return uint64(v)
	}
}

func mix(words ...uint64) uint64 {
	const golden = 0x9E3779B97F4A7C15
	h := uint64(golden)
	for _, word := range words {
		h = (h ^ word) * golden
		h ^= h >> 29
	}
	return h
}
