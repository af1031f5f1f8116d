package verify

import (
	"slices"
	"strings"
	"sync"

	"github.com/eqsat-go/eqsat/ir"
)

// This file finds the differences that no run would show.

// surroundings compares what the functions of two modules depend on outside their bodies.
// It may be used in parallel.
type surroundings struct {
	before, after *ir.Module
	whole         string // a difference that bears on every function, or ""

	mutex sync.Mutex
	// By the name of a global or a type:
	alike map[string]bool // whether its own definition is the same in both
	same  map[string]bool // whether all that it refers to is as well
}

func newSurroundings(before, after *ir.Module) *surroundings {
	return &surroundings{
		before: before, after: after, whole: moduleDifference(before, after),
		alike: map[string]bool{}, same: map[string]bool{},
	}
}

func moduleDifference(before, after *ir.Module) string {
	// A module that names a target and no layout has the target's, which LLVM's tools then write out.
	isImplied := before.Triple != "" && before.DataLayout == ""
	assembly := func(m *ir.Module) string { return strings.TrimSpace(strings.Join(m.Assembly, "\n")) }
	switch {
	case before.Triple != after.Triple || before.DataLayout != after.DataLayout && !isImplied:
		return "the modules have different targets or data layouts"
	case assembly(before) != assembly(after):
		return "the modules have different assembly"
	case !slices.Equal(spellFlags(before), spellFlags(after)):
		return "the modules have different flags"
	default:
		return ""
	}
}

// difference names something that differs, or returns "".
func (s *surroundings) difference(before, after *ir.Function) string {
	if s.whole != "" {
		return s.whole
	}
	if spellEntity(s.before, before.Header()) != spellEntity(s.after, after.Header()) {
		return "the two have different attributes, linkage or metadata"
	}
	for _, f := range []*ir.Function{before, after} {
		for name := range f.Module.Mentions(f.Span) {
			if !s.isSame(name) {
				return printable(name) + ", or something that it refers to, differs between the modules"
			}
		}
	}
	return ""
}

// isSame reports whether a name, and every name that its definition leads to, is defined alike.
func (s *surroundings) isSame(root string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if same, known := s.same[root]; known {
		return same
	}
	seen := map[string]bool{root: true}
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		same, known := s.same[name]
		if same {
			continue
		}
		if known || !s.isAlike(name) {
			s.same[root] = false
			return false
		}
		for _, span := range s.before.Lookup(name) {
			for next := range s.before.Mentions(span) {
				if !seen[next] {
					seen[next] = true
					queue = append(queue, next)
				}
			}
		}
	}
	for name := range seen {
		s.same[name] = true
	}
	return true
}

// isAlike passes a name that only one module has: its mention is then itself a difference. It also
// passes intrinsics, whose attributes LLVM does not take from their declarations.
func (s *surroundings) isAlike(name string) bool {
	alike, known := s.alike[name]
	if !known {
		x, y := s.before.Lookup(name), s.after.Lookup(name)
		alike = x == nil || y == nil || strings.HasPrefix(name, "@llvm.") ||
			spellEntity(s.before, x[0]) == spellEntity(s.after, y[0])
		s.alike[name] = alike
	}
	return alike
}

// unmodelledDifference names a site whose text has no counterpart in the other function, or returns "".
func (p *pair) unmodelledDifference() string {
	if in := p.contractFromNowhere(); in != nil {
		return p.target.quote(in.id) + " has contract, and nothing that it replaces does"
	}
	if in := p.newUseOfFields(); in != nil {
		return p.target.quote(in.id) + " is new, and may join fields of a struct that can each be poison alone"
	}
	if p.aligned {
		for in := range p.target.reachable {
			if in.isSite() && in.metadata != p.source.code[p.twin[in.id]].metadata {
				return p.target.quote(in.id) + " has other metadata than before"
			}
		}
		return ""
	}
	if in := p.target.siteMissingFrom(p.source); in != nil {
		return p.target.quote(in.id) + " is new, or has other attributes, flags, types or metadata than before"
	}
	if in := p.source.siteMissingFrom(p.target); in != nil {
		return p.source.quote(in.id) + " is gone"
	}
	return ""
}

// newUseOfFields returns a new operation that may be computed from both fields of a struct; see [instr.readsStruct].
func (p *pair) newUseOfFields() *instr {
	const result, overflow = 1, 2
	fields := make([]uint8, len(p.target.code))
	for in := range p.target.reachable {
		for _, operand := range in.operands {
			if operand.Value != ir.NoValue && !in.isSite() {
				fields[in.id] |= fields[operand.Value]
			}
		}
		switch {
		case in.readsStruct && in.Op == ir.PairResult:
			fields[in.id] |= result
		case in.readsStruct:
			fields[in.id] |= overflow
		}
		if fields[in.id] == result|overflow && p.twin[in.id] == ir.NoValue {
			return in
		}
	}
	return nil
}

// contractFromNowhere returns new arithmetic that has gained contract. Runs show only sums that fuse with
// products, but the flag allows more, and lets a caller's sum fuse too.
func (p *pair) contractFromNowhere() *instr {
	kept := p.kept()
	for in := range p.source.reachable {
		if !kept[in.id] && in.Flags.Has(ir.Contract) {
			return nil
		}
	}
	for in := range p.target.reachable {
		if p.twin[in.id] == ir.NoValue && in.Op.Is(ir.Arithmetic) && in.Flags.Has(ir.Contract) {
			return in
		}
	}
	return nil
}

// siteMissingFrom passes over plain branches, whose meaning a run shows in full.
func (p *program) siteMissingFrom(other *program) *instr {
	texts := map[[2]string]bool{}
	for in := range other.reachable {
		texts[[2]string{in.shape, in.metadata}] = true
	}
	for in := range p.reachable {
		isPlain := in.metadata == "" && (in.isBranch() || in.Op == ir.Ret || in.Op == ir.Unreachable)
		if in.isSite() && !isPlain && !texts[[2]string{in.shape, in.metadata}] {
			return in
		}
	}
	return nil
}

// dependenceOnLength names a changed instruction whose result depends on how long a scalable vector is,
// or returns "". Runs give such vectors their least length.
func (p *pair) dependenceOnLength() string {
	const reason = " depends on the length of a scalable vector"
	kept := p.kept()
	for in := range p.source.reachable {
		if !kept[in.id] && in.dependsOnLength() {
			return p.source.quote(in.id) + reason
		}
	}
	for in := range p.target.reachable {
		if p.twin[in.id] == ir.NoValue && in.dependsOnLength() {
			return p.target.quote(in.id) + reason
		}
	}
	return ""
}

func (in *instr) dependsOnLength() bool {
	if !in.Op.Pure() || !in.Operand.Scalable || in.Op.Info().Signature.Lanewise() {
		return false
	}
	if in.Op != ir.Extract && in.Op != ir.Insert {
		return in.Op != ir.Shuffle && in.Op != ir.Recast
	}
	index := in.operands[len(in.operands)-1].constant.lanes
	return index == nil || index[0].Bits.Uint64() >= uint64(in.Operand.Lanes)
}
