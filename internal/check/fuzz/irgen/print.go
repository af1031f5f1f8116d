package irgen

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// sharedNodes are the metadata that instructions may mention, by number.
var sharedNodes = []string{`!0 = !{!"branch_weights", i32 100, i32 1}`, `!1 = !{float 2.5}`}

// Module returns the text of a module that defines the functions.
func Module(functions ...*Function) []byte {
	p := printer{declarations: map[string]bool{}}
	for _, f := range functions {
		p.function(f)
	}
	for _, line := range slices.Sorted(maps.Keys(p.declarations)) {
		if line != "" {
			p.WriteString(line + "\n")
		}
	}
	for i, line := range sharedNodes {
		if bytes.Contains(p.Bytes(), fmt.Appendf(nil, " !%d", i)) {
			p.WriteString(line + "\n")
		}
	}
	p.WriteString(p.debug.nodes.String())
	if p.hasAddresses {
		return append([]byte(dataLayout+"\n"), p.Bytes()...)
	}
	return p.Bytes()
}

type printer struct {
	bytes.Buffer
	declarations map[string]bool
	debug        debugPrinter
	hasAddresses bool

	// Of the function being printed:
	*Function
	live, reachable []bool
	order           []int // of the reachable blocks
	names, labels   []string
	isPad           []bool // by block: an invoke unwinds to it
	afterDead       int    // the block that the dead one branches to, or 0 if there is none
}

func (p *printer) function(f *Function) {
	p.Function = f
	p.live, p.reachable = f.live()
	p.arrange()
	p.assignNames()
	p.header()
	for _, b := range p.order {
		p.block(b)
	}
	if p.afterDead != 0 { // only unreachable code may use its own result
		fmt.Fprintf(p, "dead:\n  %%self = xor i8 %%self, -1\n  br label %%%s\n", p.labels[p.afterDead])
	}
	p.WriteString("}\n\n")
}

func (p *printer) arrange() {
	p.order, p.isPad, p.afterDead = nil, make([]bool, len(p.blocks)), 0
	for b := range p.blocks {
		if p.style.order != nil {
			b = p.style.order[b]
		}
		if !p.reachable[b] {
			continue
		}
		p.order = append(p.order, b)
		if last := &p.nodes[p.blocks[b].terminator()]; last.op == ir.Invoke && !last.isAsm {
			p.isPad[p.blocks[b].successors[1]] = true
		}
	}
	for _, b := range p.order {
		if p.style.deadBlock && p.nodes[p.blocks[b].body[0]].op == ir.Phi {
			p.afterDead = b
		}
	}
}

// assignNames goes in the order of the text, in which numbers must rise.
func (p *printer) assignNames() {
	next := 0
	name := func(prefix string, index int) string {
		switch naming := p.style.naming; {
		case naming == numberedNames, naming == mixedNames && index%3 == 0:
			next++
			return strconv.Itoa(next - 1)
		case naming == mixedNames && index%3 == 1:
			return fmt.Sprintf(`"%d; %s\22}"`, index, prefix)
		default:
			return prefix + strconv.Itoa(index)
		}
	}
	p.names, p.labels = make([]string, len(p.nodes)), make([]string, len(p.blocks))
	for v, n := range p.nodes {
		if n.op == ir.Unknown {
			p.names[v] = n.text
		} else if n.op == ir.Argument && p.live[v] {
			p.names[v] = "%" + name("v", v)
		}
	}
	for _, b := range p.order {
		p.labels[b] = name("b", b)
		for _, v := range p.instructionsOf(b) {
			if p.nodes[v].typ.Kind != ir.Void {
				p.names[v] = "%" + name("v", int(v))
			}
		}
	}
}

func (p *printer) instructionsOf(b int) []id {
	isLeftOut := func(v id) bool { return !p.live[v] || p.nodes[v].op == ir.Argument }
	return slices.DeleteFunc(slices.Clone(p.blocks[b].body), isLeftOut)
}

func (p *printer) header() {
	var parameters []string
	result := ir.Type{}
	for v, n := range p.nodes {
		if p.live[v] && n.op == ir.Argument {
			parameters = append(parameters, n.typ.String()+" "+n.text+p.names[v])
		}
		if p.live[v] && n.op == ir.Ret && len(n.operands) > 0 {
			result = p.nodes[n.operands[0]].typ
		}
	}
	fmt.Fprintf(p, "define %v @%s(%s) %s", result, p.Name, strings.Join(parameters, ", "), p.attributes)
	if slices.Contains(p.isPad, true) {
		p.declarations["declare i32 @personality(...)"] = true
		p.WriteString("personality ptr @personality ")
	}
	if p.style.debugInfo {
		p.WriteString(p.debug.beginFunction(p.Name))
	}
	p.WriteString("{\n")
}

func (p *printer) block(b int) {
	p.WriteString(p.labels[b] + ":\n")
	if p.isPad[b] { // it has one predecessor, and so no phi
		fmt.Fprintf(p, "  %%pad%d = landingpad { ptr, i32 } cleanup\n", b)
	}
	var undescribed []id // a debug record may not stand among phis
	for _, v := range p.instructionsOf(b) {
		n := &p.nodes[v]
		if p.style.debugInfo && n.op != ir.Phi {
			for _, described := range undescribed {
				p.WriteString(p.debug.record(p.typed(described), int(described)))
			}
			undescribed = nil
		}
		p.WriteString("  ")
		if n.typ.Kind != ir.Void {
			p.WriteString(p.names[v] + " = ")
			undescribed = append(undescribed, v)
		}
		p.WriteString(p.instruction(v, b) + n.metadata)
		if p.style.debugInfo {
			p.WriteString(p.debug.location())
		}
		p.WriteString("\n")
	}
}

func (p *printer) typed(v id) string { return p.nodes[v].typ.String() + " " + p.names[v] }
