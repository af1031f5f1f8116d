package llccheck

import (
	"context"
	"maps"
	"slices"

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

// confirmTogether compiles what is left of a candidate, and undoes the functions that lose there or
// that make another longer, until none does. If the module as a whole has then grown, it undoes them all.
// It returns the code of what remains.
func (j *Judge) confirmTogether(ctx context.Context, c Candidate) (machine.Module, error) {
	for len(j.changedBy(c)) > 0 {
		together, err := j.compile(ctx, "output", c.Bytes())
		if err != nil {
			return nil, err
		}
		switch {
		case j.undoLosses(ctx, c, together):
		case j.undoHarm(c, together):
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

// undoHarm finds the functions that are longer than in the input by the changes of others. It undoes the
// likeliest causes, with the sizes of the function that they harmed, and reports whether there were any.
func (j *Judge) undoHarm(c Candidate, together machine.Module) (isHarmed bool) {
	changed := j.changedBy(c)
	for victim := range j.module.Definitions {
		v := j.compare(victim, j.input, together)
		if v.Outcome != Longer {
			continue
		}
		isHarmed = true
		for _, i := range j.suspects(victim, changed, together) {
			j.undo(c, i, v)
		}
	}
	return isHarmed
}

// suspects returns at least one of the changed functions, as the cause of another's growth. They are those
// that call some outlined sequence more or less often than they did, and it does too.
// Failing that, they are the later half of them all.
func (j *Judge) suspects(victim int, changed []int, together machine.Module) []int {
	own := j.shifted(victim, together)
	found := slices.DeleteFunc(slices.Clone(changed), func(function int) bool {
		for sequence := range j.shifted(function, together) {
			if own[sequence] != 0 {
				return false
			}
		}
		return true
	})
	if len(found) == 0 {
		return changed[len(changed)/2:]
	}
	return found
}

// shifted returns the change in a function's calls of each outlined sequence, where there is one.
func (j *Judge) shifted(function int, together machine.Module) map[string]int {
	name := j.module.Definitions[function].Name
	calls := together.OutlinedCalls(name)
	for sequence, count := range j.best.OutlinedCalls(name) {
		calls[sequence] -= count
	}
	maps.DeleteFunc(calls, func(_ string, change int) bool { return change == 0 })
	return calls
}
