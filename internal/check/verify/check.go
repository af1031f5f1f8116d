package verify

import (
	"cmp"
	"context"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A checker checks functions of two modules.
type checker struct {
	opts         Options
	surroundings *surroundings
}

func (c checker) functions(ctx context.Context, before, after *ir.Function) (Result, error) {
	result, err := c.check(ctx, before, after)
	if result.Verdict == Refuted && !c.opts.Strict && hasOnlyKnownCallers(before) {
		result = unsupported(result.Detail + ", which its callers in the module may never bring about or use")
	}
	result.Function = before.Definition.Name
	return result, err
}

// hasOnlyKnownCallers reports whether a compiler may fit a function to the calls that it sees.
func hasOnlyKnownCallers(f *ir.Function) bool {
	header, err := f.Module.Prototype(f.Span)
	return err == nil && (header.Result.Has("internal") || header.Result.Has("private"))
}

func (c checker) check(ctx context.Context, before, after *ir.Function) (Result, error) {
	version := cmp.Or(c.opts.LLVMVersion, before.Module.Version)
	source, sourceFault := compile(before, version)
	target, targetFault := compile(after, version)
	if err := cmp.Or(sourceFault, targetFault); err != nil {
		return Result{}, err
	}
	if source.signature != target.signature {
		return unsupported("the two have different types"), nil
	}
	if difference := c.surroundings.difference(before, after); difference != "" {
		return unsupported(difference), nil
	}
	p := newPair(source, target)
	unmodelled := p.unmodelledDifference()
	switch {
	case p.aligned && len(p.changed) == 0 && unmodelled == "" && before.Text(before.Span) == after.Text(after.Span):
		return Result{Verdict: Proved, Detail: "unchanged", Unchanged: true}, nil
	case source.obstacle != "" || target.obstacle != "":
		return unsupported(cmp.Or(source.obstacle, target.obstacle)), nil
	case before.Attributes.Presplit:
		return unsupported("it is a coroutine, which may resume on another thread"), nil
	}
	result, err := c.compare(ctx, p)
	if err == nil && result.Verdict <= Tested && (version == 0 || version >= 22) && source.heedsZeroOrder() {
		source.env.OrderedZeros, target.env.OrderedZeros = true, true
		var ordered Result
		ordered, err = c.compare(ctx, p)
		if ordered.Verdict > result.Verdict {
			result = ordered
		}
	}
	if result.Verdict != Refuted && unmodelled != "" {
		return unsupported(unmodelled), err
	}
	return result, err
}

// heedsZeroOrder reports whether a function must be judged twice. From LLVM 22 on minnum takes -0 to be
// below +0, but its code on x86 may give either, so a change must be right both ways.
func (p *program) heedsZeroOrder() bool {
	return slices.ContainsFunc(p.Instrs, func(in ir.Instr) bool { return sem.HeedsZeroOrder(in.Op) })
}

// compare judges all that is modelled.
func (c checker) compare(ctx context.Context, p *pair) (Result, error) {
	if p.aligned {
		if v := p.misweighted(); v != ir.NoValue {
			detail := "the weights of " + p.target.quote(v) + " are the wrong way round"
			return Result{Verdict: Refuted, Detail: detail}, nil
		}
		if len(p.changed) == 0 {
			return Result{Verdict: Proved, Detail: "every effect gets its operands from the same instructions"}, nil
		}
	}
	if reason := p.dependenceOnLength(); reason != "" {
		return unsupported(reason), nil
	}
	t := newTester(p, c.opts)
	result := t.test()
	if result.Verdict == Unsupported && p.aligned && p.source.regroups {
		result = t.testRegrouped(result)
	}
	if result.Verdict == Tested && p.aligned {
		if doubt := t.testLateRounds(); doubt != "" {
			result = unsupported(doubt)
		}
	}
	if result.Verdict == Refuted {
		return result, nil
	}
	exhaustive, decided := t.tryEveryInput()
	var err error
	switch {
	case decided:
		result = exhaustive
	case c.opts.Solver != "" && p.aligned:
		result, err = t.prove(ctx, result)
	}
	if result.Verdict != Refuted && t.undefDoubt != "" { // proofs say nothing of undef
		return suspect(t.undefDoubt), err
	}
	return result, err
}
