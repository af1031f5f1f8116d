package ir

import (
	"cmp"
	"slices"
)

// A node is a numbered metadata node.
type node struct {
	id   uint64
	span Span // what follows the "="
}

func (m *Module) node(id uint64) (Span, bool) {
	if id < uint64(len(m.nodes)) && m.nodes[id].id == id {
		return m.nodes[id].span, true
	}
	i, found := slices.BinarySearchFunc(m.nodes, id, func(n node, id uint64) int { return cmp.Compare(n.id, id) })
	if !found {
		return Span{}, false
	}
	return m.nodes[i].span, true
}

// nodeText returns the text of the node that a mention such as !7 stands for. A node that is
// written in place stands for itself.
func (m *Module) nodeText(mention Span) Span {
	if s := m.scan(mention); s.tok == tNode {
		if span, defined := m.node(s.number); defined {
			return span
		}
	}
	return mention
}

// NamedNodes returns the text of each numbered node that some named metadata lists.
func (m *Module) NamedNodes(name string) (nodes []Span) {
	for list := m.scan(m.named[name]); list.tok != tEOF; list.next() {
		if list.tok == tNode {
			nodes = append(nodes, m.nodeText(list.span()))
		}
	}
	return nodes
}

// An attachment is one ", !kind !node" of an instruction.
type attachment struct {
	kind  string
	whole Span // from the end of the token before the comma
	node  Span
}

func (f *Function) attachments(v ValueID) []attachment {
	var all []attachment
	for p := f.Module.parserAt(f.Instrs[v].Span); p.tok != tEOF; {
		start := p.previous
		if !p.accept(tComma) {
			p.skipToken()
			continue
		}
		if ahead := p.peek(); p.tok != tMetadata || ahead.tok != tNode && ahead.tok != tBang && ahead.tok != tMetadata {
			continue
		}
		kind := p.unquoted()
		p.next()
		nodeStart := p.start
		p.metadata()
		all = append(all, attachment{kind, p.since(start), p.since(nodeStart)})
	}
	return all
}

func (f *Function) attachment(v ValueID, kind string) (attachment, bool) {
	// Most instructions have none, which is quicker to see than to parse.
	if v != NoValue && slices.Contains(f.Module.bytes(f.Instrs[v].Span), '!') {
		for _, a := range f.attachments(v) {
			if a.kind == kind {
				return a, true
			}
		}
	}
	return attachment{}, false
}

// weights returns the numbers of a branch_weights node, or nil for any other.
func (m *Module) weights(node Span) (weights []lexeme) {
	s := m.scan(node)
	s.acceptWord("distinct")
	if !s.accept(tBang) || !s.accept(tOpenBrace) || !s.accept(tBang) || !s.is(`"branch_weights"`) {
		return nil
	}
	var numbers []lexeme
	for ; s.tok != tEOF; s.next() {
		if s.tok == tInt {
			numbers = append(numbers, lexeme{tInt, s.span(), s.number})
		}
	}
	return numbers
}

// BranchWeights returns the weights in an instruction's !prof, in the order of its successors or
// arms, or nil if it has none.
func (f *Function) BranchWeights(v ValueID) []uint64 {
	profile, ok := f.attachment(v, "prof")
	if !ok {
		return nil
	}
	var weights []uint64
	for _, w := range f.Module.weights(f.Module.nodeText(profile.node)) {
		if f.Module.bytes(w.span)[0] == '-' { // LLVM prints an i32 as signed
			w.number = uint64(-uint32(w.number))
		}
		weights = append(weights, w.number)
	}
	return weights
}
