package prove

import (
	"maps"
	"sync"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// The widest type that has outcomes, and the most entries in the tables that are kept.
const (
	maxTableWidth = 16
	maxKept       = 1 << 25
)

// maxEntries is the size of the largest table, by its count of operands: for three of 8 bits, two
// of 8 or one of 16. Working out an entry takes far longer than looking it up.
var maxEntries = [maxOperands + 1]int{1, 1 << 17, 1 << 17, 1 << 25}

// tables remembers what operators give for narrow operands, so that each is computed once for all rules.
type tables struct {
	sync.Mutex
	domains [maxTableWidth + 1]*domain
	byKey   map[tableKey]*table
	kept    int
}

// A tableKey is all that the entries of a table depend on.
type tableKey struct {
	kind         stepKind
	operation    sem.Operation
	operands     [maxOperands]ir.Type
	lateNSZ      bool
	orderedZeros bool
}

type operands [maxOperands]outcome // unknown beyond the arity

type entry struct {
	operands operands
	result   outcome
}

const recentBits = 13

// A table is a function from the outcomes of operands to that of a result, filled in as it is read.
// That is exact only because no two operands depend on the same open choice.
type table struct {
	tableKey
	arity   int
	domains [maxOperands]*domain
	result  *domain

	limits operands // what is below these is in dense
	dense  []outcome
	recent *[1 << recentBits]entry // some of the rest, by a hash

	choices sem.Choices
	machine *sem.Evaluator
}

// isTabulable reports whether every step of p can have a table.
func (p *program) isTabulable() bool {
	for _, s := range p.steps {
		size := 1
		for _, arg := range s.args {
			size *= int(firstValue) + 1<<min(p.steps[arg].typ.Bits, maxTableWidth)
		}
		if s.typ.IsVector() || s.typ.Bits > maxTableWidth || size > maxEntries[len(s.args)] {
			return false
		}
	}
	return !p.correlated
}

func (ts *tables) domain(t ir.Type) *domain {
	if ts.domains[t.Bits] == nil {
		ts.domains[t.Bits] = &domain{width: t.Bits, numbers: map[string]outcome{}}
	}
	return ts.domains[t.Bits]
}

// unarySets is how many sets a table with one operand has room for, besides the single values.
const unarySets = 1 << 14

func (ts *tables) table(key tableKey) *table {
	key.lateNSZ = key.lateNSZ && key.operation.Flags.Has(ir.NSZ)
	if key.kind != foldedStep { // they change no value, but may keep a constant from folding
		key.operation.Flags &^= permissions
	}
	if t, ok := ts.byKey[key]; ok {
		return t
	}
	t := &table{tableKey: key, result: ts.domain(key.operation.Result), limits: operands{1, 1, 1}}
	environment := sem.Environment{LateNSZ: key.lateNSZ, OrderedZeros: key.orderedZeros}
	t.machine = sem.NewEvaluator(environment, t.choices.Decide)
	for ; t.arity < maxOperands && key.operands[t.arity].Kind != ir.Void; t.arity++ {
		t.domains[t.arity] = ts.domain(key.operands[t.arity])
		t.limits[t.arity] = t.domains[t.arity].end()
	}
	if t.arity == 1 && key.operands[0].IsFloat() {
		t.limits[0] += unarySets
	}
	t.dense = make([]outcome, t.limits[0]*t.limits[1]*t.limits[2])
	ts.keep(t)
	return t
}

// keep makes room by forgetting tables, but not the two for fma and fmuladd, which take seconds to fill.
func (ts *tables) keep(t *table) {
	isCheap := func(key tableKey, _ *table) bool { return key.operation.Op.Info().Signature != ir.FloatTernary }
	if ts.byKey == nil {
		ts.byKey = map[tableKey]*table{}
	}
	if isCheap(t.tableKey, t) {
		ts.kept += len(t.dense)
		if ts.kept > maxKept {
			maps.DeleteFunc(ts.byKey, isCheap)
			ts.kept = len(t.dense)
		}
	}
	ts.byKey[t.tableKey] = t
}

func (t *table) at(in operands) outcome {
	if in[0] >= t.limits[0] || in[1] >= t.limits[1] || in[2] >= t.limits[2] {
		return t.atSets(in)
	}
	result := &t.dense[(in[0]*t.limits[1]+in[1])*t.limits[2]+in[2]]
	if *result == unknown {
		*result = t.compute(in)
	}
	return *result
}

func (t *table) atSets(in operands) outcome {
	const multiplier = 0x9E3779B1 // 2^32 over the golden ratio
	if t.recent == nil {
		t.recent = new([1 << recentBits]entry)
	}
	e := &t.recent[((in[0]*multiplier+in[1])*multiplier+in[2])*multiplier>>(32-recentBits)]
	if e.operands != in {
		*e = entry{in, t.compute(in)}
	}
	return e.result
}

func (t *table) compute(in operands) outcome {
	if t.kind == eitherStep {
		return t.result.union(in[:2])
	}
	var buffer [16]outcome
	results := buffer[:0]
	for i, d := range t.domains[:t.arity] {
		if in[i] == trap {
			return trap
		}
		if in[i] >= d.end() {
			for _, member := range d.sets[in[i]-d.end()] {
				in[i] = member
				results = append(results, t.at(in))
			}
			return t.result.union(results)
		}
	}
	var numbers [maxOperands]sem.Number
	for i, d := range t.domains[:t.arity] {
		numbers[i] = d.number(in[i])
	}
	if t.kind == foldedStep {
		return t.fold(numbers)
	}
	for more := true; more; more = t.choices.Next() {
		results = append(results, t.evaluate(&numbers))
	}
	return t.result.union(results)
}

func (t *table) evaluate(in *[maxOperands]sem.Number) outcome {
	switch t.kind {
	case flagsStep:
		return outcomeOf(t.machine.Flagged(t.operation.Flags, t.operation.Result.Kind, in[0]))
	case flushStep:
		flushed := t.machine.Flushed(t.operation.Result.Kind, in[0].Bits)
		return outcomeOf(sem.Number{Bits: flushed, Poison: in[0].Poison})
	}
	t.machine.UB = false
	if result := t.machine.Scalar(&t.operation, in[0], in[1], in[2]); !t.machine.UB {
		return outcomeOf(result)
	}
	return trap
}

// fold gives trap for a constant that cannot be computed.
func (t *table) fold(numbers [maxOperands]sem.Number) outcome {
	result := make(value, 1)
	if !fold(&t.operation, result, t.operands[:t.arity], [maxOperands]value{numbers[0:1], numbers[1:2], numbers[2:3]}) {
		return trap
	}
	return outcomeOf(result[0])
}
