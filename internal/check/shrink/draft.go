package shrink

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/eqsat-go/eqsat/ir"
)

// A draft is a function with some changes, which only its printer carries out.
type draft struct {
	f    *ir.Function
	flow *ir.Flow

	name       string // as it is spelled, without the @
	attributes string // whatever follows the parameters
	// cut marks the instructions that go. Where a result is still used, it becomes a parameter.
	// A terminator gives way to a branch to the block's successors, on a parameter if there are several.
	cut        []bool
	successors [][]ir.BlockID
	stores     []store                   // that are added at the ends of blocks
	forwarded  map[ir.ValueID]ir.Operand // what stands in for a value
	lostFlags  map[ir.ValueID]ir.Flags
	bare       map[ir.ValueID]bool // it loses its attributes and metadata
	result     *ir.Operand         // that a function without one is to return

	flat  bool // all the blocks run one after another
	plain bool // see [printer]
	// reloads is set if a value that is cut from a loop is loaded there. As a parameter, it would let
	// its users leave the loop.
	reloads bool
}

// A store keeps a value in use.
type store struct {
	block ir.BlockID
	value ir.Operand
}

// globalName matches a global where it is defined or used.
const globalName = `@(?:"[^"]*"|[-\w$.]+)`

var definedName = lazily(globalName)

// lazily keeps a pattern from slowing the start of every command.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func newDraft(f *ir.Function) draft {
	d := draft{
		f: f, flow: new(ir.Flow), cut: make([]bool, len(f.Instrs)),
		forwarded: map[ir.ValueID]ir.Operand{}, lostFlags: map[ir.ValueID]ir.Flags{}, bare: map[ir.ValueID]bool{},
	}
	f.Flow(d.flow)
	for _, block := range f.Blocks {
		d.successors = append(d.successors, block.Successors)
	}
	header := f.Text(f.Header())
	name := definedName().FindStringIndex(header)
	d.name = header[name[0]+1 : name[1]]
	rest := header[name[1]:]
	if first := f.Blocks[0].First; first > 0 {
		rest = header[f.Instrs[first-1].Span.End-f.Span.Start:]
	}
	_, rest, _ = strings.Cut(rest, ")")
	d.attributes = strings.Trim(rest, " \t\r\n{")
	return d
}

func (d *draft) clone() draft {
	c := *d
	c.cut, c.successors, c.stores = slices.Clone(d.cut), slices.Clone(d.successors), slices.Clone(d.stores)
	c.forwarded, c.lostFlags, c.bare = maps.Clone(d.forwarded), maps.Clone(d.lostFlags), maps.Clone(d.bare)
	return c
}

// module returns the function's module with the draft in its place.
func (d *draft) module() []byte {
	text := d.f.Module.File.Text
	return slices.Concat(text[:d.f.Span.Start], []byte(strings.TrimSuffix(d.text(), "\n")), text[d.f.Span.End:])
}

func (d *draft) terminator(b ir.BlockID) ir.ValueID { return d.f.Blocks[b].End - 1 }

func (d *draft) isTerminator(v ir.ValueID) bool {
	return d.f.Instrs[v].Op != ir.Argument && v == d.terminator(d.f.Instrs[v].Block)
}

// isPad reports whether v is an exception pad, which stays for as long as something unwinds to it.
func (d *draft) isPad(v ir.ValueID) bool {
	return d.f.Instrs[v].Op == ir.Unknown && !d.f.CanInsertBefore(v)
}

// hasNoEffect reports whether an instruction can go once nothing uses it.
func (d *draft) hasNoEffect(v ir.ValueID) bool {
	op := d.f.Instrs[v].Op
	if op == ir.Load {
		access := d.f.Access(v)
		return !access.Has("volatile") && !access.Has("atomic")
	}
	return op.Pure() || op == ir.Phi || op == ir.OtherGEP
}

// values returns those that pass a test, the last first: cutting a user often frees its operands.
func (d *draft) values(passes func(ir.ValueID, *ir.Instr) bool) (found []ir.ValueID) {
	for v := range slices.Backward(d.f.Instrs) {
		if passes(ir.ValueID(v), &d.f.Instrs[v]) {
			found = append(found, ir.ValueID(v))
		}
	}
	return found
}

// storeOperands keeps in use whatever an instruction that was cut took from those that were not.
func (d *draft) storeOperands(v ir.ValueID) {
	for _, operand := range d.f.Operands(v) {
		source := operand.Value
		if source == ir.NoValue || d.cut[source] || d.f.Instrs[source].Op == ir.Argument {
			continue
		}
		added := store{d.f.Instrs[v].Block, operand}
		if d.f.Instrs[v].Op == ir.Phi {
			added.block = operand.From
		}
		isSame := func(s store) bool { return s.value.Value == source && (d.flat || s.block == added.block) }
		if !slices.ContainsFunc(d.stores, isSame) {
			d.stores = append(d.stores, added)
		}
	}
}

// flatten cuts the phis and the terminators, and returns those that it cut.
func (d *draft) flatten() []ir.ValueID {
	d.flat = true
	control := d.values(func(v ir.ValueID, in *ir.Instr) bool {
		return !d.cut[v] && (in.Op == ir.Phi || d.isTerminator(v) || d.isPad(v))
	})
	for _, v := range control {
		d.cut[v] = true
	}
	return control
}

// redirect leaves a block with just some of its edges.
func (d *draft) redirect(b ir.BlockID, successors ...ir.BlockID) {
	d.cut[d.terminator(b)], d.successors[b] = true, successors
	for _, next := range successors {
		for v := d.f.Blocks[next].First; v < d.f.Blocks[next].End; v++ {
			d.cut[v] = d.cut[v] || d.isPad(v)
		}
	}
}
