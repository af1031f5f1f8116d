package verify

import (
	"cmp"
	"fmt"
	"hash/fnv"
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
	promises  string // what its header promises of the arguments and the result
	regroups  bool   // some arithmetic is approximate, and may be regrouped with its neighbours
	obstacle  string // why it cannot be run, if it cannot
}

// An instr is an argument or an instruction. Its types are carrier types.
type instr struct {
	sem.Operation
	id       ir.ValueID
	block    ir.BlockID
	operands []operand
	promise  promise // of the result
	// shape is all that the text says besides the operation and its operands. Equal shapes mean the same.
	shape string
	// address is set if the result is a pointer or something else that is only passed around.
	address bool
	// exposed is set for an effect that the world outside can see.
	exposed bool
	// mayNotReturn is set for a call after which undefined behaviour need never happen.
	mayNotReturn bool
	// computes is set for an intrinsic whose value other tools may know, though it has no row in the operator table.
	computes bool
	assumes  bool // a call of llvm.assume
	// approximate is set for arithmetic that a flag or !fpmath allows to be less exact.
	approximate bool
	stride      uint64 // for a getelementptr, what its indices' scales are made up from
}

type operand struct {
	ir.Operand
	constant value  // if it is not a local
	text     string // of a constant, the same for equal ones
	token    bool   // the constant's value is made up
	address  bool
	promise  promise
}

// isPure reports whether the instruction is computed from its operands alone.
func (in *instr) isPure() bool { return in.Op.Pure() && !in.Op.Is(ir.Nondeterministic) }

// isSite reports whether the instruction keeps its place when pure code around it is rewritten.
func (in *instr) isSite() bool { return !in.isPure() && in.Op != ir.Phi && in.Op != ir.Argument }

// mayTrap reports whether a pure instruction can have undefined behaviour.
func (in *instr) mayTrap() bool {
	return in.Op.Is(ir.MayTrap) || in.isPure() &&
		(in.promise.noundef || slices.ContainsFunc(in.operands, func(o operand) bool { return o.promise.noundef }))
}

// carrier is the type that a value is computed in. Pointers and aggregates are 64-bit tokens, and
// a scalable vector has its least length.
func carrier(t ir.Type) ir.Type {
	if t.IsNumber() || t.Kind == ir.Void {
		return t
	}
	if t.Kind == ir.Pair {
		return ir.IntType(t.Bits)
	}
	return t.WithElement(ir.IntType(64))
}

func compile(f *ir.Function, llvmVersion int) (*program, error) {
	p := &program{Function: f, code: make([]instr, len(f.Instrs))}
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
	returned := promiseOf(header.Result)
	p.signature, p.promises = f.TypeText(f.Result), returned.String()
	for v := range ir.ValueID(len(f.Instrs)) {
		in := p.instruction(v)
		switch {
		case in.Op == ir.Argument:
			in.promise = promiseOf(header.Parameters[v])
			p.signature += "," + f.TypeText(f.Instrs[v].Type)
			p.promises += "," + in.promise.String()
			p.arguments++
		case in.Op == ir.Ret && len(in.operands) > 0:
			in.operands[0].promise = returned
		case in.Op == ir.Call || in.Op == ir.Invoke || f.Instrs[v].Annotated:
			if err := p.readCall(in); err != nil {
				return nil, err
			}
		}
		p.readMetadata(in)
	}
	return p, nil
}

func (p *program) instruction(v ir.ValueID) *instr {
	source, in := &p.Instrs[v], &p.code[v]
	*in = instr{id: v, block: source.Block, address: !source.Type.IsNumber(), operands: make([]operand, len(p.Operands(v)))}
	in.Operation = sem.Operation{Op: source.Op, Predicate: source.Predicate, Flags: source.Flags, Result: p.admit(source.Type)}
	for i, use := range p.Operands(v) {
		in.operands[i] = p.operand(use)
	}
	if in.Op == ir.GetElementPtr { // addresses are not modelled
		in.Op, in.Flags, in.operands = ir.OtherGEP, 0, in.operands[:2]
	}
	if in.Op == ir.PtrToInt {
		in.Op = ir.Unknown
	}
	if in.Op == ir.Shuffle { // undef in a mask is another spelling of poison
		mask := &in.operands[2].constant
		for i, l := range mask.lanes {
			mask.lanes[i].Poison, mask.lanes[i].undef, mask.recipe = l.Poison || l.undef, false, nil
		}
	}
	if len(in.operands) > 0 {
		in.Operand = in.operands[0].Type
	}
	in.approximate = in.Op.Is(ir.Arithmetic) && (in.Flags&ir.Approximate != 0 || source.Accuracy != 0)
	if p.regroups = p.regroups || in.approximate; in.isSite() {
		p.describeSite(in)
	}
	return in
}

// admit returns a type's carrier, and notes if it is too large.
func (p *program) admit(t ir.Type) ir.Type {
	if t = carrier(t); t.Lanes > maxLanes || t.Bits > maxLaneBits {
		p.obstacle = fmt.Sprintf("%v is beyond the limits of %d lanes and %d bits a lane", t, maxLanes, maxLaneBits)
	}
	return t
}

func (p *program) operand(use ir.Operand) operand {
	o := operand{Operand: use, address: !use.Type.IsNumber()}
	if o.Type = p.admit(use.Type); use.Value != ir.NoValue {
		return o
	}
	if o.text = p.Text(use.Span); p.obstacle != "" {
		return o
	}
	c, ok := p.Constant(use)
	if !ok {
		c, o.token = p.token(&o), true
	}
	o.constant.lanes = make([]lane, sem.LaneCount(o.Type))
	for i, number := range sem.Numbers(c, len(o.constant.lanes)) {
		o.constant.lanes[i] = lane{Number: number, undef: c.Lane(i).State == ir.Undef}
	}
	if c.Has(ir.Undef) {
		o.constant.recipe = undefLanes
	}
	return o
}

// token makes up a value for a global, an aggregate or a constant expression.
func (p *program) token(o *operand) ir.Constant {
	switch o.text = strings.Join(p.Module.Tokens(o.Span), " "); {
	case o.text == "poison" || o.text == "undef":
		return ir.NewConstant(o.Type, ir.Lane{State: ir.Poison})
	case o.text == "null":
		return ir.Splat(o.Type, sem.Uint(64, 0).Big(false))
	case len(o.text) > 1 && o.text[0] == '!' && o.text[1] >= '0' && o.text[1] <= '9':
		o.text = "!" // each module numbers its metadata in its own way
	}
	return ir.Splat(o.Type, sem.Uint(64, hashText(o.text)).Big(false))
}

func hashText(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return mix(h.Sum64(), 0)
}

func (p *program) describeSite(in *instr) {
	switch in.shape = in.Op.String(); in.Op {
	case ir.Br, ir.Switch, ir.Freeze:
		in.shape += fmt.Sprint(len(in.operands), in.Operand)
	case ir.Ret:
		in.exposed = true
	case ir.OtherGEP:
		in.shape, in.stride = p.skeleton(in), hashText(p.Text(p.Access(in.id).Element))
	case ir.Load:
		in.shape, in.exposed = p.skeleton(in), len(p.Access(in.id).Words) > 0
	default:
		in.shape, in.exposed = p.skeleton(in), true
	}
}

// skeleton is an instruction's text without its name, operands, labels, attribute groups and metadata.
func (p *program) skeleton(in *instr) string {
	var tokens []string
	rest := p.Instrs[in.id].Span
	for _, o := range in.operands {
		tokens = append(append(tokens, p.Module.Tokens(ir.Span{Start: rest.Start, End: max(rest.Start, o.Span.Start)})...), "_")
		rest.Start = max(rest.Start, o.Span.End)
	}
	tokens = append(tokens, p.Module.Tokens(rest)...)
	if len(tokens) > 2 && tokens[1] == "=" {
		tokens = tokens[2:]
	}
	var text strings.Builder
	for i, token := range tokens {
		if token == "," && i+1 < len(tokens) && tokens[i+1][0] == '!' {
			break
		}
		if token[0] != '#' && (i == 0 || tokens[i-1] != "label") {
			text.WriteString(token + " ")
		}
	}
	return text.String()
}

func (p *program) readCall(in *instr) error {
	call, err := p.Module.Prototype(p.Instrs[in.id].Span)
	if err != nil {
		return err
	}
	arguments := in.operands
	if in.isSite() {
		arguments = arguments[1:]
		in.mayNotReturn, in.assumes = !strings.HasPrefix(call.Name, "llvm."), call.Name == "llvm.assume"
		in.computes = !in.mayNotReturn && in.Result.Kind != ir.Void && !call.Function.Has("strictfp")
		in.shape += fmt.Sprint(call.Name, call.Function)
	}
	in.promise = promiseOf(call.Result)
	for i := range min(len(arguments), len(call.Parameters)) {
		arguments[i].promise = promiseOf(call.Parameters[i])
		in.shape += arguments[i].promise.String() + ","
	}
	return nil
}

func (p *program) readMetadata(in *instr) {
	if source := &p.Instrs[in.id]; in.Op == ir.Load || in.Op == ir.Call || source.Annotated || source.Accuracy != 0 {
		for kind, node := range p.Metadata(in.id) {
			if tokens := p.Module.Tokens(node); kind == "fpmath" {
				in.shape += strings.Join(tokens, " ")
			} else {
				in.promise.add(kind, tokens)
			}
		}
	}
	in.shape += in.promise.String()
}

// instrs returns the instructions of a block.
func (p *program) instrs(b ir.BlockID) []instr { return p.code[p.Blocks[b].First:p.Blocks[b].End] }

// incoming returns a phi's operand for an edge.
func (in *instr) incoming(from ir.BlockID) *operand {
	return &in.operands[max(0, slices.IndexFunc(in.operands, func(o operand) bool { return o.From == from }))]
}
