package verify

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A taint says what a lane depends on besides the input. Question i of a run has bit i modulo
// questionBits, so it may name too many but never too few.
type taint uint64

const questionBits = 60

const (
	unexplored taint = 1 << (questionBits + iota) // an open choice that is not searched
	guessed                                       // something whose meaning is not modelled
	fragile                                       // a choice that may decide whether it is poison
	arbitrary                                     // a frozen poison or undef
)

type lane struct {
	sem.Number
	taint   taint
	needs   needs
	object  object
	product int32 // its place in the run's products, from 1, if it is one
	undef   bool
	undefs  uint8 // how many uses of undef it was computed from
}

// inherit passes on to a result what it owes to an operand, besides taint.
func (r *run) inherit(result, operand *lane) {
	result.undefs = uint8(min(int(result.undefs)+int(operand.undefs), math.MaxUint8))
	if operand.needs != (needs{}) {
		result.needs = r.join(result.needs, operand.needs)
	}
}

// A value is what an instruction holds. If it depends on undef it has a recipe, which each use follows anew.
type value struct {
	lanes  []lane
	recipe *recipe
}

type recipe struct {
	in       *instr
	operands []value
	size     int
}

// undefLanes is the recipe of a value whose own lanes say which are undef.
var undefLanes = &recipe{size: 1}

// maxRecipe bounds the work of one use, which could otherwise double with every instruction.
const maxRecipe = 24

// A question is one open choice of a run. Its key names the same choice in a run with other answers.
type question struct {
	key     uint64
	options int
}

// beginLane starts the computation of a lane, to which the questions that follow belong.
func (r *run) beginLane() { r.key, r.touched = (r.key>>16+1)<<16, 0 }

func (r *run) ask(options int) int {
	r.key++
	r.touched |= 1 << (len(r.questions) % questionBits)
	r.questions = append(r.questions, question{r.key, options})
	return r.answer(question{r.key, options}) % options // other answers may have given its key to another question
}

// use returns the lanes that one use of a value sees.
func (r *run) use(v value) []lane {
	switch v.recipe {
	case nil:
		return v.lanes
	case undefLanes:
		lanes := r.copyOf(v.lanes)
		for i, l := range lanes {
			if l.undef {
				r.beginLane()
				lanes[i] = r.anyBits(l.Bits.Width())
				lanes[i].taint |= l.taint
				lanes[i].undefs = 1
			}
		}
		return lanes
	default:
		return r.compute(v.recipe.in, v.recipe.operands)
	}
}

// usePromised is use for an operand or a result of which something was promised.
func (r *run) usePromised(v value, p *promise, t ir.Type) []lane {
	lanes := r.use(v)
	if p.restricts() {
		lanes = r.copyOf(lanes)
		for i := range lanes {
			lanes[i] = r.keep(p, t, lanes[i])
		}
	}
	if p.noundef {
		r.demand(lanes, v.recipe != nil)
	}
	return lanes
}

func (r *run) keep(p *promise, t ir.Type, l lane) lane {
	l.Number, l.taint = keep(r.m, p, t, l.Number), l.taint.poisoning()
	return l
}

// poisoning is the taint of a lane whose bits decide whether it is poison.
func (t taint) poisoning() taint {
	if t == 0 {
		return 0
	}
	return t | fragile
}

// demand has undefined behaviour unless the lanes have one value. Whether a value that comes from
// undef really varies is not worked out: each function is given the benefit of the doubt.
func (r *run) demand(lanes []lane, fromUndef bool) {
	for _, l := range lanes {
		r.risk |= l.taint
		r.m.UB = r.m.UB || l.Poison || fromUndef && !r.isTarget
	}
}

// evaluate runs a pure instruction, or passes a value through a phi.
func (r *run) evaluate(in *instr, operands []value) value {
	if in.Op == ir.Freeze {
		return value{lanes: r.freeze(operands[0])}
	}
	size := 0
	for _, v := range operands {
		if v.recipe != nil {
			size += v.recipe.size + 1
		}
	}
	if size == 0 || in.mayTrap() || size > maxRecipe {
		lanes := r.compute(in, operands)
		if in.promise.noundef {
			r.demand(lanes, size > 0)
		}
		if size == 0 {
			return value{lanes: lanes}
		}
		if size > maxRecipe {
			// The other function may still follow its recipes, and so make a later choice once for each use.
			r.risk |= unexplored
			return value{lanes: r.tainted(lanes, unexplored|fragile)}
		}
	}
	return value{recipe: &recipe{in, slices.Clone(operands), size}}
}

func (r *run) tainted(lanes []lane, t taint) []lane {
	lanes = r.copyOf(lanes)
	for i := range lanes {
		lanes[i].taint |= t
	}
	return lanes
}

func (r *run) copyOf(lanes []lane) []lane {
	copied := r.allocate(len(lanes))
	copy(copied, lanes)
	return copied
}

// allocate returns lanes that last until the run starts again.
func (r *run) allocate(count int) []lane {
	if len(r.arena)+count > cap(r.arena) {
		r.arena = make([]lane, 0, 2*cap(r.arena)+count+32)
	}
	start := len(r.arena)
	r.arena = r.arena[:start+count]
	clear(r.arena[start:])
	return r.arena[start : start+count : start+count]
}

func taintOf(lanes []lane) (t taint) {
	for i := range lanes {
		t |= lanes[i].taint
	}
	return t
}
