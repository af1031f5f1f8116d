package prove

import (
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A column holds the outcomes of a step for every value of the last input, given the other inputs.
type column struct {
	table    *table // nil for an input or a literal
	args     [maxOperands]*column
	inputs   uint64    // bit i is set if it depends on input i
	outcomes []outcome // just one, unless it depends on the last input
	mask     int       // turns a place in a full column into one in this
}

func (c *column) at(i int) outcome { return c.outcomes[i&c.mask] }

var noOperand = &column{outcomes: []outcome{unknown}}

func (c *column) update() {
	t, x, y, z := c.table, c.args[0], c.args[1], c.args[2]
	limits, dense := t.limits, t.dense
	for i := range c.outcomes {
		a, b, d := x.at(i), y.at(i), z.at(i)
		result := unknown
		if a < limits[0] && b < limits[1] && d < limits[2] {
			result = dense[(a*limits[1]+b)*limits[2]+d]
		}
		if result == unknown {
			result = t.at(operands{a, b, d})
		}
		c.outcomes[i] = result
	}
}

// A sweeper tries every input of a program under one setting.
type sweeper struct {
	*program
	tables   *tables
	setting  *setting
	columns  []*column // by step
	computed []*column // in an order in which they can be updated
	last     int       // the input that runs along a column
}

// sweep tries every case of a program that can have tables.
func (ts *tables) sweep(p *program, settings []setting, found *finding) {
	ts.Lock()
	defer ts.Unlock()
	last := p.innermostInput()
	for i := 0; i < len(settings) && found.counterexample == nil; i++ {
		s := sweeper{program: p, tables: ts, setting: &settings[i], last: last}
		for step := range p.steps {
			s.columns = append(s.columns, s.column(step))
		}
		s.run(found)
	}
}

// innermostInput chooses the input to run along a column: one with the most values, and if it can,
// one that walks a table of three operands in the order of its memory.
func (p *program) innermostInput() int {
	best := 0
	consider := func(i int) {
		if p.laneValues(i) >= p.laneValues(best) {
			best = i
		}
	}
	for i := range p.inputs {
		consider(i)
	}
	for _, s := range p.steps {
		if len(s.args) == maxOperands {
			i := s.args[maxOperands-1]
			for len(p.steps[i].args) > 0 {
				i = p.steps[i].args[0]
			}
			if i < len(p.inputs) {
				consider(i)
			}
		}
	}
	return best
}

func (s *sweeper) column(i int) *column {
	st := &s.steps[i]
	key := tableKey{kind: st.kind, operation: s.operation(st, s.setting), lateNSZ: s.setting.environment.LateNSZ}
	key.orderedZeros = s.setting.environment.OrderedZeros && sem.HeedsZeroOrder(st.op)
	copy(key.operands[:], s.operandTypes(i))
	args := make([]*column, len(st.args))
	for j, arg := range st.args {
		args[j] = s.columns[arg]
	}
	switch {
	case st.kind == inputStep:
		return s.inputColumn(i)
	case st.kind == literalStep:
		return &column{outcomes: []outcome{outcomeOf(st.literal[0])}}
	case st.kind == fusionStep && !key.operation.Flags.Has(ir.Contract):
		return args[0]
	case st.kind == fusionStep:
		key.kind, key.operation.Flags = eitherStep, 0
	case st.kind == operationStep && st.op.Info().Signature == ir.FloatTernary:
		return s.ternary(key, args)
	}
	return s.apply(key, args...)
}

func (s *sweeper) inputColumn(i int) *column {
	c := &column{inputs: 1 << i, outcomes: []outcome{firstValue}}
	if i == s.last {
		for o := s.next(i, firstValue); o != firstValue; o = s.next(i, o) {
			c.outcomes = append(c.outcomes, o)
		}
		c.mask = -1
	}
	return c
}

// next steps through the values of an input, then poison, and then starts again.
func (s *sweeper) next(input int, o outcome) outcome {
	if o+1 == s.tables.domain(s.steps[input].typ).end() {
		return poison
	}
	return o + 1
}

func (s *sweeper) apply(key tableKey, args ...*column) *column {
	c := &column{table: s.tables.table(key), args: [maxOperands]*column{noOperand, noOperand, noOperand}}
	length := 1
	for i, arg := range args {
		c.args[i], c.inputs, c.mask, length = arg, c.inputs|arg.inputs, c.mask|arg.mask, max(length, len(arg.outcomes))
	}
	c.outcomes = make([]outcome, length)
	s.computed = append(s.computed, c)
	return c
}

// ternary applies the flags of an fma outside its table, which is too large to make for each set of
// them. A test holds this to what sem does with the flags in place.
func (s *sweeper) ternary(key tableKey, args []*column) *column {
	flags, t := key.operation.Flags, key.operation.Result
	flagged := func(c *column, flags ir.Flags) *column {
		if flags&^permissions == 0 {
			return c
		}
		o := sem.Operation{Flags: flags, Result: t}
		return s.apply(tableKey{kind: flagsStep, operation: o, operands: [maxOperands]ir.Type{t}}, c)
	}
	key.operation.Flags = 0
	result := s.apply(key, flagged(args[0], flags), flagged(args[1], flags), flagged(args[2], flags))
	if key.lateNSZ {
		flags &^= ir.NSZ
	}
	return flagged(result, flags)
}

func (s *sweeper) run(found *finding) {
	for _, c := range s.computed {
		c.update()
	}
	for {
		if at := s.firstViolation(found); at >= 0 {
			s.confirm(at, found)
			return
		}
		changed := s.advance()
		if changed == 0 {
			return
		}
		for _, c := range s.computed {
			if c.inputs&changed != 0 {
				c.update()
			}
		}
	}
}

// advance moves the other inputs on like an odometer, and returns those that changed, or none at the end.
func (s *sweeper) advance() (changed uint64) {
	for i := len(s.inputs) - 1; i >= 0; i-- {
		if i == s.last {
			continue
		}
		o := &s.columns[i].outcomes[0]
		*o, changed = s.next(i, *o), changed|1<<i
		if *o != firstValue {
			return changed
		}
	}
	return 0
}

// firstViolation returns a place in the columns at which a claim fails, or -1.
func (s *sweeper) firstViolation(found *finding) int {
	sides := [2]*column{s.columns[s.sides[0].root], s.columns[s.sides[1].root]}
	d := s.tables.domain(s.steps[s.sides[0].root].typ)
	for i := range s.columns[s.last].outcomes {
		results := [2]outcome{sides[0].at(i), sides[1].at(i)}
		if found.applies && results[0] == results[1] || !s.fires(i) {
			continue
		}
		found.applies = found.applies || results[0] >= firstValue || s.meansPoison()
		for _, c := range s.claims {
			if !d.allows(results[c.from], results[c.to]) {
				return i
			}
		}
	}
	return -1
}

func (s *sweeper) fires(at int) bool {
	for _, i := range s.folded {
		if s.columns[i].at(at) == trap {
			return false
		}
	}
	for _, c := range s.conditions {
		isPoison := func(i int) bool { return s.columns[i].at(at) == poison }
		met := s.columns[c.root].at(at) == firstValue+1
		if c.anyValue {
			met = !isPoison(c.root)
		}
		if !met && !slices.ContainsFunc(c.excuses, isPoison) {
			return false
		}
	}
	return true
}

// confirm runs a failing case without tables, which also puts it into words.
func (s *sweeper) confirm(at int, found *finding) {
	r := newRunner(s.program)
	r.use(s.setting)
	for i := range s.inputs {
		r.values[i][0] = s.tables.domain(s.steps[i].typ).number(s.columns[i].at(at))
	}
	if r.try(found) && !found.incomplete {
		panic(fmt.Sprintf("prove: the tables refute %s at %v, and running it does not", s.rule.Name, r.bindings()))
	}
}
