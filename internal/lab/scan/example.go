package scan

import (
	"context"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/lab/explain"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
)

// Finish gives a miss its example: the plainest that LLVM confirms, or else the plainest of all.
// With no tools, nothing is confirmed.
func (s *Scan) Finish(ctx context.Context, m *Miss, tools *LLVM) error {
	var candidates []example
	for _, e := range m.examples {
		if e.removed != nil {
			var err error
			if e, err = s.cutDown(ctx, e); err != nil {
				return err
			}
		}
		if e.removed == nil {
			candidates = append(candidates, e)
		}
	}
	if m.Rules = []string{}; candidates == nil {
		candidates = m.examples
	}
	for _, e := range candidates {
		if err := s.try(ctx, m, e, tools); err != nil || m.Confirmation != nil || tools == nil && m.Better != "" {
			return err
		}
	}
	return nil
}

// try makes an example the miss's own if it is confirmed, or the first that eqsat improves. The
// list of features, which can run to hundreds of characters, is dropped if it makes no difference.
func (s *Scan) try(ctx context.Context, m *Miss, e example, tools *LLVM) (err error) {
	full, err := s.explained(ctx, e)
	if err != nil || full.After == "" {
		return err
	}
	variants := []example{e}
	if e.removed == nil && e.features != "" {
		lean := e
		lean.text = strings.Replace(e.text, e.features, "", 1)
		variants = []example{lean, e}
	}
	for _, variant := range variants {
		f, err := s.explained(ctx, variant)
		if err != nil {
			return err
		}
		if !slices.EqualFunc(f.Changes, full.Changes, isSameChange) {
			continue
		}
		if tools != nil {
			m.Confirmation, err = s.confirm(ctx, variant, tools)
			if _, refused := llvmtool.ExitStatus(err); refused { // such as a target that this LLVM lacks
				m.Refusal = err.Error()
			} else if err != nil {
				return err
			}
		}
		if m.Confirmation != nil || m.Better == "" {
			m.Example, m.Better, m.Rules, m.Whole = variant.text, f.After, f.Rules(), e.removed != nil
		}
		if m.Confirmation != nil {
			break
		}
	}
	return nil
}

func isSameChange(a, b explain.Change) bool {
	return slices.Equal(a.Steps, b.Steps) && a.Before.Total == b.Before.Total && a.After.Total == b.After.Total
}

// explained returns the zero value if eqsat leaves the example alone.
func (s *Scan) explained(ctx context.Context, e example) (explain.Function, error) {
	module, err := parse(e.text)
	if err != nil {
		return explain.Function{}, err
	}
	functions, _, err := explain.Module(ctx, module, s.settings, explain.Options{Function: e.function})
	return append(functions, explain.Function{})[0], err
}

func parse(text string) (*ir.Module, error) {
	return ir.Parse(diag.File{Name: "<example>", Text: []byte(text)})
}

// maxSketchBytes bounds the work on one function, as the total size of the sketches that are tried.
const maxSketchBytes = 4 << 20

// cutDown returns a small function in place of a whole one, or the same if no sketch shows the miss.
func (s *Scan) cutDown(ctx context.Context, e example) (example, error) {
	module, err := parse(e.text)
	if err != nil {
		return e, err
	}
	job, err := pipeline.NewJob(module, s.settings)
	if err != nil {
		return e, err
	}
	var f ir.Function
	if err := module.ParseFunction(0, &f); err != nil {
		return e, err
	}
	judge := &contextJudge{Saturation: new(pipeline.Saturation), reducer: reducer{engine: new(pipeline.Saturation)}, removed: e.removed}
	job.Threads, job.NewEngine = 1, func() pipeline.Engine { return judge }
	verdicts, budget := map[string]bool{}, maxSketchBytes
	shows := func(text string) bool {
		if _, tried := verdicts[text]; !tried && err == nil && budget > 0 {
			if job.Module, err = parse(text); err == nil {
				judge.shown = false
				_, err = job.Run(ctx)
			}
			verdicts[text], budget = judge.shown, budget-len(text)
		}
		return verdicts[text]
	}
	if whole := newSketch(&f); shows(whole.text()) {
		e.text, e.function, e.removed = whole.shrunk(shows).text(), exampleName, nil
	}
	return e, err
}

// A contextJudge tells whether a function still has a miss like one that needed its context, so
// that cutting down does not drift to some plainer miss beside it.
type contextJudge struct {
	*pipeline.Saturation
	reducer reducer
	removed []string
	shown   bool
}

// Propose implements [pipeline.Engine].
func (j *contextJudge) Propose(ctx context.Context, task *pipeline.Task, decide func(pipeline.Proposal) bool) saturate.Limit {
	isNew := func(op string) bool { return !slices.Contains(j.removed, op) }
	return j.Saturation.Propose(ctx, task, func(p pipeline.Proposal) bool {
		accepted := decide(p)
		if accepted && !j.shown && unweighted(task, p.After) < unweighted(task, p.Before) {
			j.shown = !slices.ContainsFunc(removedBy(p.Before, p.After), isNew) && j.reducer.start(ctx, task, p.Before) == nil
		}
		return accepted
	})
}
