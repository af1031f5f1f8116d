package verify

import (
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A trial is one experiment on a pair.
type trial struct {
	input
	// lockstep is for aligned functions. The target is steered through the goals whatever its
	// branches say, the source follows it, and the operands of every site are compared. Otherwise
	// each function runs as it really would, and only exposed effects are.
	lockstep bool
	goals    []ir.BlockID
	// clobbering makes each store in lockstep change all of memory, so that it aliases whatever it may.
	clobbering bool
	// The target gives an unusual answer to one open choice in unusualOdds, or to none if that is 0.
	// Trials that differ only in answerSeed have the same input and other answers.
	unusualOdds, answerSeed uint64
	// onlyFreezes limits those answers to frozen poison, so that no other choice can explain a difference.
	onlyFreezes bool
	blurred     bool // approximate arithmetic may be off in its last bit
	flushing    bool // comparisons see denormals as zeros, and arithmetic may
	// jump, if set, starts a loop as if it had already run for long.
	jump *jump
}

// plain reports whether the trial invites no open choice, so that the results should simply be equal.
func (t *trial) plain() bool { return t.style == ordinary && t.unusualOdds == 0 }

// A run interprets one function of a pair, again and again.
type run struct {
	*program
	*trial
	m                *sem.Evaluator
	other            *run // of the other function; the target runs first
	isTarget, strict bool
	// unknown marks what depends on effects that the two functions may not share.
	unknown taint
	// madeUpOffsets marks the addresses that offset computes, if a change may rest on their real values.
	madeUpOffsets taint
	// readsDiffer is set if the functions have different kinds of load, which may overlap in memory.
	readsDiffer bool
	answer      func(question) int
	// next picks the block after the nth in lockstep, or NoBlock to stop.
	next func(n int, from, natural ir.BlockID) ir.BlockID
	// evaluated, if set, is called after each pure instruction on floats, and may change its value.
	evaluated func(*instr)

	values, scratch []value
	arena           []lane
	numbers         []sem.Number          // scratch space
	freezes         map[uint32][]sem.Bits // by width, each lane that a freeze gave
	computed        map[uint32][]sem.Bits // by width; see numbersOf
	extents         []extent
	memory          memory
	products        []product
	effects         uint64 // how many unknown ones there were so far
	key             uint64 // of the last question
	touched         taint  // by the questions of the current lane
	freezing        bool   // those are about a frozen poison

	events    []event
	reads     []read
	hazards   []hazard
	path      []ir.BlockID
	defied    []ir.BlockID // that were left in lockstep by an edge that their branch did not choose
	drawn     []draw
	questions []question
	risk      taint // what decides whether there is undefined behaviour, and outside lockstep the path
	committed int   // how many events stand even if undefined behaviour follows
	trap      *instr
	finished  bool // it was not stopped
	steps     int  // over all runs
}

// An event is one execution of a site.
type event struct {
	site    *instr
	lanes   []lane // of all its operands; for a branch, the block that it chose
	result  value
	keeping // if the site is a root
}

func newRun(p *program) *run {
	r := &run{program: p, values: make([]value, len(p.code)), memory: memory{cells: map[uint64]cell{}}}
	r.freezes, r.computed = map[uint32][]sem.Bits{}, map[uint32][]sem.Bits{}
	r.m = sem.NewEvaluator(p.env, func(sem.Choice) bool { return r.ask(2) == 1 })
	return r
}

// maxBlocks bounds a run outside lockstep, beyond one visit to each block.
const maxBlocks = 256

func (r *run) start(t *trial) {
	r.trial, r.effects, r.key = t, 0, 0
	r.arena, r.extents, r.products = r.arena[:0], r.extents[:0], r.products[:0]
	r.events, r.reads, r.hazards = r.events[:0], r.reads[:0], r.hazards[:0]
	r.path, r.drawn, r.questions = r.path[:0], r.drawn[:0], r.questions[:0]
	r.defied = r.defied[:0]
	r.risk, r.committed, r.trap, r.finished, r.m.UB = 0, 0, nil, false, false
	clear(r.freezes)
	clear(r.computed)
	r.memory.forget()
	r.memory.epoch = 0
	for i := range r.arguments {
		if t.given == nil {
			r.values[i] = r.draw(uint64(i), &r.code[i])
		} else {
			r.values[i] = t.given[i]
			r.drawn = append(r.drawn, draw{uint64(i), &r.code[i], t.given[i]})
		}
	}
}

// execute runs the function until it ends, has undefined behaviour or is stopped.
func (r *run) execute(t *trial) {
	r.start(t)
	for from, b := ir.NoBlock, ir.BlockID(0); b != ir.NoBlock; {
		r.path = append(r.path, b)
		natural := r.block(from, b)
		from = b
		switch {
		case natural == ir.NoBlock:
			r.finished = true
			return
		case t.lockstep:
			b = r.next(len(r.path), from, natural)
			if b != natural {
				r.defied = append(r.defied, from)
			}
		case len(r.path) < maxBlocks+len(r.Blocks):
			b = natural
		default:
			return
		}
	}
}

func (r *run) valueOf(o *operand) value {
	switch {
	case o.Value != ir.NoValue:
		return r.values[o.Value]
	case o.madeUp && !r.strict:
		return value{lanes: r.tainted(o.constant.lanes, guessed|fragile)}
	default:
		return o.constant
	}
}

// block runs a block, and returns the one that its terminator chooses, or NoBlock.
func (r *run) block(from, b ir.BlockID) ir.BlockID {
	code := r.enter(from, r.instrs(b))
	for i := range code {
		in := &code[i]
		r.steps++
		if in.Op.Pure() {
			r.runPure(in)
		} else {
			r.runSite(in)
		}
		if r.m.UB {
			r.trap = in
			return ir.NoBlock
		}
	}
	return r.successor(&code[len(code)-1])
}

func (r *run) runPure(in *instr) {
	r.scratch = r.scratch[:0]
	for i := range in.operands {
		r.scratch = append(r.scratch, r.valueOf(&in.operands[i]))
	}
	r.values[in.id] = r.evaluate(in, r.scratch)
	if r.evaluated != nil && in.Result.IsFloat() {
		r.evaluated(in)
	}
}

// enter gives the phis their values all at once, and returns the rest of the block.
func (r *run) enter(from ir.BlockID, code []instr) []instr {
	r.scratch = r.scratch[:0]
	for i := 0; code[i].isPhi(); i++ {
		r.scratch = append(r.scratch, r.valueOf(code[i].incoming(from)))
	}
	for i, v := range r.scratch {
		r.values[code[i].id] = v
		if code[i].Flags != 0 && code[i].Result.IsFloat() {
			r.values[code[i].id] = r.evaluate(&code[i], r.scratch[i:i+1])
		}
	}
	if r.jump != nil {
		r.takeJump()
	}
	return code[len(r.scratch):]
}

func (r *run) successor(in *instr) ir.BlockID {
	switch successors := r.Blocks[in.block].Successors; {
	case len(successors) == 0:
		return ir.NoBlock
	case in.isBranch():
		return ir.BlockID(r.values[in.id].lanes[0].Bits.Uint64())
	default: // an invoke mostly returns
		key := mix(r.effects, exitKeys)
		r.drawn = append(r.drawn, draw{key: key})
		d := dice(mix(mix(r.seed, key), r.salts[key]))
		return successors[d.roll(len(successors))*d.roll(2)]
	}
}
