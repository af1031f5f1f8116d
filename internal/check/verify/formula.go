package verify

import (
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// symbolicType gives a pointer room for its object, whose bounds are then variables like any other.
func symbolicType(t ir.Type, s sort) ir.Type {
	if s == pointer {
		return t.WithElement(sem.PointerType(t.Bits))
	}
	return t
}

func (in *instr) symbolicType() ir.Type { return symbolicType(in.Result, in.sort) }

func (q *query) variables(t ir.Type, noundef bool) []sem.Formula {
	lanes := make([]sem.Formula, sem.LaneCount(t))
	for i := range lanes {
		lanes[i] = sem.Formula{Bits: q.s.Variable(t.Bits), Poison: q.s.And(q.s.Truth(!noundef), q.s.Variable(0))}
	}
	return lanes
}

func (q *query) operand(side *program, o *operand) formula {
	q.hopeless = q.hopeless || o.Type.Scalable
	if o.Value != ir.NoValue {
		return q.value(side, o.Value)
	}
	t := symbolicType(o.Type, o.sort)
	if o.global || o.madeUp {
		key := fmt.Sprint(t.Bits, t.Lanes, o.text)
		if q.constants[key] == nil {
			q.constants[key] = q.variables(t, o.global)
		}
		return formula{lanes: q.constants[key]}
	}
	var f formula
	for _, l := range o.constant.lanes {
		q.hopeless = q.hopeless || l.undef
		bits := sem.FromBig(t.Bits, l.Bits.Big(false))
		f.lanes = append(f.lanes, sem.Formula{Bits: q.s.Literal(bits), Poison: q.s.Truth(l.Poison)})
	}
	return f
}

func (q *query) value(side *program, v ir.ValueID) formula {
	if side == q.target && q.twin[v] != ir.NoValue {
		side, v = q.source, q.twin[v]
	}
	in := &side.code[v]
	f, known := q.formulas[in]
	if !known {
		f = q.define(side, in)
		q.formulas[in] = f
	}
	return f
}

func (q *query) define(side *program, in *instr) formula {
	shared := side == q.source && q.shared[in.id]
	if shared {
		q.depth++
		defer func() { q.depth-- }()
	}
	own := side == q.source && !shared
	if in.isPhi() {
		return formula{lanes: q.phi(side, in, own)}
	}
	isHard := in.Op.Is(ir.Arithmetic|ir.Nondeterministic) || !in.modelled()
	isVariable := !in.Op.Pure() || shared && (q.depth > sharedDepth || isHard)
	if !isVariable {
		q.lanes += sem.LaneCount(in.Result)
		// The source's arithmetic may choose not to flush, but the target's cannot be made to.
		mayFlush := in.Op == ir.FCmp || side == q.target && in.Op.Is(ir.Arithmetic)
		q.hopeless = q.hopeless || q.lanes > maxQueryLanes || !in.modelled() && !in.onlyLibrary() ||
			mayFlush && side.Attributes.FlushesDenormals
	}
	if !isVariable && !q.hopeless {
		return q.apply(side, in, own)
	}
	lanes := q.variables(in.symbolicType(), in.promise.noundef || in.Op == ir.Freeze)
	for i := range lanes {
		lanes[i] = q.promised(in, lanes[i])
	}
	return formula{lanes, q.s.Truth(false)}
}

// promised makes any value one that keeps an instruction's promise. Under noundef it cannot become poison,
// so the first value of a range stands in for those outside.
func (q *query) promised(in *instr, x sem.Formula) sem.Formula {
	kept := keep(q.m, &in.promise, in.Result, x)
	if !in.promise.noundef {
		return kept
	}
	for _, bounds := range in.promise.ranges {
		first := sem.FromBig(in.Result.Bits, bounds[0])
		isKept := !keep(sem.NewEvaluator(q.source.env, nil), &in.promise, in.Result, sem.Number{Bits: first}).Poison
		if isKept && in.sort == numeric {
			x.Bits = q.s.If(kept.Poison, q.s.Literal(first), x.Bits)
			break
		}
	}
	return x
}

// onlyLibrary reports whether the instruction would be modelled if it were not a libm function. A
// proof may treat that as any function with its symmetry.
func (in *instr) onlyLibrary() bool {
	exact := *in
	exact.Op = ir.Sqrt
	return in.Op.Is(ir.Library) && exact.modelled()
}

// choose computes a value. The target's open choices are free. The source's own are aimed, lane by
// lane, at the target's value that it was seen to be related to.
func (q *query) choose(in *instr, own bool, compute func(m *symbolicMachine, lane int) sem.Formula) []sem.Formula {
	lanes := make([]sem.Formula, sem.LaneCount(in.Result))
	for i := range lanes {
		if !own {
			lanes[i] = compute(q.m, i)
			continue
		}
		var aim *sem.Formula
		if r, ok := q.relations[in]; ok {
			aim = new(related(q.m, r, q.value(q.target, r.other).lanes[i]))
		}
		lanes[i] = q.aimed(aim, func(m *symbolicMachine) sem.Formula { return compute(m, i) })
	}
	return lanes
}

func (q *query) phi(side *program, in *instr, own bool) []sem.Formula {
	r, ok := relation{other: in.id}, true
	if side == q.target {
		r, ok = q.relations[in]
	}
	if !ok {
		return q.variables(in.symbolicType(), false)
	}
	incoming := q.incomingValue(r.other)
	return q.choose(in, own, func(m *symbolicMachine, i int) sem.Formula {
		return m.Flagged(in.Flags, in.Result.Kind, related(m, r, incoming[i]))
	})
}

// incomingValue is any value that a phi of the source may get. If a relation says that it is an
// extension, then phiHolds shows that to stay so.
func (q *query) incomingValue(phi ir.ValueID) []sem.Formula {
	if q.incoming[phi] == nil {
		lanes := q.variables(q.source.code[phi].symbolicType(), false)
		if r, ok := q.extended[phi]; ok {
			for i := range lanes {
				lanes[i] = restored(q.m, r, related(q.m, r, lanes[i]))
			}
		}
		q.incoming[phi] = lanes
	}
	return q.incoming[phi]
}

// apply computes a pure instruction. After undefined behaviour of the source anything is allowed, so
// its result is then poison.
func (q *query) apply(side *program, in *instr, own bool) formula {
	f := formula{traps: q.s.Truth(false)}
	promised := func(lanes []sem.Formula, p *promise, t ir.Type) []sem.Formula {
		lanes = slices.Clone(lanes)
		for i := range lanes {
			lanes[i] = keep(q.m, p, t, lanes[i])
			f.traps = q.s.Or(f.traps, q.s.And(q.s.Truth(p.noundef), lanes[i].Poison))
		}
		return lanes
	}
	operands := make([][]sem.Formula, len(in.operands))
	for i := range in.operands {
		o := &in.operands[i]
		operands[i] = promised(q.operand(side, o).lanes, &o.promise, o.Type)
	}
	f.lanes = promised(q.choose(in, own, func(m *symbolicMachine, i int) sem.Formula {
		m.UB = q.s.Truth(false)
		result := applyToLane(m, in, operands, i)
		f.traps = q.s.Or(f.traps, m.UB)
		return result
	}), &in.promise, in.Result)
	for i := range f.lanes {
		f.lanes[i].Poison = q.s.Or(f.lanes[i].Poison, q.s.And(q.s.Truth(own), f.traps))
	}
	return f
}

// applyToLane gives one lane of a result. Of the operators that work across lanes, only reductions
// have open choices, and they have one lane.
func applyToLane(m *symbolicMachine, in *instr, operands [][]sem.Formula, i int) sem.Formula {
	operation := in.Operation
	operation.Result, operation.Operand = in.symbolicType(), symbolicType(in.Operand, in.operands[0].sort)
	if !in.Op.Info().Signature.Lanewise() {
		result := make([]sem.Formula, sem.LaneCount(in.Result))
		m.Apply(&operation, result, operands...)
		return result[i]
	}
	var x [3]sem.Formula
	for j, operand := range operands {
		x[j] = operand[min(i, len(operand)-1)]
	}
	return m.Scalar(&operation, x[0], x[1], x[2])
}

// A script is the symbolic algebra with its open choices answered in advance: at most one of them
// other than the plain way, besides those of some kinds.
type script struct {
	*sem.Symbolic
	kinds      sem.Choice
	one, asked int
}

const scriptedKinds = sem.NaNSign | sem.Signaling

func (s *script) Choose(kind sem.Choice) sem.Term {
	if kind&scriptedKinds != 0 {
		return s.Truth(kind&s.kinds != 0)
	}
	s.asked++
	return s.Truth(s.asked == s.one)
}

// aimed returns a lane that the source can compute: the aim if some script gives it, else the plain
// result. Deciding the source's choices in this way spares the solver a quantifier.
func (q *query) aimed(aim *sem.Formula, compute func(*symbolicMachine) sem.Formula) sem.Formula {
	s := &script{Symbolic: q.s}
	m := sem.NewMachine[sem.Term, sem.Term](s, q.source.env)
	plain := compute(m)
	if aim == nil {
		return plain
	}
	reachable := q.s.Truth(false)
	for one := range s.asked + 1 {
		for _, kinds := range []sem.Choice{0, sem.NaNSign, sem.Signaling, scriptedKinds} {
			*s = script{q.s, kinds, one, 0}
			// Should this script give poison, the source could be anything.
			reachable = q.s.Or(reachable, q.s.Equal(compute(m).Bits, aim.Bits))
		}
	}
	return sem.Formula{Bits: q.s.If(reachable, aim.Bits, plain.Bits), Poison: plain.Poison}
}
