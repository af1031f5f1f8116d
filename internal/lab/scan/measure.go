package scan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/internal/lab/llc"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
)

// measure has llc count what each cause with evidence saves in each function of a module. One round
// takes the first such cause of every function, the next round the second, and so on. If llc fails
// on a module, the others are still counted.
func (s *Scan) measure(ctx context.Context, m *scanned, tools *LLVM) error {
	if tools == nil {
		return nil
	}
	module, err := parse(m.text)
	if err != nil {
		return err
	}
	for round := 0; ; round++ {
		wanted := map[string]*cause{} // by function
		for _, f := range m.functions {
			if causes := s.withEvidence(f); round < len(causes) {
				wanted[f.name] = causes[round]
			}
		}
		if len(wanted) == 0 {
			return nil
		}
		savings, err := s.savings(ctx, m.optimizer, module, wanted, tools.llc)
		if err != nil {
			m.notice = fmt.Sprintf("not all that %s saves is counted: %v", m.name, err)
			return context.Cause(ctx)
		}
		for _, f := range m.functions {
			if c := wanted[f.name]; c != nil {
				f.savings[c] = savings[f.name]
			}
		}
	}
}

func (s *Scan) withEvidence(f function) (causes []*cause) {
	for _, r := range f.regions {
		if c := s.kinds[r.kind]; c != nil && c.Evidence != nil && !slices.Contains(causes, c) {
			causes = append(causes, c)
		}
	}
	return causes
}

// savings rewrites one cause in each of some functions. Both forms are compiled beside the same
// other functions, since a call's code may depend on whether its module defines the callee.
func (s *Scan) savings(
	ctx context.Context, o optimizer, module *ir.Module, wanted map[string]*cause, compiler machine.Compiler,
) (map[string]int, error) {
	o.job.Selects = func(d *ir.Definition) bool { return wanted[d.Name] != nil }
	result, err := o.rewrite(ctx, module, func(p pipeline.Proposal) bool {
		return s.kinds[kindOf(p)] == wanted[p.Before.Function.Definition.Name]
	})
	if err != nil || !result.changed {
		return nil, err
	}
	better, err := pipeline.Reparse(result.module, result.outcomes)
	if err != nil {
		return nil, err
	}
	var changed []int
	for i, outcome := range result.outcomes {
		if outcome.Text != nil {
			changed = append(changed, i)
		}
	}
	before, beforeErr := llc.Count(ctx, compiler, module, changed)
	after, afterErr := llc.Count(ctx, compiler, better, changed)
	savings := map[string]int{}
	for name := range wanted {
		old, _ := machine.CountOf(before, name)
		now, _ := machine.CountOf(after, name)
		savings[name] = old - now
	}
	return savings, cmp.Or(beforeErr, afterErr)
}
