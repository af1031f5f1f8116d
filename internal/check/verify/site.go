package verify

import (
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// site holds what is known of an instruction that is neither pure nor a phi.
type site struct {
	// metadata spells the attachments that bear on meaning.
	metadata string
	// exposed is set for an effect that the world outside can see.
	exposed bool
	// mayNotReturn is set for a call after which undefined behaviour need never happen.
	mayNotReturn bool
	// understood is set if a compiler may know what it does, though it is an unknown effect here.
	understood  bool
	assumes     bool   // it is a call of llvm.assume
	nullIsValid bool   // for a load or a store
	align       uint64 // of a load or a store
	routine     ir.Routine
	root        *root  // if it is a call of sqrt that touches no memory
	stride      uint64 // for a getelementptr, what its indices' scales are made up from
}

func (p *program) describeSite(in *instr) {
	tokens, metadata := splitMetadata(p.skeleton(in))
	in.metadata = p.speller.spell(metadata)
	switch in.Op {
	case ir.Br, ir.Switch:
		tokens = []string{in.Op.String(), strconv.Itoa(len(in.operands)), in.Operand.String()}
	case ir.OtherGEP:
		in.stride = hashText(p.Text(p.Access(in.id).Element))
	case ir.Load, ir.Store:
		access := p.Access(in.id)
		in.exposed, in.align = in.Op == ir.Store || len(access.Words) > 0, access.Align
		in.nullIsValid = p.mayAccessNull(p.Operands(in.id)[len(in.operands)-1].Type)
		if !slices.Contains(tokens, "align") {
			in.align = p.NaturalAlignment(in.id)
			tokens = append(tokens, ",", "align", strconv.FormatUint(in.align, 10))
		}
	case ir.Alloca:
		in.exposed = true
		in.promise = promise{noundef: true, noalias: true, align: p.Access(in.id).Align}
		in.promise.nonnull = !strings.Contains(strings.Join(tokens, " "), ", addrspace (")
	default:
		in.exposed, in.understood = true, in.Op == ir.Unknown
	}
	in.routine = p.Routine(in.id)
	if in.routine == ir.SqrtRoutine {
		tokens = p.readRoot(in, tokens)
	}
	in.shape = p.speller.spell(tokens)
}

// skeleton returns an instruction's tokens without its name, its operands and its labels.
func (p *program) skeleton(in *instr) []string {
	var tokens []string
	rest := p.Instrs[in.id].Span
	for i := range in.operands {
		use := in.operands[i].Span
		tokens = append(tokens, p.Module.Tokens(ir.Span{Start: rest.Start, End: max(rest.Start, use.Start)})...)
		tokens = append(tokens, "_")
		rest.Start = max(rest.Start, use.End)
	}
	tokens = append(tokens, p.Module.Tokens(rest)...)
	if len(tokens) > 2 && tokens[1] == "=" {
		tokens = tokens[2:]
	}
	for i := 1; i < len(tokens); i++ {
		if tokens[i-1] == "label" {
			tokens[i] = "_"
		}
	}
	return tokens
}

// A callee is what a module says of a function that is called by name.
type callee struct {
	ir.Prototype
	defined bool
}

func (p *program) callee(name *operand) callee {
	c, known := p.callees[name.text]
	if known || !name.global {
		return c
	}
	for _, span := range p.Module.Lookup(strings.TrimSpace(name.text)) {
		header, err := p.Module.Prototype(span)
		isAlias := err != nil || !header.Result.Has("declare") && !header.Result.Has("define")
		c.defined = isAlias || header.Result.Has("define")
		if !isAlias {
			c.Prototype = header
		}
	}
	p.callees[name.text] = c
	return c
}

// readCall adds what the attributes of a call promise. For a site, those of the callee count too.
func (p *program) readCall(in *instr) error {
	call, err := p.Module.Prototype(p.Instrs[in.id].Span)
	if err != nil {
		return err
	}
	if !in.isSite() {
		in.addPromises(call, in.operands)
		for i := range in.operands {
			in.shape += in.operands[i].promise.String()
		}
		return nil
	}
	target := p.callee(&in.operands[0])
	in.addPromises(call, in.operands[1:])
	in.addPromises(target.Prototype, in.operands[1:])
	in.shape += call.Name

	has := func(attribute string) bool { return call.Function.Has(attribute) || target.Function.Has(attribute) }
	returnsArgument := slices.ContainsFunc(slices.Concat(call.Parameters, target.Parameters),
		func(attributes ir.AttributeSet) bool { return attributes.Has("returned") })
	isIntrinsic := strings.HasPrefix(call.Name, "llvm.")
	returns := has("willreturn") && has("nounwind") || isIntrinsic && !strings.HasSuffix(call.Name, "trap")
	in.mayNotReturn, in.assumes = !returns, call.Name == "llvm.assume"
	in.understood = isIntrinsic && !has("strictfp") || target.defined || returnsArgument ||
		slices.ContainsFunc(describingAttributes, has) || isLibraryFunction(call.Name)
	return nil
}

func (in *instr) addPromises(header ir.Prototype, arguments []operand) {
	in.promise.addAttributes(header.Result)
	for i := range min(len(arguments), len(header.Parameters)) {
		arguments[i].promise.addAttributes(header.Parameters[i])
	}
}

// describingAttributes tell a compiler enough of a callee to merge, move or evaluate its calls.
var describingAttributes = []string{
	"memory", "readnone", "readonly", "writeonly", "argmemonly", "allocsize", "allockind", "nofree", "speculatable",
}

// libraryStems begin the names of the C functions that LLVM knows without any attribute.
var libraryStems = strings.Fields(`acos asin atan cbrt ceil copysign cos erf exp fabs fdim floor fma fmin fmod hypot
	ldexp log nearbyint pow rint round sin sqrt tan trunc cabs abs labs llabs ffs fls isascii isdigit toascii
	bcmp mem stp str wcs ato printf fprintf sprintf snprintf puts fputs fwrite malloc calloc realloc free`)

func isLibraryFunction(name string) bool {
	name = strings.TrimLeft(name, "_")
	return slices.ContainsFunc(libraryStems, func(stem string) bool { return strings.HasPrefix(name, stem) })
}
