package ir

import (
	"cmp"
	"strings"
)

// An attributeGroup is one "attributes #N = { ... }".
type attributeGroup struct {
	spans  []Span // inside the braces; LLVM merges the definitions of one number
	effect effect
	alone  *Attributes // those of a function that has no others, once worked out
}

func (r *reader) attributeGroup() {
	r.next()
	id := r.number
	r.expect(tGroup, "the number of an attribute group")
	r.expect(tEquals, "'='")
	r.expect(tOpenBrace, "'{'")
	group, start := cmp.Or(r.m.groups[id], new(attributeGroup)), r.start
	for r.tok != tCloseBrace {
		if !r.tok.isWord() && r.tok != tString {
			r.expected("an attribute or '}'")
		}
		r.noteAttribute()
		group.effect = max(group.effect, r.attribute())
	}
	group.spans = append(group.spans, Span{uint32(start), uint32(r.start)})
	r.m.groups[id] = group
	r.next()
}

// resolveAttributes returns the attributes that the part of a header after the parameters gives.
func (r *reader) resolveAttributes(span Span) *Attributes {
	var a Attributes
	var groups []uint64
	for s := r.m.scan(span); s.tok != tEOF; {
		if s.tok != tGroup {
			a.read(&s)
			continue
		}
		if r.m.groups[s.number] != nil {
			groups = append(groups, s.number)
		}
		s.next()
	}
	if len(groups) == 1 && a == (Attributes{}) {
		group := r.m.groups[groups[0]]
		if group.alone == nil {
			group.alone = r.withGroups(a, groups)
		}
		return group.alone
	}
	return r.withGroups(a, groups)
}

func (r *reader) withGroups(a Attributes, groups []uint64) *Attributes {
	for _, id := range groups {
		for _, span := range r.m.groups[id].spans {
			for s := r.m.scan(span); s.tok != tEOF; {
				a.read(&s)
			}
		}
	}
	return &a
}

// read passes one attribute, or one token of anything else, and notes what it says.
func (a *Attributes) read(s *scanner) {
	if s.tok == tString {
		key, value := s.unquoted(), ""
		s.next()
		if s.accept(tEquals) && s.tok == tString {
			value = s.unquoted()
			s.next()
		}
		a.set(key, value)
		return
	}
	switch string(s.bytes()) {
	case "optsize":
		a.OptSize = true
	case "minsize":
		a.MinSize = true
	case "optnone":
		a.OptNone = true
	case "presplitcoroutine":
		a.Presplit = true
	case "gc":
		a.Collected = true
	case "strictfp":
		a.StrictFP = true
	case "denormal_fpenv":
		s.next()
		start := s.start
		s.skipArguments()
		a.set("denormal-fp-math", string(s.text[start:s.previous]))
		return
	}
	s.skipToken()
}

func (a *Attributes) set(key, value string) {
	switch {
	case key == "target-cpu":
		a.CPU = value
	case key == "target-features":
		a.Features = value
	case key == "reciprocal-estimates":
		a.Reciprocals = value
	case key == "coroutine.presplit": // up to LLVM 14
		a.Presplit = true
	case key == "no-builtins":
		a.noBuiltins = true
	case strings.HasPrefix(key, "no-builtin-"):
		a.noBuiltin.addCallersOf([]byte(key[len("no-builtin-"):]))
	case strings.HasPrefix(key, "denormal-fp-math"):
		isUneven := strings.Contains(value, "positive") || strings.Contains(value, "dynamic")
		a.UnevenDenormals = a.UnevenDenormals || isUneven
		a.FlushesDenormals = a.FlushesDenormals || a.UnevenDenormals || strings.Contains(value, "preserve")
	}
}

// ForSize reports whether a function asks for small code before fast code.
func (a *Attributes) ForSize() bool { return a.OptSize || a.MinSize }
