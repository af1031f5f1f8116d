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
	// whim makes the target answer one open choice in that many other than the plain way, or none if 0.
	whim    uint64
	blurred bool
}

// plain reports whether the trial invites no open choice, so that the results should simply be equal.
func (t *trial) plain() bool { return t.style == ordinary && t.whim == 0 }

// A run interprets one function of a pair, again and again.
type run struct {
	*program
	*trial
	m                *sem.Evaluator
	isTarget, strict bool
	// unknown marks what depends on effects that the two functions may not share.
	unknown taint
	answer  func(question) int
	// next picks the block after the nth in lockstep, or NoBlock to stop.
	next func(n int, from, natural ir.BlockID) ir.BlockID

	values, scratch []value
	arena           []lane
	memory          map[uint64]cell
	written         taint // of the addresses in memory
	products        []product
	epoch, effects  uint64 // how many effects so far may have written anywhere, and how many there were
	key             uint64 // of the last question
	touched         taint  // by the questions of the current lane

	events    []event
	path      []ir.BlockID
	drawn     []draw
	questions []question
	risk      taint // what decides whether there is undefined behaviour, and outside lockstep the path
	committed int   // how many events stand even if undefined behaviour follows
	trap      *instr
	finished  bool
	steps     int // over all runs
}

// An event is one execution of a site.
type event struct {
	site  *instr
	lanes []lane // of all its operands; for a branch, the block that it chose
}

type cell struct {
	ir.Type
	lanes []lane
}

func newRun(p *program) *run {
	r := &run{program: p, values: make([]value, len(p.code)), memory: map[uint64]cell{}}
	r.m = sem.NewEvaluator(p.env, func(sem.Choice) bool { return r.ask(2) == 1 })
	return r
}

// maxBlocks bounds a run outside lockstep, beyond one visit to each block.
const maxBlocks = 256

func (r *run) start(t *trial) {
	r.trial, r.arena, r.products, r.epoch, r.effects, r.key = t, r.arena[:0], r.products[:0], 0, 0, 0
	r.events, r.path, r.drawn, r.questions = r.events[:0], r.path[:0], r.drawn[:0], r.questions[:0]
	r.written, r.risk, r.committed, r.trap, r.finished, r.m.UB = 0, 0, 0, nil, false, false
	clear(r.memory)
	for i := range r.arguments {
		if r.values[i] = r.draw(uint64(i), &r.code[i]); t.given != nil {
			r.values[i], r.drawn[i].value = t.given[i], t.given[i]
		}
	}
}

// execute runs the function until it ends, has undefined behaviour or is stopped.
func (r *run) execute(t *trial) {
	r.start(t)
	for from, b := ir.NoBlock, ir.BlockID(0); b != ir.NoBlock; {
		r.path = append(r.path, b)
		natural := r.block(from, b)
		switch from = b; {
		case natural == ir.NoBlock:
			r.finished = true
			return
		case t.lockstep:
			b = r.next(len(r.path), from, natural)
		case len(r.path) < maxBlocks+len(r.Blocks):
			b = natural
		default:
			return
		}
	}
}

func (r *run) valueOf(o *operand) value {
	if o.Value == ir.NoValue {
		return o.constant
	}
	return r.values[o.Value]
}

// block runs a block, and returns the one that its terminator chooses, or NoBlock.
func (r *run) block(from, b ir.BlockID) ir.BlockID {
	code := r.enter(from, r.instrs(b))
	for i := range code {
		in := &code[i]
		if r.steps++; in.isPure() {
			r.scratch = r.scratch[:0]
			for j := range in.operands {
				r.scratch = append(r.scratch, r.valueOf(&in.operands[j]))
			}
			r.values[in.id] = r.evaluate(in, r.scratch)
		} else {
			r.site(in)
		}
		if r.m.UB {
			r.trap = in
			return ir.NoBlock
		}
	}
	return r.successor(&code[len(code)-1])
}

// enter gives the phis their values all at once, and returns the rest of the block.
func (r *run) enter(from ir.BlockID, code []instr) []instr {
	r.scratch = r.scratch[:0]
	for i := 0; code[i].isPhi(); i++ {
		r.scratch = append(r.scratch, r.valueOf(code[i].incoming(from)))
	}
	for i, v := range r.scratch {
		if r.values[code[i].id] = v; code[i].Flags != 0 && code[i].Result.IsFloat() {
			r.values[code[i].id] = r.evaluate(&code[i], r.scratch[i:i+1])
		}
	}
	return code[len(r.scratch):]
}

func (r *run) successor(in *instr) ir.BlockID {
	switch successors := r.Blocks[in.block].Successors; {
	case len(successors) == 0:
		return ir.NoBlock
	case in.Op == ir.Br || in.Op == ir.Switch:
		return ir.BlockID(r.values[in.id].lanes[0].Bits.Uint64())
	default: // an invoke mostly returns
		key := mix(r.effects, exitKeys)
		r.drawn = append(r.drawn, draw{key: key})
		d := dice(mix(mix(r.seed, key), r.salts[key]))
		return successors[d.roll(len(successors))*d.roll(2)]
	}
}
