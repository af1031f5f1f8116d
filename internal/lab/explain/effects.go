package explain

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// effectsOf returns what rules leave in place: a function's arguments, and its instructions that are not pure.
func effectsOf(f *ir.Function) (all []ir.ValueID) {
	for v := range ir.ValueID(len(f.Instrs)) {
		if op := f.Instrs[v].Op; !op.Pure() && op != ir.Phi {
			all = append(all, v)
		}
	}
	return all
}

// pairEffects gives each of the input's effects its counterpart in the expected function. If the two
// differ in more than operands, it describes the first difference instead.
func pairEffects(input, expected *ir.Function) (counterpart map[ir.ValueID]ir.ValueID, difference string) {
	ours, theirs := effectsOf(input), effectsOf(expected)
	counterpart = map[ir.ValueID]ir.ValueID{}
	for i := range max(len(ours), len(theirs)) {
		if i >= len(ours) || i >= len(theirs) || !isSameEffect(input, ours[i], expected, theirs[i]) {
			return nil, "input:    " + describe(input, ours, i) + "\nexpected: " + describe(expected, theirs, i)
		}
		counterpart[ours[i]] = theirs[i]
	}
	return counterpart, ""
}

func describe(f *ir.Function, effects []ir.ValueID, index int) string {
	if index >= len(effects) {
		return "nothing more"
	}
	in := &f.Instrs[effects[index]]
	if in.Op == ir.Argument {
		return "the argument " + f.TypeText(in.Type) + " " + f.Name(effects[index])
	}
	return f.Text(in.Span)
}

func isSameEffect(f *ir.Function, a ir.ValueID, g *ir.Function, b ir.ValueID) bool {
	x, y := &f.Instrs[a], &g.Instrs[b]
	switch {
	case x.Op != y.Op || x.Block != y.Block || len(f.Operands(a)) != len(g.Operands(b)):
		return false
	case x.Op == ir.Argument:
		return f.TypeText(x.Type) == g.TypeText(y.Type)
	case a == f.Blocks[x.Block].End-1:
		ours, theirs := f.Blocks[x.Block].Successors, g.Blocks[y.Block].Successors
		swapped := x.Op == ir.Br && len(ours) == 2 && slices.Equal(theirs, []ir.BlockID{ours[1], ours[0]})
		if !swapped && !slices.Equal(ours, theirs) {
			return false
		}
	}
	return slices.Equal(keywords(f, a), keywords(g, b))
}

// keywords returns an instruction's tokens, less its operands, its metadata, and the names and numbers
// that another module may choose otherwise.
func keywords(f *ir.Function, v ir.ValueID) (words []string) {
	span := f.Instrs[v].Span
	holes := []ir.Span{{Start: span.End, End: span.End}}
	for _, operand := range f.Operands(v) {
		holes = append(holes, operand.Span)
	}
	slices.SortFunc(holes, func(a, b ir.Span) int { return int(a.Start) - int(b.Start) })
	for _, hole := range holes {
		for _, token := range f.Module.Tokens(ir.Span{Start: span.Start, End: max(span.Start, hole.Start)}) {
			if token[0] == '!' {
				return words
			}
			if !strings.ContainsAny(token[:1], "%#,=") {
				words = append(words, token)
			}
		}
		span.Start = max(span.Start, hole.End)
	}
	return words
}
