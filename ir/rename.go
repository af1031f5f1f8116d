package ir

import (
	"slices"
	"strconv"
)

// gapsSince is an LLVM that surely accepts gaps in the numbers of values.
const gapsSince = 19

// A naming holds the names that an edit gives.
type naming struct {
	values []string // by ValueID; "" if it stays
	blocks []string // by BlockID; "" if it stays
	added  []string
}

// assignNames names the new instructions, and renumbers the rest if the module's LLVM needs that.
func (r *renderer) assignNames() {
	f := r.f
	r.names = naming{make([]string, len(f.Instrs)), make([]string, len(f.Blocks)), make([]string, len(r.added))}
	inherited := make([]uint64, len(r.added)) // the number of the value that each replaces
	for i := range inherited {
		inherited[i] = notNumber
	}
	for v, c := range r.changes {
		heir := c.replacement
		if heir.kind == addedRef && r.names.added[heir.index] == "" && inherited[heir.index] == notNumber {
			inherited[heir.index] = r.numberOf(ValueID(v))
			if inherited[heir.index] == notNumber {
				r.names.added[heir.index] = f.Name(ValueID(v))
			}
		}
	}
	if slots := r.slots(inherited); r.version >= gapsSince || f.hasGaps() {
		keepNumbers(slots)
	} else {
		renumber(slots)
	}
	serial := 0
	for _, i := range r.order {
		for ; r.names.added[i] == ""; serial++ {
			name := "eq." + strconv.Itoa(serial)
			if _, taken := f.symbols.names.find([]byte(name)); !taken {
				r.names.added[i] = "%" + name
			}
		}
	}
}

func (r *renderer) numberOf(v ValueID) uint64 { return r.f.symbols.number(r.f.Instrs[v].symbol) }

// hasGaps reports whether the function skips a number, which shows that its LLVM allows that.
func (f *Function) hasGaps() bool {
	return uint64(len(f.symbols.numbered)) != f.symbols.next || slices.Contains(f.symbols.numbered, 0)
}

// A slot is the place of one numbered definition in the edited function.
type slot struct {
	number  uint64 // the one that it had, or that it inherits
	name    *string
	isNew   bool
	written bool // an unwritten number is always the next one
}

// slots lists, in the order of the new text, the definitions that have or inherit a number.
func (r *renderer) slots(inherited []uint64) []slot {
	slots := make([]slot, 0, len(r.f.Instrs)+len(r.f.Blocks)+len(r.added))
	add := func(s slot) {
		if s.number != notNumber {
			slots = append(slots, s)
		}
	}
	f, pending := r.f, r.order
	for v := range ValueID(len(f.Instrs)) {
		in := &f.Instrs[v]
		if block := &f.Blocks[in.Block]; block.First == v {
			written := digitBytes.spans(f.Module.bytes(block.label))
			add(slot{number: f.symbols.number(block.symbol), name: &r.names.blocks[in.Block], written: written})
		}
		for ; len(pending) > 0 && r.added[pending[0]].before == v; pending = pending[1:] {
			add(slot{number: inherited[pending[0]], name: &r.names.added[pending[0]], isNew: true})
		}
		if !r.changes[v].removed {
			text := f.Module.bytes(in.Span)
			written := in.Op == Argument || text[0] == '%' && digitBytes[text[1]]
			add(slot{number: r.numberOf(v), name: &r.names.values[v], written: written})
		}
	}
	return slots
}

// keepNumbers leaves gaps. A new instruction gets the number that it inherits if the numbers then
// still ascend.
func keepNumbers(slots []slot) {
	ceiling := uint64(notNumber)
	for i, s := range slices.Backward(slots) {
		if !s.isNew {
			ceiling = s.number
		} else if s.number > ceiling {
			slots[i].number = notNumber
		}
	}
	var next uint64
	for _, s := range slots {
		switch {
		case s.number == notNumber || s.number < next:
		case s.isNew || s.written:
			s.give(s.number)
			next = s.number + 1
		default:
			s.give(next)
			next++
		}
	}
}

func renumber(slots []slot) {
	for i, s := range slots {
		s.give(uint64(i))
	}
}

func (s slot) give(number uint64) {
	if s.isNew || s.number != number {
		*s.name = numberText(number)
	}
}

// patchNames rewrites the definitions of what was renumbered, and every mention of such a block.
func (r *renderer) patchNames() {
	f := r.f
	for v, name := range r.names.values {
		if name == "" {
			continue
		}
		if s := f.Module.scan(f.Instrs[v].Span); s.tok == tResult {
			r.replace(s.span(), name)
		}
	}
	for b, block := range f.Blocks {
		if name := r.names.blocks[b]; name != "" && block.label != (Span{}) {
			r.replace(block.label, name[1:])
		}
		r.patchPredecessorComment(block.label)
	}
	for i, use := range f.labels {
		target, c := use.block, &r.changes[use.user]
		if c.swapped {
			target = f.Blocks[f.Instrs[use.user].Block].Successors[0]
			if i == 0 || f.labels[i-1].user != use.user {
				target = f.labels[i+1].block
			}
		}
		if !c.removed && (target != use.block || r.names.blocks[target] != "") {
			r.replace(use.span, r.blockName(target))
		}
	}
}

func (r *renderer) blockName(b BlockID) string {
	if name := r.names.blocks[b]; name != "" {
		return name
	}
	return r.f.BlockName(b)
}

// patchPredecessorComment keeps the "; preds = %1, %2" after a label true.
func (r *renderer) patchPredecessorComment(label Span) {
	text := r.f.Module.File.Text
	i := blankBytes.skip(text, int(label.End)+len(":"))
	if label == (Span{}) || !hasPrefix(text[i:], "; preds = ") {
		return
	}
	for end := lineEnd(text, i); i < end; i++ {
		n, after := decimal(text, i+1)
		if text[i] != '%' || n >= uint64(len(r.f.symbols.numbered)) {
			continue
		}
		if m := r.f.symbols.numbered[n]; m < 0 && r.names.blocks[-m-1] != "" {
			r.replace(Span{uint32(i), uint32(after)}, r.names.blocks[-m-1])
		}
	}
}
