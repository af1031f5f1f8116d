package scan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/shrink"
	"github.com/eqsat-go/eqsat/ir"
)

// LLVM takes a hundred times as long as the optimizer, so it gets few of a cause's examples.
const (
	maxExcerpts      = 2
	maxScreened      = 40
	maxScreenedLines = 80
)

// maxExampleLines is the longest source that is reported. In a longer one, a few instructions more or
// less may be the register allocator's luck.
const maxExampleLines = 32

// chooseExample gives a cause the plainest example that LLVM confirms, or else the plainest of all.
//
// A minimal function may have lost just what kept LLVM from the fold, such as a second use. If its excerpt
// still shows the miss, that is shrunk again with LLVM as the judge.
func (c *cause) chooseExample(ctx context.Context, tools *LLVM) error {
	first := c.candidates[0]
	result, err := first.rewrite(ctx, first.minimal, within(first.allowed))
	if err == nil {
		c.Example, err = newExample(result, first.origin)
	}
	if err != nil || tools == nil {
		return err
	}
	j := judge{cause: c, tools: tools, screened: map[string]bool{}}
	for _, next := range c.candidates {
		if j.passes(ctx, next, next.minimal) && j.confirms(ctx) {
			return j.err
		}
	}
	for _, next := range c.candidates[:min(len(c.candidates), maxExcerpts)] {
		if !j.passes(ctx, next, next.excerpt) {
			continue
		}
		passes := func(m *ir.Module, _ shrink.Effect) bool { return j.passes(ctx, next, m) }
		_, err := next.shrink(next.excerpt, passes)
		if err != nil || j.confirms(ctx) {
			return cmp.Or(j.err, err)
		}
	}
	return j.err
}

// A judge puts the examples of one cause to LLVM.
type judge struct {
	*cause
	tools    *LLVM
	screened map[string]bool // by text
	passed   []*trial        // and not yet confirmed, the smallest last
	err      error
}

// passes reports whether a function has the cause's miss, and gets through LLVM's screening.
func (j *judge) passes(ctx context.Context, c *candidate, module *ir.Module) bool {
	text := string(module.File.Text)
	if j.err != nil || len(j.screened) >= maxScreened || j.screened[text] {
		return false
	}
	if lines(module) > maxScreenedLines {
		j.note(TooLarge)
		return false
	}
	result, err := c.rewrite(ctx, module, within(c.allowed))
	if j.failed(err) || !result.changed || !isSubset(c.rules, result.rules) {
		return false
	}
	example, err := newExample(result, c.origin)
	if j.failed(err) {
		return false
	}
	j.screened[text] = true
	passed, verdict, err := j.tools.screen(ctx, c.optimizer, example, module.Triple)
	if j.refused(ctx, err) {
		return false
	}
	if passed == nil {
		j.note(verdict)
		return false
	}
	j.passed = append(j.passed, passed)
	return true
}

// confirms makes the smallest of the examples that passed the cause's own, if LLVM confirms one.
func (j *judge) confirms(ctx context.Context) bool {
	passed := j.passed
	j.passed = nil
	for _, t := range slices.Backward(passed) {
		if strings.Count(t.Source, "\n") > maxExampleLines {
			j.note(TooLarge)
			return false
		}
		evidence, err := j.tools.confirm(ctx, t)
		if j.refused(ctx, err) {
			return false
		}
		if evidence != nil {
			j.Example, j.Evidence, j.Verdict, j.Refusal = t.Example, evidence, NoSaving, ""
			return true
		}
		j.note(Folded)
	}
	return false
}

// failed notes an error of eqsat's own, which ends the scan.
func (j *judge) failed(err error) bool {
	j.err = cmp.Or(j.err, err)
	return err != nil
}

// refused notes an error of LLVM's, as for a target that it lacks or a crash. The scan goes on.
func (j *judge) refused(ctx context.Context, err error) bool {
	if err != nil && !j.failed(context.Cause(ctx)) {
		j.Refusal = err.Error()
		j.note(Refused)
	}
	return err != nil
}

func (j *judge) note(verdict Verdict) {
	if further(verdict, j.Verdict) > 0 {
		j.Verdict = verdict
	}
}
