package code

import "github.com/eqsat-go/eqsat/internal/scratch"

// A User is one use of a value: an operand or an edge of another value, or else an outside use.
type User struct {
	Value Ref   // or None
	Index int32 // of the operand or the edge, or among the program's uses
}

// Users lists the uses of each of a program's values.
type Users struct {
	ends []int32 // by value, and one before the first
	all  []User
}

// Index fills in the lists for a program.
func (u *Users) Index(p *Program) {
	u.ends = scratch.Zeroed(u.ends, len(p.Values)+2)
	eachUser(p, func(used Ref, _ User) { u.ends[used+2]++ })
	for i := 1; i < len(u.ends); i++ {
		u.ends[i] += u.ends[i-1]
	}
	u.all = scratch.Zeroed(u.all, int(u.ends[len(u.ends)-1]))
	eachUser(p, func(used Ref, user User) {
		u.all[u.ends[used+1]] = user
		u.ends[used+1]++
	})
}

// Of returns the uses of a value.
func (u *Users) Of(v Ref) []User { return u.all[u.ends[v]:u.ends[v+1]] }

func eachUser(p *Program, visit func(used Ref, user User)) {
	for i := range p.Values {
		v := &p.Values[i]
		for slot, arg := range v.Operands() {
			visit(arg, User{Ref(i), int32(slot)})
		}
		for slot, edge := range p.Incoming(v) {
			visit(edge.Value, User{Ref(i), int32(slot)})
		}
	}
	for i := range p.Uses {
		visit(p.Uses[i].Value, User{None, int32(i)})
	}
}
