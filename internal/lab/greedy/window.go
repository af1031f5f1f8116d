package greedy

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A window states a few nodes of a dag as a program, to match or to price. Their other operands
// become inputs, and their other users become outside uses.
type window struct {
	dag     *dag
	members []ref
	program code.Program
	shown   []ref // by value of the program

	context code.Context
	panes   []pane // by node
}

type pane struct {
	member bool
	local  code.Ref // plus one
	uses   int      // within the program
}

func (w *window) pane(v ref) *pane {
	w.panes = append(w.panes, make([]pane, max(0, int(v)+1-len(w.panes)))...)
	return &w.panes[v]
}

func (w *window) clear() {
	for _, v := range w.members {
		w.panes[v].member = false
	}
	w.members = w.members[:0]
}

// admit makes a pure instruction or a sink a member. A phi stays an input: it costs nothing.
func (w *window) admit(v ref) {
	if v == none {
		return
	}
	if n, p := &w.dag.nodes[v], w.pane(v); !p.member && (n.isSink || n.Op.Pure()) {
		p.member, w.members = true, append(w.members, v)
	}
}

// widen admits the operands of members, and theirs in turn for some levels, where joins holds.
func (w *window) widen(levels int, joins func(user, operand *node) bool) {
	done := 0
	for range levels {
		frontier := w.members[done:]
		done = len(w.members)
		for _, v := range frontier {
			user := &w.dag.nodes[v]
			for _, arg := range user.operands() {
				if arg != none && joins(user, &w.dag.nodes[arg]) {
					w.admit(arg)
				}
			}
		}
	}
}

// state returns the live members as a program, which is valid until the next call.
func (w *window) state() *code.Program {
	for _, v := range w.shown {
		w.panes[v].local, w.panes[v].uses = 0, 0
	}
	w.context, w.shown = *w.dag.source.Context, w.shown[:0]
	w.context.Held = map[code.PlacedConstant]int32{}
	w.program.Reset(&w.context)
	for _, v := range w.members {
		switch n := &w.dag.nodes[v]; {
		case !w.panes[v].member || !w.dag.isLive(v):
		case n.isSink:
			use := code.Use{Value: w.operand(n.Args[0]), Block: n.Block, Consumer: n.consumer, Accessed: n.accessed}
			w.program.Uses = append(w.program.Uses, use)
		default:
			w.show(v)
		}
	}
	for local, v := range w.shown {
		w.addOtherUsers(code.Ref(local), v)
	}
	return &w.program
}

func (w *window) operand(v ref) code.Ref {
	w.pane(v).uses++
	return w.show(v)
}

func (w *window) show(v ref) code.Ref {
	if local := w.pane(v).local; local != 0 {
		return local - 1
	}
	n := &w.dag.nodes[v]
	value := code.Value{
		Label: n.Label, Type: n.Type, Block: n.Block, Late: n.Late, Fact: n.Fact,
		FromMemory: n.FromMemory, FromCaller: n.FromCaller,
	}
	if w.panes[v].member {
		for i, arg := range n.Operands() {
			value.Args[i] = w.operand(arg)
		}
	} else if n.IsInstruction() {
		value.Label = code.Label{Op: code.Input}
	}
	w.panes[v].local, w.shown = w.program.Add(value)+1, append(w.shown, v)
	return w.panes[v].local - 1
}

// addOtherUsers accounts for a value's users outside the window. Two are as good as many.
func (w *window) addOtherUsers(local code.Ref, v ref) {
	n := &w.dag.nodes[v]
	switch {
	case n.Op == code.Constant:
		w.hold(n)
	case w.panes[v].member:
		for range min(len(n.users)-w.panes[v].uses, 2) {
			w.program.Uses = append(w.program.Uses, code.Use{Value: local, Block: n.Block, Consumer: ir.Unknown})
		}
	}
}

// hold notes the blocks in which something outside the window loads a float or a vector.
func (w *window) hold(constant *node) {
	if t := w.context.Pool.Type(constant.Type); !t.IsFloat() && !t.IsVector() {
		return
	}
	for _, u := range constant.users[max(0, len(constant.users)-maxRivals):] {
		placed := code.PlacedConstant{Constant: code.ConstantID(constant.Data), Block: w.dag.nodes[u.user].Block}
		w.context.Held[placed] += w.dag.source.Held[placed]
		if !w.pane(u.user).member {
			w.context.Held[placed]++
		}
	}
}
