package shrink

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// localName matches a value, a block or a named type.
const localName = `%(?:"[^"]*"|[-\w$.]+)`

var (
	local      = lazily(localName)
	resultName = lazily(`^` + localName + `\s*=\s*`)
	target     = lazily(`label\s+` + localName)
	attachment = lazily(`,\s*!([\w.]+) !\d+`)
	callDetail = lazily(`^tail | #\d+`)
)

// plainAttachments are the kinds of metadata that say something of a value or a price.
var plainAttachments = []string{"fpmath", "range", "noundef", "prof", "unpredictable"}

// instruction spells what follows the name of the result.
func (p *printer) instruction(v ir.ValueID) string {
	in := &p.f.Instrs[v]
	flags := in.Flags &^ p.lostFlags[v]
	var text string
	switch {
	case in.Op == ir.Phi:
		text = p.phi(v, flags)
	case in.Annotated && p.bare[v]:
		text = p.formatted(v, flags)
	default:
		text = strings.Replace(p.withOperands(v), flagWords(in.Op, in.Flags), flagWords(in.Op, flags), 1)
		text = attachment().ReplaceAllString(text, "")
	}
	if p.plain {
		text = callDetail().ReplaceAllString(text, "")
	}
	for _, match := range attachment().FindAllStringSubmatch(p.f.Text(in.Span), -1) {
		if p.keepsAttachment(v, match[1]) {
			text += match[0]
		}
	}
	return text
}

func (p *printer) keepsAttachment(v ir.ValueID, kind string) bool {
	if kind == "dbg" {
		return !p.plain
	}
	return !p.bare[v] && (!p.plain || slices.Contains(plainAttachments, kind))
}

// flagWords spells flags with a space on either side.
func flagWords(op ir.Op, flags ir.Flags) string {
	words := op.FlagNames(flags &^ (ir.MinPoison | ir.ZeroPoison)) // those two are operands
	return strings.Join(slices.Concat([]string{""}, words, []string{""}), " ")
}

func (p *printer) phi(v ir.ValueID, flags ir.Flags) string {
	var edges []string
	for _, operand := range p.operands(v) {
		edges = append(edges, fmt.Sprintf("[ %s, %s ]", p.spell(operand), p.label(operand.From)))
	}
	return "phi" + flagWords(ir.Phi, flags) + p.f.TypeText(p.f.Instrs[v].Type) + " " + strings.Join(edges, ", ")
}

// formatted spells a pure operation afresh.
func (p *printer) formatted(v ir.ValueID, flags ir.Flags) string {
	var types []ir.Type
	var texts []string
	for _, operand := range p.f.Operands(v) {
		types, texts = append(types, operand.Type), append(texts, p.spell(operand))
	}
	in := &p.f.Instrs[v]
	return ir.Format(in.Op, in.Predicate, flags, in.Type, types, texts)
}

// withOperands returns an instruction's own text, with the new names of its operands and targets.
func (p *printer) withOperands(v ir.ValueID) string {
	in := &p.f.Instrs[v]
	byPosition := func(a, b ir.Operand) int { return int(a.Span.Start) - int(b.Span.Start) }
	var text strings.Builder
	next := in.Span.Start
	for _, operand := range slices.SortedFunc(slices.Values(p.f.Operands(v)), byPosition) {
		if operand.Value != ir.NoValue {
			text.WriteString(p.f.Text(ir.Span{Start: next, End: operand.Span.Start}) + p.spell(operand))
			next = operand.Span.End
		}
	}
	text.WriteString(p.f.Text(ir.Span{Start: next, End: in.Span.End}))
	unnamed := resultName().ReplaceAllString(text.String(), "")
	if !p.isTerminator(v) {
		return unnamed
	}
	successors := p.successors[in.Block]
	return target().ReplaceAllStringFunc(unnamed, func(old string) string {
		if len(successors) == 0 { // an asm's text may look like a label
			return old
		}
		label := p.label(successors[0])
		successors = successors[1:]
		return "label " + label
	})
}

// parameter spells the type and attributes of an input. What was promised of an instruction still is.
func (p *printer) parameter(v ir.ValueID) string {
	in, typ := &p.f.Instrs[v], p.needed[v]
	text := p.f.TypeText(typ)
	if p.bare[v] {
		return text
	}
	if in.Op == ir.Argument {
		return strings.TrimSpace(strings.TrimSuffix(p.f.Text(in.Span), p.f.Name(v)))
	}
	promise := p.f.Promise(v)
	if promise.NoUndef {
		text += " noundef"
	}
	if len(promise.Ranges) == 1 {
		signed := func(bound uint64) int64 { return int64(bound<<(64-typ.Bits)) >> (64 - typ.Bits) }
		bounds := promise.Ranges[0]
		text += fmt.Sprintf(" range(%v %d, %d)", typ.Element(), signed(bounds.Low), signed(bounds.End))
	}
	return text
}

// writeDebugRecords keeps those just before an instruction whose values are all still there.
func (p *printer) writeDebugRecords(v ir.ValueID) {
	if p.plain || v == 0 {
		return
	}
	isGone := func(name string) bool {
		for other := range p.needed {
			if p.f.Name(other) == name {
				return !p.computes(other) && p.f.Instrs[other].Op != ir.Argument
			}
		}
		return true
	}
	gap := ir.Span{Start: p.f.Instrs[v-1].Span.End, End: p.f.Instrs[v].Span.Start}
	for line := range strings.Lines(p.f.Text(gap)) {
		line = strings.TrimSpace(line)
		isRecord := strings.HasPrefix(line, "#dbg_") || strings.Contains(line, "call void @llvm.dbg.")
		if isRecord && !slices.ContainsFunc(local().FindAllString(line, -1), isGone) {
			p.out.Line("%s", line)
		}
	}
}
