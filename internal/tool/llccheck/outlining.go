package llccheck

import (
	"context"
	"fmt"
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

// confirmTogether compiles the chosen functions in one module, and undoes those that have grown there,
// until none has. If the module as a whole is then larger than the input, it undoes them all.
func (t *trial) confirmTogether(ctx context.Context, verdicts []Verdict) error {
	for slices.ContainsFunc(verdicts, Verdict.isKept) {
		together, err := t.compile(ctx, t.Mix(verdicts))
		if err != nil {
			return fmt.Errorf("compiling the output: %w", err)
		}
		settled := true
		for i, v := range verdicts {
			if v.isKept() {
				verdicts[i] = t.bySize(i, v.Candidate, together)
				settled = settled && verdicts[i].isKept()
			}
		}
		if settled && together.Bytes() <= t.before.Bytes() {
			return nil
		}
		if settled {
			undoAll(verdicts, t.before.Bytes(), together.Bytes())
		}
	}
	return nil
}

// undoAll gives each kept function the bytes of the whole module, which are why it is undone.
func undoAll(verdicts []Verdict, before, after int) {
	for i, v := range verdicts {
		if v.isKept() {
			v.Outcome, v.ByBytes, v.Before.Bytes, v.After.Bytes = Longer, true, before, after
			verdicts[i] = v
		}
	}
}
