package verify

import (
	"hash/fnv"
	"regexp"
	"slices"
	"strconv"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// An operand is one use of a value. Its type is a carrier type.
type operand struct {
	ir.Operand
	constant value  // if it is not a local
	text     string // of a constant; equal texts are equal values
	sort     sort
	global   bool // it is the address of a global, which is made up
	madeUp   bool // it is an aggregate or a constant expression, whose value is made up
	promise  promise
}

// isLiteral reports whether the operand is a constant with one known value in each lane.
func (o *operand) isLiteral() bool {
	isOpen := func(l lane) bool { return l.undef || l.Poison }
	return o.Value == ir.NoValue && !o.global && !o.madeUp && !slices.ContainsFunc(o.constant.lanes, isOpen)
}

func (p *program) operand(use ir.Operand) operand {
	o := operand{Operand: use, sort: sortOf(use.Type)}
	o.Type = p.carrier(use.Type)
	if use.Value != ir.NoValue {
		defined := p.Instrs[use.Value].Type
		if defined != use.Type && (p.carrier(defined) != o.Type || sortOf(defined) != o.sort) {
			p.obstacle = printable(p.Name(use.Value)) + " is used with another type than it has"
		}
		return o
	}
	o.text = p.Text(use.Span)
	if use.Size != 0 {
		o.text = strconv.Itoa(int(use.Size))
	}
	if p.obstacle != "" {
		return o
	}
	c, isLiteral := p.Constant(use)
	var home object
	if !isLiteral {
		c, home = p.otherConstant(&o)
	}
	o.constant.lanes = make([]lane, sem.LaneCount(o.Type))
	for i, number := range sem.Numbers(c, len(o.constant.lanes)) {
		o.constant.lanes[i] = lane{Number: number, object: home, undef: c.Lane(i).State == ir.Undef}
	}
	if c.Has(ir.Undef) {
		o.constant.recipe = undefLanes
	}
	return o
}

// otherConstant gives a value to a constant that is not a number, and a pointer its object.
func (p *program) otherConstant(o *operand) (ir.Constant, object) {
	switch o.text {
	case "poison":
		return ir.NewConstant(o.Type, ir.Lane{State: ir.Poison}), noObject
	case "undef":
		return ir.NewConstant(o.Type, ir.Lane{State: ir.Undef}), noObject
	case "null", "zeroinitializer":
		return ir.Splat(o.Type, sem.Uint(64, 0).Big(false)), noObject
	}
	tokens := p.Module.Tokens(o.Span)
	o.text = p.speller.spell(tokens)
	o.global = len(tokens) == 1 && tokens[0][0] == '@'
	o.madeUp = !o.global
	bits, home := hashText(o.text), noObject
	if parts := globalAddress.FindStringSubmatch(o.text); parts != nil {
		offset, _ := strconv.ParseInt(parts[3], 10, 64)
		bits, home = p.placeOf(parts[1] + parts[2])
		bits += uint64(offset)
	} else if o.sort == pointer {
		home = newObject(bits)
	}
	return ir.Splat(o.Type, sem.Uint(64, bits).Big(false)), home
}

// globalAddress matches the spelling of a global, or of the constant that LLVM writes for an offset from one.
var globalAddress = regexp.MustCompile(`^(?:(@.*)|getelementptr [a-z ]*\( i8 , ptr (@\S+) , i\d+ (-?\d+) \)) $`)

// placeOf makes up an address for a global that is as aligned as it says, and no more.
func (p *program) placeOf(global string) (uint64, object) {
	variable, hash := p.Module.Variable(global), hashText(global)
	align, home := max(variable.Align, 1), newObject(hash)
	if variable.Known {
		home |= knownContents
	}
	return hash>>20&^(align-1) | align, home
}

func hashText(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return mix(h.Sum64(), 0)
}

// poisonUndef makes a constant's undef lanes poison.
func (v *value) poisonUndef() {
	for i, l := range v.lanes {
		v.lanes[i].Poison, v.lanes[i].undef = l.Poison || l.undef, false
	}
	v.recipe = nil
}
