package cost

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// A Region is a part of a function's program that can be replaced alone.
type Region struct {
	code.Program
	homes []home
}

// A slicer is the memory that stating regions as programs reuses.
type slicer struct {
	entries  []entry
	unread   []entry
	homeless []home     // those of the regions that are still to come
	local    []code.Ref // by value of the function
	region   Region
}

// An entry is a region's first member, and one of its members or inputs, as a number that sorts by both.
type entry uint64

func newEntry(first, value code.Ref) entry { return entry(first)<<32 | entry(value) }
func (e entry) first() code.Ref            { return code.Ref(e >> 32) }
func (e entry) value() code.Ref            { return code.Ref(e) }

func (r *regions) root(v code.Ref) code.Ref {
	for r.values[v].parent != v {
		parent := &r.values[v].parent
		*parent = r.values[*parent].parent
		v = *parent
	}
	return v
}

// group joins linked members, lists the values of each region in order, and counts the regions.
func (r *regions) group() (count int) {
	for _, l := range r.links {
		if r.values[l.used].joined {
			a, b := r.root(l.member), r.root(l.used)
			r.values[max(a, b)].parent = min(a, b)
		}
	}
	r.entries = r.entries[:0]
	for _, l := range r.links {
		if !r.values[l.used].joined {
			r.entries = append(r.entries, newEntry(r.root(l.member), l.used))
		}
	}
	for v := range code.Ref(len(r.values)) {
		if r.values[v].joined {
			r.entries = append(r.entries, newEntry(r.root(v), v))
		}
		if r.values[v].joined && r.root(v) == v {
			count++
		}
	}
	slices.Sort(r.entries)
	for i := range r.homes {
		r.homes[i].member = r.root(r.homes[i].member)
	}
	slices.SortFunc(r.homes, func(a, b home) int { return cmp.Or(int(a.member-b.member), int(a.class)-int(b.class)) })
	r.unread, r.homeless, r.local = slices.Compact(r.entries), r.homes, scratch.Zeroed(r.local, len(r.values))
	return count
}

// next states the next region as a program, which is valid until the next call.
func (r *regions) next() *Region {
	first, values, homes := r.unread[0].first(), 0, 0
	for values < len(r.unread) && r.unread[values].first() == first {
		values++
	}
	for homes < len(r.homeless) && r.homeless[homes].member == first {
		homes++
	}
	entries, out := r.unread[:values], &r.region
	out.Reset(r.graph.Program.Context)
	out.homes, r.homeless, r.unread = r.homeless[:homes], r.homeless[homes:], r.unread[values:]
	for _, entry := range entries {
		r.local[entry.value()] = out.Add(r.copyOf(entry.value()))
	}
	for _, entry := range entries {
		if r.values[entry.value()].joined {
			r.addEdges(entry.value())
			r.addUses(entry.value())
		}
	}
	return out
}

func (r *regions) copyOf(ref code.Ref) code.Value {
	g := r.graph
	v := g.Program.Values[ref]
	v.FirstEdge, v.EndEdge = 0, 0
	switch {
	case r.values[ref].joined:
		for i, arg := range v.Operands() {
			v.Args[i] = r.local[arg]
		}
	case v.Op == code.Constant, v.Op == ir.Load && r.values[g.Users.Of(ref)[0].Value].joined:
	default:
		v.Label = code.Label{Op: code.Input}
	}
	return v
}

func (r *regions) addEdges(ref code.Ref) {
	p, out := r.graph.Program, &r.region
	v := &out.Values[r.local[ref]]
	v.FirstEdge = int32(len(out.Edges))
	for _, edge := range p.Incoming(&p.Values[ref]) {
		out.Edges = append(out.Edges, code.Edge{Value: r.local[edge.Value], From: edge.From})
	}
	v.EndEdge = int32(len(out.Edges))
}

func (r *regions) addUses(ref code.Ref) {
	p, out := r.graph.Program, &r.region
	for _, u := range r.graph.Users.Of(ref) {
		var use code.Use
		switch {
		case u.Value == code.None:
			use = p.Uses[u.Index]
		case r.values[u.Value].joined:
			continue
		case p.Values[u.Value].Op == ir.Phi:
			phi := &p.Values[u.Value]
			use = code.Use{Block: p.Incoming(phi)[u.Index].From, User: phi.Source, Operand: u.Index}
		default:
			use = code.Use{Block: p.Values[u.Value].Block, User: p.Values[u.Value].Source, Operand: u.Index}
		}
		use.Value = r.local[ref]
		out.Uses = append(out.Uses, use)
	}
}
