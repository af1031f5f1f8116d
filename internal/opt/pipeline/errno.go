package pipeline

import (
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/errno"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// quietCalls returns the calls that are to say that they leave errno alone, and adds each to the outcome
// as a change, up to a limit of changes.
func quietCalls(task *Task, limit int, outcome *Outcome) (calls []ir.ValueID) {
	p, step := task.Program, task.Rules.Step(rules.DropErrno, ir.Unknown)
	if step == nil || task.Model.Target.Overheads.Errno == 0 {
		return nil
	}
	for call := range errno.QuietCalls(p.Function, p.Flow) {
		price := task.Model.Target.Overheads.Errno * p.Weights[p.Function.Instrs[call].Block]
		accepted := len(outcome.Changes) < limit
		outcome.add(Proposal{Extraction: cost.Extraction{Price: price, Optimal: true}, Rules: []string{step.Name}}, accepted)
		if accepted {
			calls = append(calls, call)
		}
	}
	return calls
}
