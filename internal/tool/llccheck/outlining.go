package llccheck

import (
	"context"

	"github.com/eqsat-go/eqsat/internal/tool/machine"
)

// isOutlined reports whether the code generator moved what several functions repeat into a function of
// its own, as it does under minsize. The size of one function then depends on the others.
func isOutlined(module machine.Module) bool {
	for name := range module {
		if machine.IsOutlined(name) {
			return true
		}
	}
	return false
}

// confirmTogether compiles what is left of a candidate, and undoes the functions that lose there,
// until none does. If the module as a whole has then grown, it undoes them all.
// It returns the code of what remains.
func (j *Judge) confirmTogether(ctx context.Context, c Candidate) (machine.Module, error) {
	for len(j.changedBy(c)) > 0 {
		together, err := j.compile(ctx, "output", c.Bytes())
		if err != nil {
			return nil, err
		}
		switch {
		case j.undoLosses(ctx, c, together):
		case together.Bytes() > j.best.Bytes():
			j.undoAll(c, together)
		default:
			j.best = together
			return together, nil
		}
	}
	return j.best, nil
}

// undoAll gives each function the bytes of the whole module, which are why it is undone.
func (j *Judge) undoAll(c Candidate, together machine.Module) {
	for _, i := range j.changedBy(c) {
		v := j.compare(i, j.best, together)
		v.Outcome, v.ByBytes, v.Before.Bytes, v.After.Bytes = Longer, true, j.best.Bytes(), together.Bytes()
		j.undo(c, i, v)
	}
}
