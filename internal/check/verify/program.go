package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// The largest values that are interpreted.
const (
	maxLanes    = 1 << 10
	maxLaneBits = 1 << 12
)

// A program is a function made ready to run.
type program struct {
	*ir.Function
	flow      ir.Flow
	env       sem.Environment
	code      []instr // by ValueID
	arguments int
	signature string // its types
	regroups  bool   // some arithmetic is approximate, and may be regrouped with its neighbours
	// readsAddresses is set if it turns a pointer into an integer, and so can tell how that is aligned.
	readsAddresses bool
	nullIsValid    bool   // it has null_pointer_is_valid
	obstacle       string // why it cannot be run, if it cannot

	speller *speller
	callees map[string]callee
}

// A sort says what the lanes of a value stand for.
type sort uint8

const (
	numeric sort = iota // integers, floats, and the pairs that the overflow intrinsics give
	pointer             // addresses, each with an object
	opaque              // aggregates and whatever else is only passed around
)

func sortOf(t ir.Type) sort {
	switch t.Kind {
	case ir.Pointer:
		return pointer
	case ir.Opaque:
		return opaque
	default:
		return numeric
	}
}

// An instr is an argument or an instruction. Its types are carrier types.
type instr struct {
	sem.Operation
	id       ir.ValueID
	block    ir.BlockID
	sort     sort // of the result
	operands []operand
	promise  promise // of the result
	// shape is all that the text says besides the operation, its operands and a site's metadata.
	// Equal shapes mean the same.
	shape string
	// approximate is set for arithmetic that a flag or !fpmath allows to be less exact.
	approximate bool
	// regroupable is set for arithmetic whose result the other function may have rounded in another way.
	regroupable bool
	// readsStruct is set for a field of a pair that no overflow intrinsic gave. One field of that may be
	// poison without the other, which a single lane cannot show.
	readsStruct bool
	site
}

// isSite reports whether the instruction keeps its place when pure code around it is rewritten.
func (in *instr) isSite() bool { return !in.Op.Pure() && in.Op != ir.Phi && in.Op != ir.Argument }

func (in *instr) isPhi() bool    { return in.Op == ir.Phi }
func (in *instr) isBranch() bool { return in.Op == ir.Br || in.Op == ir.Switch }

// mayTrap reports whether a pure instruction can have undefined behaviour.
func (in *instr) mayTrap() bool {
	if !in.Op.Pure() {
		return false
	}
	for i := range in.operands {
		if in.operands[i].promise.noundef {
			return true
		}
	}
	return in.Op.Is(ir.MayTrap) || in.promise.noundef
}

func compile(f *ir.Function, llvmVersion int) (*program, error) {
	p := &program{
		Function: f,
		code:     make([]instr, len(f.Instrs)),
		speller:  newSpeller(f.Module),
		callees:  map[string]callee{},
	}
	f.Flow(&p.flow)
	header, err := f.Module.Prototype(f.Span)
	if err := cmp.Or(err, p.flow.Check()); err != nil {
		return nil, err
	}
	p.env = sem.Environment{
		LateNSZ:        llvmVersion > 22,
		FlushDenormals: f.Attributes.UnevenDenormals,
		BigEndian:      slices.Contains(strings.Split(f.Module.DataLayout, "-"), "E"),
	}
	p.signature, p.nullIsValid = f.TypeText(f.Result), header.Function.Has("null_pointer_is_valid")
	for v := range ir.ValueID(len(f.Instrs)) {
		in := p.instruction(v)
		switch {
		case in.Op == ir.Argument:
			in.promise.addAttributes(header.Parameters[v])
			p.signature += "," + f.TypeText(f.Instrs[v].Type)
			p.arguments++
		case in.Op == ir.Ret && len(in.operands) > 0:
			in.operands[0].promise.addAttributes(header.Result)
		case in.Op == ir.Call || in.Op == ir.Invoke || f.Instrs[v].Annotated:
			if err := p.readCall(in); err != nil {
				return nil, err
			}
		}
		p.readMetadata(in)
		p.inferNonNull(in)
	}
	return p, nil
}

func (p *program) instruction(v ir.ValueID) *instr {
	source, in := &p.Instrs[v], &p.code[v]
	*in = instr{id: v, block: source.Block, sort: sortOf(source.Type), operands: make([]operand, len(p.Operands(v)))}
	in.Op, in.Predicate, in.Flags, in.Result = source.Op, source.Predicate, source.Flags, p.carrier(source.Type)
	for i, use := range p.Operands(v) {
		in.operands[i] = p.operand(use)
	}
	if in.Op == ir.Shuffle {
		in.operands[2].constant.poisonUndef() // in a mask, it is another spelling of poison
	}
	if len(in.operands) > 0 {
		in.Operand = in.operands[0].Type
	}
	in.approximate = in.Op.Is(ir.Arithmetic) && (in.Flags&ir.Approximate != 0 || source.Accuracy != 0)
	if in.Op == ir.PairResult || in.Op == ir.PairOverflow {
		pair := in.operands[0].Value
		in.readsStruct = pair == ir.NoValue || p.Instrs[pair].Op.Info().Signature != ir.Checked
	}
	p.regroups = p.regroups || in.approximate
	p.readsAddresses = p.readsAddresses || in.Op == ir.PtrToInt
	if in.isSite() {
		p.describeSite(in)
	}
	return in
}

// carrier returns the type that a value is computed in, and notes if that is too large. A pointer is
// its address, an opaque value is a made-up integer, and a scalable vector has its least length.
func (p *program) carrier(t ir.Type) ir.Type {
	const madeUpBits = 64
	switch t.Kind {
	case ir.Pair:
		t = ir.IntType(t.Bits)
	case ir.Pointer:
		t = t.WithElement(ir.IntType(cmp.Or(p.AddressBits(t.Element()), madeUpBits)))
		if t.Bits > 64 {
			p.obstacle = "its addresses have more than 64 bits"
		}
	case ir.Opaque:
		t = t.WithElement(ir.IntType(madeUpBits))
	}
	if t.Lanes > maxLanes || t.Bits > maxLaneBits {
		p.obstacle = fmt.Sprintf("%v is beyond the limits of %d lanes and %d bits a lane", t, maxLanes, maxLaneBits)
	}
	return t
}

// readMetadata adds what metadata promises of a result.
func (p *program) readMetadata(in *instr) {
	source := &p.Instrs[in.id]
	if in.metadata == "" && !source.Annotated && source.Accuracy == 0 {
		return
	}
	nodes := p.Metadata(in.id)
	for _, kind := range promiseKinds {
		if node, ok := nodes[kind]; ok {
			in.promise.addMetadata(kind, p.Module.Tokens(node))
		}
	}
	if in.Op.Pure() {
		in.shape += in.promise.String() + strings.Join(p.Module.Tokens(nodes["fpmath"]), " ")
	}
}

// instrs returns the instructions of a block.
func (p *program) instrs(b ir.BlockID) []instr { return p.code[p.Blocks[b].First:p.Blocks[b].End] }

// reachable yields instructions so that each but a phi comes after its operands.
func (p *program) reachable(yield func(*instr) bool) {
	for _, b := range p.flow.Order {
		for v := p.Blocks[b].First; v < p.Blocks[b].End; v++ {
			if !yield(&p.code[v]) {
				return
			}
		}
	}
}

func (p *program) filter(b ir.BlockID, wanted func(*instr) bool) []*instr {
	var found []*instr
	code := p.instrs(b)
	for i := range code {
		if wanted(&code[i]) {
			found = append(found, &code[i])
		}
	}
	return found
}

// incoming returns a phi's operand for an edge.
func (in *instr) incoming(from ir.BlockID) *operand {
	for i := range in.operands {
		if in.operands[i].From == from {
			return &in.operands[i]
		}
	}
	return &in.operands[0]
}
