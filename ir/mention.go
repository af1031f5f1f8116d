package ir

import (
	"cmp"
	"iter"
	"slices"
)

// This file follows the names in a module's text to what they stand for.

// Mentions yields each global and each named type in a part of the module's text, as it is spelled there.
func (m *Module) Mentions(span Span) iter.Seq[string] {
	return func(yield func(string) bool) {
		defer catch(new(error)) // the span may be of a body that was never parsed
		for p := m.parserAt(span); p.tok != tEOF; p.next() {
			wanted := p.tok == tGlobal
			if p.tok == tLocal {
				_, wanted = m.types[string(p.name())]
			}
			if wanted && !yield(string(p.bytes())) {
				return
			}
		}
	}
}

// Lookup returns the text that one token stands for: the definition of @g, which for a function ends
// before the body, the type %T, the node !7, or the parts of the attribute group #3. It returns nil for
// any other token, and for a name that the module lacks.
func (m *Module) Lookup(token string) []Span {
	defer catch(new(error))
	p := parser{scanner: scanner{file: &m.File, text: []byte(token)}}
	p.next()
	var span Span
	var found bool
	switch p.tok {
	case tGlobal:
		span, found = m.Global(token)
		span = m.withoutBody(span)
	case tLocal:
		span, found = m.NamedType(p.unquoted())
	case tNode:
		span, found = m.node(p.number)
	case tGroup:
		if group := m.groups[p.number]; group != nil {
			return group.spans
		}
	}
	if !found {
		return nil
	}
	return []Span{span}
}

func (m *Module) withoutBody(global Span) Span {
	i, isFunction := slices.BinarySearchFunc(m.Definitions, global.Start, func(d Definition, start uint32) int {
		return cmp.Compare(d.Span.Start, start)
	})
	if !isFunction {
		return global
	}
	return m.Definitions[i].Header()
}

// Header returns the definition's text up to its body.
func (d *Definition) Header() Span { return Span{d.Span.Start, d.body} }

// IsNumbered reports whether a function has a number in place of a name: @0 is not @"0".
func (m *Module) IsNumbered(d *Definition) bool {
	s := m.scan(d.Header())
	for s.tok != tGlobal {
		s.skipToken()
	}
	return s.number != notNumber
}

// A Variable is what the definition of a global says of the memory at its address.
type Variable struct {
	// Known is set if the module may tell what it holds: it is constant, an alias, or hidden from other modules.
	Known bool
	Align uint64 // or 0
}

// Variable describes the global that an operand such as @g names.
func (m *Module) Variable(mention string) Variable {
	var v Variable
	for _, span := range m.Lookup(mention) {
		for s := m.scan(span); s.tok != tEOF; s.skipToken() {
			v.Known = v.Known || s.is("constant") || s.is("internal") || s.is("private") || s.is("alias")
			if s.is("align") {
				v.Align = s.peek().number
			}
		}
	}
	return v
}

// NaturalAlignment returns the alignment that LLVM gives a load or a store that states none, or 0 if
// the module does not tell.
func (f *Function) NaturalAlignment(v ValueID) uint64 {
	if f.Module.DataLayout == "" && f.Module.Triple != "" {
		return 0
	}
	e, _ := f.measureElement(f.Access(v).Element, false)
	return e.align
}
