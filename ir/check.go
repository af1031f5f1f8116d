package ir

import "slices"

// Check returns, as a *diag.Error, the first fault that takes control flow to see: a branch to the
// entry, a phi out of place or at odds with its block's edges, or a use that its definition does
// not dominate. Where it finds none, only phis close a cycle of uses in reachable code.
func (w *Flow) Check() error {
	f := w.f
	fault := func(at Span, format string, args ...any) error {
		return f.Module.File.Errorf(int(at.Start), format, args...)
	}
	if from := w.Predecessors(0); len(from) > 0 {
		return fault(f.Instrs[f.Blocks[from[0]].End-1].Span, "the entry block cannot be branched to")
	}
	for _, b := range w.Order {
		for v := f.Blocks[b].First; v < f.Blocks[b].End; v++ {
			in := &f.Instrs[v]
			switch {
			case in.Op != Phi:
			case v > f.Blocks[b].First && !f.Instrs[v-1].leads:
				return fault(in.Span, "a phi must come before the other instructions of its block")
			case !f.ambiguous && !w.edgesMatch(v):
				return fault(in.Span, "a phi must have one value for each edge into its block")
			}
			operands := f.Operands(v)
			for i := range operands {
				if use := &operands[i]; use.Value != NoValue && !f.ambiguous && !w.reaches(use.Value, v, use.From) {
					return fault(use.Span, "%s is used where its definition does not dominate", f.Text(use.Span))
				}
			}
		}
	}
	return nil
}

func (w *Flow) edgesMatch(phi ValueID) bool {
	from := w.stack[:0]
	for _, use := range w.f.Operands(phi) {
		from = append(from, use.From)
	}
	slices.Sort(from)
	w.stack = from[:0]
	return slices.Equal(from, w.Predecessors(w.f.Instrs[phi].Block))
}

// reaches reports whether LLVM lets a reachable instruction use v; a phi, along the edge from a block.
// Unlike [Flow.Available], it takes the result of a callbr to exist on all edges, as LLVM 16 does.
func (w *Flow) reaches(v, user ValueID, from BlockID) bool {
	def, in := &w.f.Instrs[v], &w.f.Instrs[user]
	switch {
	case in.Op == Phi && def.Op == Invoke && def.Block == from:
		return w.f.Blocks[from].leadsFirstTo(in.Block)
	case in.Op == Phi && def.Op == Invoke:
		return !w.Reachable(from) || w.firstEdgeDominates(def.Block, from)
	case in.Op == Phi:
		return !w.Reachable(from) || w.Dominates(def.Block, from)
	case in.leads && in.Op == Unknown: // may be a phi with a flag of some later LLVM
		return true
	case def.Op == Invoke:
		return w.firstEdgeDominates(def.Block, in.Block)
	case def.Block == in.Block:
		return v < user
	default:
		return w.Dominates(def.Block, in.Block)
	}
}
