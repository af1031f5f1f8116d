package verify

import (
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// inputsPerTrial relates the most inputs that are tried exhaustively to the number of trials.
const inputsPerTrial = 70

// closed reports whether a function computes its result exactly, from its arguments alone.
func (p *program) closed() bool {
	for in := range p.reachable {
		control := in.isPhi() || in.isBranch() || in.Op == ir.Ret
		known := control || in.Op.Pure() && in.modelled()
		if !known || in.sort != numeric {
			return false
		}
		for i := range in.operands {
			o := &in.operands[i]
			if o.sort != numeric || o.madeUp || o.constant.recipe != nil {
				return false
			}
		}
	}
	return !p.Attributes.FlushesDenormals
}

// modelled reports whether all that a pure instruction may do is known, and the same at every vector length.
func (in *instr) modelled() bool {
	mayFuse := in.Flags.Has(ir.Contract) && in.Op.Is(ir.Arithmetic)
	isScalable := in.Result.Scalable || in.Operand.Scalable
	return in.Exact() && !in.approximate && !mayFuse && !isScalable && !in.readsStruct
}

// countInputs returns how many inputs there are, poison lanes included, or 0 if over the limit.
func (p *program) countInputs(limit uint64) uint64 {
	count := uint64(1)
	for _, argument := range p.code[:p.arguments] {
		for range sem.LaneCount(argument.Result) {
			if argument.Result.Bits > 16 || argument.sort != numeric || argument.Result.Scalable {
				return 0
			}
			count *= 1<<argument.Result.Bits + 1
			if count > limit {
				return 0
			}
		}
	}
	return count
}

// nthInput returns one of the inputs that countInputs counts, or nil if it breaks noundef.
func (r *run) nthInput(n uint64) []value {
	arguments := make([]value, r.arguments)
	for i := range arguments {
		argument := &r.code[i]
		for range sem.LaneCount(argument.Result) {
			values := uint64(1) << argument.Result.Bits
			number := sem.Number{Bits: sem.Uint(argument.Result.Bits, n%(values+1)), Poison: n%(values+1) == values}
			number = keep(r.m, &argument.promise, argument.Result, number)
			if number.Poison && argument.promise.noundef {
				return nil
			}
			arguments[i].lanes, n = append(arguments[i].lanes, lane{Number: number}), n/(values+1)
		}
	}
	return arguments
}

// tryEveryInput decides a function of a few bits without a solver, unless the target has open choices.
func (t *tester) tryEveryInput() (Result, bool) {
	count := t.source.countInputs(uint64(t.opts.Trials * inputsPerTrial))
	if count == 0 || !t.source.closed() || !t.target.closed() {
		return Result{}, false
	}
	limit := t.steps() + 10*t.opts.Trials*stepsPerTrial
	for n := range count {
		experiment := trial{input: input{given: t.before.nthInput(n)}}
		if experiment.given == nil {
			continue
		}
		c := t.judge(&experiment, 0)
		if c.outcome == differs {
			return t.refutation(c), true
		}
		finished := t.before.finished && t.after.finished
		if c.outcome != agrees || len(t.after.questions) > 0 || !finished || t.steps() > limit {
			return Result{}, false
		}
	}
	return Result{Verdict: Proved, Detail: "by trying every input"}, true
}
