package shrink

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/irtext"
	"github.com/eqsat-go/eqsat/ir"
)

// A printer writes a draft. A plain one gets new names, no debug information, and each chain of blocks
// as one. Any other keeps as much of its text as it can, since a fault may lie in reading that.
type printer struct {
	layout
	out     irtext.Builder
	names   map[ir.ValueID]string
	labels  map[ir.BlockID]string
	counts  map[string]int // of new names, by prefix
	returns string         // a type
}

var debugAttachment = lazily(` ?!dbg !\d+`)

func (d *draft) text() string {
	p := printer{
		layout: newLayout(d), returns: "void",
		names: map[ir.ValueID]string{}, labels: map[ir.BlockID]string{}, counts: map[string]int{},
	}
	p.writeSignature()
	heads := slices.DeleteFunc(slices.Clone(p.order), p.isJoined)
	if d.flat {
		p.writeBlocks(p.order)
		p.writeReturn()
		heads = nil
	}
	for _, head := range heads {
		p.nameInOrder(head)
	}
	for _, head := range heads {
		if len(heads) > 1 || !d.plain {
			p.out.Label(p.label(head)[1:])
		}
		chain := p.chain(head)
		p.writeBlocks(chain)
		p.writeTerminator(chain[len(chain)-1])
	}
	attributes := d.attributes
	if d.plain {
		attributes = debugAttachment().ReplaceAllString(attributes, "")
	}
	p.out.DefineAs(p.returns, d.name, strings.TrimSpace(attributes))
	return p.out.String()
}

// writeSignature settles the type of the result. Parameters that keep their names keep their order too.
func (p *printer) writeSignature() {
	if p.result != nil {
		p.returns = p.f.TypeText(p.result.Type)
	}
	for v := range ir.ValueID(len(p.f.Instrs)) {
		_, isNeeded := p.needed[v]
		switch op := p.f.Instrs[v].Op; {
		case isNeeded && op == ir.Ret:
			p.returns = p.f.TypeText(p.f.Result)
		case isNeeded && op == ir.Argument && !p.plain:
			p.nameOf(v)
		}
	}
}

// nameInOrder makes new names count up through the text, though phis and branches look ahead.
func (p *printer) nameInOrder(head ir.BlockID) {
	p.label(head)
	for _, b := range p.chain(head) {
		for _, v := range p.body(b) {
			if p.f.Name(v) != "" {
				p.nameOf(v)
			}
		}
	}
}

// fresh returns a name that nothing in the function has.
func (p *printer) fresh(prefix string) string {
	for {
		name := fmt.Sprint("%", prefix, p.counts[prefix])
		p.counts[prefix]++
		if p.plain || !strings.Contains(p.f.Text(p.f.Span), name) {
			return name
		}
	}
}

func (p *printer) label(b ir.BlockID) string {
	if !p.plain {
		return p.f.BlockName(b)
	}
	b = p.head(b)
	if p.labels[b] == "" {
		p.labels[b] = p.fresh("b")
	}
	return p.labels[b]
}

// nameOf adds a parameter for a value that the function no longer computes.
func (p *printer) nameOf(v ir.ValueID) string {
	if p.names[v] != "" {
		return p.names[v]
	}
	in := &p.f.Instrs[v]
	isLocal := p.computes(v) || p.isReloaded(v)
	switch {
	case !p.plain && (isLocal || in.Op == ir.Argument):
		p.names[v] = p.f.Name(v)
	case isLocal:
		p.names[v] = p.fresh("t")
	case p.needed[v].Kind == ir.Pointer:
		p.names[v] = p.fresh("p")
	default:
		p.names[v] = p.fresh("x")
	}
	if !isLocal {
		p.out.ParameterAs(p.parameter(v), p.names[v])
	}
	return p.names[v]
}

// input adds a parameter that stands for no value.
func (p *printer) input(typ, prefix string) string {
	name := p.fresh(prefix)
	p.out.ParameterAs(typ, name)
	return typ + " " + name
}

func (p *printer) spell(operand ir.Operand) string {
	operand = p.resolve(operand)
	if operand.Value == ir.NoValue {
		return p.f.Text(operand.Span)
	}
	return p.nameOf(operand.Value)
}

func (p *printer) typed(operand ir.Operand) string {
	return p.f.TypeText(operand.Type) + " " + p.spell(operand)
}

// writeBlocks writes all but the terminators.
func (p *printer) writeBlocks(blocks []ir.BlockID) {
	for _, b := range blocks {
		for _, v := range p.body(b) {
			p.writeValue(v)
		}
		p.writeStores(b)
	}
}

func (p *printer) writeValue(v ir.ValueID) {
	if p.isReloaded(v) {
		p.out.Line("%s = load volatile %s, %s", p.nameOf(v), p.f.TypeText(p.needed[v]), p.input("ptr", "p"))
		return
	}
	p.writeDebugRecords(v)
	text := p.instruction(v)
	if p.f.Name(v) != "" {
		text = p.nameOf(v) + " = " + text
	}
	p.out.Line("%s", text)
}

// writeStores gives each its own address, and keeps it in its loop, so that LLVM can remove none.
func (p *printer) writeStores(b ir.BlockID) {
	opcode := "store"
	if !p.flat && p.flow.LoopDepth(b) > 0 && p.head(b) != 0 {
		opcode = "store volatile"
	}
	for _, s := range p.stores {
		if s.block == b {
			p.out.Line("%s %s, %s", opcode, p.typed(s.value), p.input("ptr", "p"))
		}
	}
}

func (p *printer) writeTerminator(b ir.BlockID) {
	if last := p.terminator(b); !p.cut[last] {
		p.writeValue(last)
		return
	}
	var targets []string
	for _, next := range p.successors[b] {
		targets = append(targets, "label "+p.label(next))
	}
	switch len(targets) {
	case 0:
		p.writeReturn()
	case 1:
		p.out.Line("br %s", targets[0])
	case 2:
		p.out.Line("br %s, %s, %s", p.input("i1", "x"), targets[0], targets[1])
	default:
		var cases []string
		for i, target := range targets[1:] {
			cases = append(cases, fmt.Sprintf("i32 %d, %s", i, target))
		}
		p.out.Line("switch %s, %s [ %s ]", p.input("i32", "x"), targets[0], strings.Join(cases, " "))
	}
}

func (p *printer) writeReturn() {
	switch {
	case p.result != nil:
		p.out.Line("ret %s", p.typed(*p.result))
	case p.returns == "void":
		p.out.Line("ret void")
	default:
		p.out.Line("ret %s zeroinitializer", p.returns)
	}
}
