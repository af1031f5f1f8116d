package steer

import (
	"math/big"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// This file writes the programs before and after a proposal of [Steerer.ShareBases].

// rebase states that some fields be reached from a base, at an offset from their pointer and in a block.
// Each new address is formed in its user's block, as [Steerer.CopyOffsets] would have it.
func (s *Steerer) rebase(pointer *code.Value, offset int64, home ir.BlockID, fields []field) {
	root := s.begin(pointer)
	offsets := s.offsetsLike(&s.whole.Values[fields[0].Value], &s.after)
	frozen := code.Value{Label: code.Bare(ir.Freeze, pointer.Type), Type: pointer.Type, Block: home, Source: ir.NoValue}
	frozen.Args[0] = offsets.add(root, offset, home)
	base := addDistinct(&s.after, frozen)

	type place struct {
		offset int64
		block  ir.BlockID
	}
	now, uses := map[place]code.Ref{}, map[code.Ref]int{}
	for _, f := range fields {
		uses[f.Value]++
		here := place{f.offset, f.Block}
		if _, isFormed := now[here]; !isFormed {
			now[here] = offsets.add(base, f.offset-offset, f.Block)
		}
	}
	old := map[code.Ref]code.Ref{}
	for _, f := range fields {
		if _, isListed := old[f.Value]; !isListed {
			old[f.Value] = s.addOldAddress(f.Value, root, !s.hasOtherUsers(f.Value, uses[f.Value]))
		}
		s.rebased[f.Value] = true
		s.redirect(taker{Use: f.Use}, old[f.Value], now[place{f.offset, f.Block}])
	}
}

// addOldAddress adds an address to the program before: as an instruction if it goes, or else as an input.
// The program after must be complete, so that none of its values gets the same class.
func (s *Steerer) addOldAddress(address, pointer code.Ref, goes bool) (old code.Ref) {
	v := s.whole.Values[address]
	if goes {
		index, size := &s.whole.Values[v.Args[1]], &s.whole.Values[v.Args[2]]
		v.Args = [...]code.Ref{pointer, give(&s.before, index), give(&s.before, size)}
		old = addDistinct(&s.before, v)
	} else {
		old = give(&s.before, &v)
	}
	s.before.Values[old].Class += egraph.ID(len(s.after.Values))
	return old
}

// An offsetWriter adds addresses at constant offsets to a program.
type offsetWriter struct {
	part           *code.Program
	pointer, index code.TypeID
}

// offsetsLike returns a writer that uses the types of one of the whole program's addresses.
func (s *Steerer) offsetsLike(address *code.Value, part *code.Program) offsetWriter {
	return offsetWriter{part, address.Type, s.whole.Values[address.Args[1]].Type}
}

// add gives the address no flags: it may be computed on paths where the object is not there.
func (w offsetWriter) add(pointer code.Ref, offset int64, block ir.BlockID) code.Ref {
	if offset == 0 {
		return pointer
	}
	address := code.Value{Label: code.Bare(ir.GetElementPtr, w.pointer), Type: w.pointer, Block: block, Source: ir.NoValue}
	address.Args = [...]code.Ref{pointer, w.constant(offset), w.constant(1)}
	return addDistinct(w.part, address)
}

func (w offsetWriter) constant(value int64) code.Ref {
	id := w.part.Pool.Intern(ir.Splat(w.part.Pool.Type(w.index), big.NewInt(value)))
	label := code.Label{Op: code.Constant, Data: uint32(id)}
	return addDistinct(w.part, code.Value{Label: label, Type: w.index, Source: ir.NoValue})
}
