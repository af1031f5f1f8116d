package ir

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// An extraction gathers the parts of a module that some functions need.
type extraction struct {
	m       *Module
	pieces  map[uint32]string // by offset in the module
	bodies  map[uint32]bool   // the definitions kept whole
	pending []Span            // kept, but not yet searched for what they mention
}

// Extract returns a module of its own with just the chosen definitions, by index, and the types,
// globals, attributes and metadata that they need. A function that they mention is only declared,
// unless an alias or a blockaddress needs its body.
func (m *Module) Extract(chosen ...int) (text []byte, err error) {
	defer catch(&err)
	x := extraction{m: m, pieces: map[uint32]string{}, bodies: map[uint32]bool{}}
	for _, i := range chosen {
		x.keepGlobal(m.Definitions[i].Span, true)
	}
	for _, name := range []string{"llvm.dbg.cu", "llvm.module.flags", "llvm.ident"} {
		if span, ok := m.named[name]; ok {
			x.keep(span, "!"+name+" = ", "")
		}
	}
	// Older LLVMs allow no gaps among the numbers of types and globals.
	for name, span := range m.types {
		if digitBytes.spans([]byte(name)) {
			x.keep(span, "", "")
		}
	}
	for n, span := range m.globalText {
		if m.globals.key(int32(n))[0] == 0 {
			x.keepGlobal(span, false)
		}
	}
	for len(x.pending) > 0 {
		span := x.pending[len(x.pending)-1]
		x.pending = x.pending[:len(x.pending)-1]
		x.search(span)
	}
	return x.text(), nil
}

func (x *extraction) text() []byte {
	var out bytes.Buffer
	for _, target := range [][2]string{{"datalayout", x.m.DataLayout}, {"triple", x.m.Triple}} {
		if target[1] != "" {
			fmt.Fprintf(&out, "target %s = \"%s\"\n", target[0], strings.Trim(quote([]byte(target[1])), `"`))
		}
	}
	for _, offset := range slices.Sorted(maps.Keys(x.pieces)) {
		out.WriteString(x.pieces[offset] + "\n")
	}
	return out.Bytes()
}

func (x *extraction) keep(span Span, before, after string) {
	if _, kept := x.pieces[span.Start]; !kept {
		x.pieces[span.Start] = before + string(x.m.bytes(span)) + after
		x.pending = append(x.pending, span)
	}
}

func (x *extraction) keepGlobal(span Span, withBody bool) {
	_, kept := x.pieces[span.Start]
	switch {
	case !hasPrefix(x.m.bytes(span), "define"):
		x.keep(span, "", "")
	case withBody && !x.bodies[span.Start]:
		x.bodies[span.Start] = true
		delete(x.pieces, span.Start)
		x.keep(span, "", "")
	case !kept:
		x.declare(span)
	}
}

var definitionLinkages = []string{
	"private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
}

// declare keeps a definition as a declaration.
func (x *extraction) declare(definition Span) {
	s := x.m.scan(definition)
	s.next()
	if slices.ContainsFunc(definitionLinkages, s.is) {
		s.next()
	}
	start := s.start
	for !s.accept(tGlobal) {
		s.skipToken()
	}
	s.skipArguments()
	placements := []string{"comdat", "section", "partition", "gc"}
	for s.tok == tGroup || (s.tok == tAttribute || s.tok == tWord) && !slices.ContainsFunc(placements, s.is) {
		if !s.accept(tGroup) {
			s.attribute()
		}
	}
	x.pieces[definition.Start] = "declare " + string(x.m.bytes(s.since(start)))
	x.pending = append(x.pending, s.since(start))
}

// search keeps everything that a span mentions.
func (x *extraction) search(span Span) {
	m := x.m
	var own string // the name of the global that the span defines
	needsBodies := false
	for p := m.parserAt(span); p.tok != tEOF; p.next() {
		switch {
		case p.tok == tGlobal:
			own = cmp.Or(own, p.unquoted())
			if n, ok := m.globals.find(p.globalKey()); ok {
				x.keepGlobal(m.globalText[n], needsBodies)
			}
			needsBodies = false
		case p.is("alias") || p.is("ifunc") || p.is("blockaddress"):
			needsBodies = true
		case p.tok == tLocal:
			x.keepNamed(m.types, p.unquoted())
		case p.tok == tComdat:
			x.keepNamed(m.comdats, p.unquoted())
		case p.is("comdat"):
			x.keepNamed(m.comdats, own)
		case p.tok == tGroup && m.groups[p.number] != nil:
			for _, inside := range m.groups[p.number].spans {
				x.keep(inside, "attributes "+string(p.bytes())+" = { ", "}")
			}
		case p.tok == tNode:
			if node, ok := m.node(p.number); ok {
				x.keep(node, string(p.bytes())+" = ", "")
			}
		}
	}
}

func (x *extraction) keepNamed(table map[string]Span, name string) {
	if span, ok := table[name]; ok {
		x.keep(span, "", "")
	}
}
