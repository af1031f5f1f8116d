package ir

import (
	"maps"
	"slices"
)

// maxElementSize is the largest element, in bytes, of a pure getelementptr.
const maxElementSize = 1<<31 - 1

// A ruler measures types.
type ruler struct {
	*parser
	named namedExtents // set only while the module's named types are being measured
}

// namedExtents holds the extents of named types, by name.
type namedExtents map[string]extent

// measureNamedTypes measures every named type of the module. The order is fixed, since it decides
// which types are nested too deeply to measure.
func (m *Module) measureNamedTypes() namedExtents {
	named := make(namedExtents, len(m.types))
	for _, name := range slices.Sorted(maps.Keys(m.types)) {
		named.measure(m, name, 0)
	}
	return named
}

func (named namedExtents) measure(m *Module, name string, depth int) extent {
	if e, ok := named[name]; ok {
		return e
	}
	named[name] = extent{} // a type that holds itself has no size
	if definition, ok := m.NamedType(name); ok {
		defer catch(new(error)) // nor has a malformed one
		r := ruler{m.parserAt(definition), named}
		r.depth = depth
		named[name] = r.measure()
	}
	return named[name]
}

// measure passes a type and returns its extent, which is zero if the type is unsized, larger than
// maxElementSize, or not known to the layout. After a zero extent the parser may be anywhere.
func (r *ruler) measure() extent {
	if r.depth >= maxDepth {
		return extent{}
	}
	r.depth++
	e := r.measureBase()
	r.depth--
	isTypedPointer := r.tok == tStar || r.tok == tOpenParen || r.is("addrspace")
	if isTypedPointer || e.size > maxElementSize {
		return extent{}
	}
	return e
}

func (r *ruler) measureBase() extent {
	switch {
	case r.tok == tLocal:
		return r.measureNamed()
	case r.is("ptr"):
		return r.pointerLayout().extent
	case r.accept(tOpenSquare):
		return r.measureArray()
	case r.tok == tOpenBrace:
		return r.measureStruct(false)
	case r.tok == tOpenAngle && r.peek().tok == tOpenBrace:
		r.next()
		e := r.measureStruct(true)
		r.accept(tCloseAngle)
		return e
	}
	if t, _ := r.skipType(); t.IsNumber() {
		return r.m.layout.number(t)
	}
	return extent{}
}

// pointerLayout passes an opaque pointer type. For any other type it returns the zero value.
func (p *parser) pointerLayout() pointerLayout {
	if !p.acceptWord("ptr") {
		return pointerLayout{}
	}
	if !p.acceptWord("addrspace") {
		return p.m.layout.pointer(0)
	}
	space := p.peek()
	p.skipArguments()
	if space.tok != tInt {
		return pointerLayout{}
	}
	return p.m.layout.pointer(space.number)
}

func (r *ruler) measureNamed() extent {
	name := r.unquoted()
	r.next()
	if r.named == nil {
		return r.m.namedExtents()[name]
	}
	return r.named.measure(r.m, name, r.depth)
}

func (r *ruler) measureArray() extent {
	count := r.number
	if !r.accept(tInt) || count > maxElementSize || !r.acceptWord("x") {
		return extent{}
	}
	element := r.measure()
	r.accept(tCloseSquare)
	return extent{count * element.size, element.align}
}

func (r *ruler) measureStruct(packed bool) extent {
	if !r.m.layout.complete {
		return extent{}
	}
	whole := extent{align: 1}
	r.next()
	for more := r.tok != tCloseBrace; more; more = r.accept(tComma) {
		field := r.measure()
		if field.align == 0 {
			return extent{}
		}
		if packed {
			field.align = 1
		}
		whole = extent{alignUp(whole.size, field.align) + field.size, max(whole.align, field.align)}
	}
	r.accept(tCloseBrace)
	whole.size = alignUp(whole.size, whole.align)
	if !packed {
		whole.align = max(whole.align, r.m.layout.aggregates)
	}
	return extent{alignUp(whole.size, whole.align), whole.align}
}
