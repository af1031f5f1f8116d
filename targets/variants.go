package targets

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// maxVariants bounds the patterns that one line stands for.
const maxVariants = 256

// variants reads "also OPERATOR,...", if it comes next, and returns every pattern that the line
// stands for. Each operator may replace the pattern's outermost one of the same signature.
func (p *parser) variants(whole *pattern.Term) ([]*pattern.Term, error) {
	patterns := []*pattern.Term{whole}
	if !p.line.Skip("also") {
		return patterns, nil
	}
	ops, err := p.operators()
	if err != nil {
		return nil, err
	}
	for _, op := range ops {
		old := outermostLike(whole, op)
		if old == nil {
			return nil, p.line.Errorf("the pattern has no operator with the operands and flags of %v", op)
		}
		for _, earlier := range patterns {
			if variant := replaced(earlier, old, op); variant != earlier {
				patterns = append(patterns, variant)
			}
		}
		if len(patterns) > maxVariants {
			return nil, p.line.Errorf("the line stands for more than the limit of %d patterns", maxVariants)
		}
	}
	return patterns, nil
}

// operators reads a list of pure operators, joined by commas.
func (p *parser) operators() (ops []ir.Op, err error) {
	for name := range strings.SplitSeq(p.line.Word(), ",") {
		op, known := pattern.OperatorNamed(name)
		if !known || !op.Pure() {
			return nil, p.line.Errorf("unknown operator %q", name)
		}
		ops = append(ops, op)
	}
	return ops, nil
}

func outermostLike(whole *pattern.Term, op ir.Op) *pattern.Term {
	for t := range whole.All() {
		if t.Kind == pattern.Operation && t.Op.Info().Signature == op.Info().Signature && op.Info().Flags.Has(t.Flags) {
			return t
		}
	}
	return nil
}

// replaced returns t with op where it still has the operator old, or else t itself.
func replaced(t, old *pattern.Term, op ir.Op) *pattern.Term {
	if t.Offset == old.Offset && t.Op == old.Op {
		changed := *t
		changed.Op = op
		return &changed
	}
	for i, arg := range t.Args {
		if inner := replaced(arg, old, op); inner != arg {
			changed := *t
			changed.Args = slices.Clone(t.Args)
			changed.Args[i] = inner
			return &changed
		}
	}
	return t
}
