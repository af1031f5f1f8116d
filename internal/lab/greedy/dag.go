package greedy

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A ref indexes the nodes of a dag.
type ref = code.Ref

const none ref = -1

// A dag is a program that can be changed in place. Its only change is to point an operand at another
// value or at none, and a journal of those lets a step be undone and done again.
type dag struct {
	source    *code.Program
	nodes     []node // the source's values come first, under their own numbers
	constants map[code.Label]ref
	journal   []change
	replaced  [][2]ref // by the step on trial
	settled   int      // how many nodes there were before it

	instructions int // the pure ones that are live
	signUses     int // operands that are signs
}

// A node is a value, or a sink: the one operand of an outside user or of a phi's edge.
// An instruction or a sink is dead once it has no operands.
type node struct {
	code.Value
	users  []use
	places [code.MaxOperands]int32 // of this node among each operand's users
	edges  []ref                   // of a phi: its sinks
	heir   ref                     // the value that replaced it, or none

	queued  bool
	ignored bool // it is out of the combiner's focus

	isSink   bool
	outside  int32 // of a sink: its index among the source's uses, or -1 for an edge
	consumer ir.Op
	accessed code.TypeID
	inverted bool
}

type use struct {
	user ref
	slot int32
}

// A change holds the value that an operand does not have now: the old one, or once undone the new.
type change struct {
	use
	other ref
}

func (n *node) isBranch() bool { return n.isSink && n.consumer == ir.Br }

func (n *node) operands() []ref {
	if n.isSink {
		return n.Args[:1]
	}
	return n.Operands()
}

func (d *dag) typeOf(v ref) ir.Type { return d.source.Pool.Type(d.nodes[v].Type) }

func (d *dag) isLive(v ref) bool {
	n := &d.nodes[v]
	if n.Op == ir.Phi {
		n = &d.nodes[n.edges[0]]
	}
	return !slices.Contains(n.operands(), none)
}

// add makes a node that uses the operands in its Args.
func (d *dag) add(n node) ref {
	v, args := ref(len(d.nodes)), n.Args
	n.heir, n.Args = none, [...]ref{none, none, none}
	d.nodes = append(d.nodes, n)
	for slot := range n.operands() {
		d.set(use{v, int32(slot)}, args[slot])
	}
	return v
}

func (d *dag) addSink(value ref, block ir.BlockID, outside int32, inverted bool) ref {
	n := node{isSink: true, outside: outside, inverted: inverted}
	n.Op, n.Block, n.Args[0] = code.Input, block, value
	if outside >= 0 {
		n.consumer, n.accessed = d.source.Uses[outside].Consumer, d.source.Uses[outside].Accessed
	}
	return d.add(n)
}

func (d *dag) constant(label code.Label, t code.TypeID) ref {
	v, known := d.constants[label]
	if !known || int(v) >= len(d.nodes) || d.nodes[v].Label != label { // it may have been rolled back
		v = d.add(node{Value: code.Value{Label: label, Type: t, Source: ir.NoValue}})
		d.constants[label] = v
	}
	return v
}

func (d *dag) set(u use, value ref) { d.journal = append(d.journal, change{u, d.exchange(u, value)}) }

// exchange gives an operand a value, and returns the one that it had.
func (d *dag) exchange(u use, value ref) ref {
	user := &d.nodes[u.user]
	old := user.Args[u.slot]
	if old != none {
		users := &d.nodes[old].users
		last, place := (*users)[len(*users)-1], user.places[u.slot]
		(*users)[place], d.nodes[last.user].places[last.slot] = last, place
		*users = (*users)[:len(*users)-1]
		d.count(u, old, -1)
	}
	user.Args[u.slot] = value
	if value != none {
		user.places[u.slot] = int32(len(d.nodes[value].users))
		d.nodes[value].users = append(d.nodes[value].users, u)
		d.count(u, value, 1)
	}
	return old
}

func (d *dag) count(u use, value ref, by int) {
	if u.slot == 0 && !d.nodes[u.user].isSink {
		d.instructions += by
	}
	if d.nodes[value].Op.IsSign() {
		d.signUses += by
	}
}

// replace moves every use of a value to another, and removes what that leaves unused.
func (d *dag) replace(old, value ref) {
	for users := &d.nodes[old].users; len(*users) > 0; {
		d.set((*users)[len(*users)-1], value)
	}
	d.replaced = append(d.replaced, [2]ref{old, value})
	d.release(old)
}

// release removes a node if nothing uses it, and so on through its operands.
func (d *dag) release(v ref) {
	if len(d.nodes[v].users) > 0 || !d.isLive(v) {
		return
	}
	for _, edge := range d.nodes[v].edges {
		d.release(edge)
	}
	args := d.nodes[v].Args
	for slot := range d.nodes[v].operands() {
		d.set(use{v, int32(slot)}, none)
	}
	for _, arg := range args[:len(d.nodes[v].operands())] {
		d.release(arg)
	}
}

func (d *dag) undo() {
	for i, c := range slices.Backward(d.journal) {
		d.journal[i].other = d.exchange(c.use, c.other)
	}
}

func (d *dag) redo() {
	for i, c := range d.journal {
		d.journal[i].other = d.exchange(c.use, c.other)
	}
}

func (d *dag) rollBack() {
	d.undo()
	d.nodes, d.journal, d.replaced = d.nodes[:d.settled], d.journal[:0], d.replaced[:0]
}

func (d *dag) commit() {
	for _, pair := range d.replaced {
		d.nodes[pair[0]].heir = pair[1]
	}
	d.settled, d.journal, d.replaced = len(d.nodes), d.journal[:0], d.replaced[:0]
}

// maxRivals bounds the search for a duplicate, among the users of an operation's least used operand.
const maxRivals = 32

// duplicate returns an instruction that suits, of those with the same operator and operands as v, or none.
func (d *dag) duplicate(v *code.Value, suits func(ref) bool) ref {
	rarest := slices.MinFunc(v.Operands(), func(a, b ref) int { return len(d.nodes[a].users) - len(d.nodes[b].users) })
	users := d.nodes[rarest].users
	for _, u := range users[max(0, len(users)-maxRivals):] {
		other := &d.nodes[u.user]
		if other.Op != v.Op {
			continue
		}
		swapped := other.Args
		if v.Op.Is(ir.Commutative) {
			swapped[0], swapped[1] = swapped[1], swapped[0]
		}
		isSame := slices.Equal(other.Operands(), v.Operands()) || slices.Equal(swapped[:v.Op.Arity()], v.Operands())
		if isSame && suits(u.user) {
			return u.user
		}
	}
	return none
}

// existing returns an instruction that computes v and can be used in its block, or none.
func (d *dag) existing(v *code.Value) ref {
	return d.duplicate(v, func(other ref) bool {
		return d.nodes[other].Label == v.Label && d.source.Flow.Dominates(d.nodes[other].Block, v.Block)
	})
}
