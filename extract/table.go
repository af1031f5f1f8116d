package extract

import "slices"

// A table gives a cost for each assignment to a few Boolean variables.
type table struct {
	lo, hi int32 // its scope in tables.scopes, in increasing order; the first is bit 0 of an index
	start  int32 // of its costs in tables.costs
	next   int32 // in its bucket
}

// tables minimizes a sum of tables, by eliminating the variables in increasing order.
type tables struct {
	tables  []table
	buckets []int32 // by variable: the head of the list of tables that have it first; then those with none
	scopes  []int32
	costs   []float64
	values  []bool // by variable: an assignment with the least sum
	work    int    // roughly the entries read and written

	scope     []int32
	sum       []float64
	low, high []int32
}

func (t *tables) reset(variables int) {
	t.tables, t.scopes, t.costs, t.work = t.tables[:0], t.scopes[:0], t.costs[:0], 0
	t.buckets, t.values = filled(t.buckets, variables+1, absent), zeroed(t.values, variables)
}

// add makes a table over a scope in increasing order, and returns its costs for the caller to fill.
func (t *tables) add(scope []int32) []float64 {
	bucket := &t.buckets[len(t.values)]
	if len(scope) > 0 {
		bucket = &t.buckets[scope[0]]
	}
	lo, start, size := len(t.scopes), len(t.costs), 1<<len(scope)
	if start+size > cap(t.costs) { // growing by append's quarters would copy and page in five times as much
		t.costs = append(make([]float64, 0, 4*(start+size)), t.costs...)
	}
	t.scopes, t.costs = append(t.scopes, scope...), t.costs[:start+size]
	t.tables = append(t.tables, table{int32(lo), int32(len(t.scopes)), int32(start), *bucket})
	*bucket = int32(len(t.tables) - 1)
	t.work += 64 + 2*size
	return t.costs[start:]
}

func (t *tables) scopeOf(i int32) []int32 { return t.scopes[t.tables[i].lo:t.tables[i].hi] }

// minimize sets values, and returns their sum.
func (t *tables) minimize() float64 {
	for v := range t.values {
		if t.buckets[v] != absent {
			t.eliminate(v)
		}
	}
	for v := len(t.values) - 1; v >= 0; v-- {
		without := t.evaluate(v)
		t.values[v] = true
		t.values[v] = t.evaluate(v) < without
	}
	return t.evaluate(len(t.values))
}

// evaluate sums the tables of a bucket at the current values.
func (t *tables) evaluate(bucket int) (sum float64) {
	for i := t.buckets[bucket]; i != absent; i = t.tables[i].next {
		at := t.tables[i].start
		for bit, v := range t.scopeOf(i) {
			if t.values[v] {
				at += 1 << bit
			}
		}
		sum += t.costs[at]
	}
	return sum
}

// eliminate stands one table without v in for those with it: their sum, at the better value of v.
func (t *tables) eliminate(v int) {
	t.scope = t.scope[:0]
	for i := t.buckets[v]; i != absent; i = t.tables[i].next {
		t.scope = append(t.scope, t.scopeOf(i)...)
	}
	slices.Sort(t.scope)
	t.scope = slices.Compact(t.scope)
	t.sum = zeroed(t.sum, 1<<len(t.scope))
	for i := t.buckets[v]; i != absent; i = t.tables[i].next {
		t.accumulate(i)
	}
	costs := t.add(t.scope[1:])
	for i := range costs {
		costs[i] = min(t.sum[2*i], t.sum[2*i+1])
	}
}

// accumulate adds a table to sum, whose scope includes its own. Splitting an
// index in two lets two short lists translate all of them.
func (t *tables) accumulate(i int32) {
	split := min(len(t.scope), 6)
	t.low, t.high = offsets(t.low, t.scope[:split], t.scopeOf(i)), offsets(t.high, t.scope[split:], t.scopeOf(i))
	for row, high := range t.high {
		costs, sum := t.costs[t.tables[i].start+high:], t.sum[row<<split:][:len(t.low)]
		for k, low := range t.low {
			sum[k] += costs[low]
		}
	}
	t.work += len(t.sum) + len(t.low)
}

// offsets lists, for each assignment to variables, what it adds to an index over scope.
func offsets(list, variables, scope []int32) []int32 {
	list = zeroed(list, 1<<len(variables))
	for bit, v := range variables {
		var stride int32
		if at := slices.Index(scope, v); at >= 0 {
			stride = 1 << at
		}
		for k, offset := range list[:1<<bit] {
			list[1<<bit+k] = offset + stride
		}
	}
	return list
}
