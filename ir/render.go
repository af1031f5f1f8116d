package ir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// splatSince is an LLVM that surely reads "splat".
const splatSince = 19

// A FunctionText is the new text of one definition. It outlives the [Function] that it came from.
type FunctionText struct {
	Text []byte // from "define" to the closing brace

	span         Span // what it replaces
	declarations []string
	nodes        []string // the definitions of new metadata
}

// A renderer turns an edit into patches to the text.
type renderer struct {
	*Edit
	dialect
	order   []int // the additions, as they will stand in the text
	names   naming
	patches []patch
	version int // an LLVM that the module's is no older than
	flow    *Flow
	out     FunctionText
	err     error // the first misuse
}

// Render returns the function's text with the changes made. It fails if the function is not
// [Function.Editable], or if the result would be invalid in its types, its dominance or its phis.
func (e *Edit) Render() (*FunctionText, error) {
	f := e.f
	r := renderer{Edit: e, version: f.leastVersion(), flow: &f.flow, out: FunctionText{span: f.Span}}
	r.dialect = dialect{f.TypeText, r.version >= splatSince || f.hasSplat && !f.Module.fixedVersion}
	if !f.Editable() {
		r.misuse("it is not editable")
	}
	f.Flow(r.flow)
	if err := r.flow.Check(); err != nil {
		return nil, err
	}
	for i := range e.added {
		r.order = append(r.order, i)
	}
	slices.SortStableFunc(r.order, func(a, b int) int { return cmp.Compare(e.added[a].before, e.added[b].before) })
	r.assignNames()
	for _, i := range r.order {
		r.insertLine(e.added[i].before, r.names.added[i]+" = "+r.additionText(&e.added[i]))
	}
	for v := range ValueID(len(f.Instrs)) {
		r.patchInstruction(v)
	}
	if r.err == nil {
		r.checkUses()
	}
	if r.err != nil {
		return nil, r.err
	}
	r.patchNames()
	r.patchDebugUses()
	out := r.out
	out.Text = applyPatches(f.Module.File.Text, f.Span, r.patches)
	return &out, nil
}

func (r *renderer) misuse(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("cannot edit @%s: %s", r.f.Definition.Name, fmt.Sprintf(format, args...))
	}
}

// leastVersion returns the version that the module is sure of, or a later one if the function's
// operators and flags need it.
func (f *Function) leastVersion() int {
	version := f.Module.sureVersion
	if f.Module.fixedVersion {
		return version
	}
	for i := range f.Instrs {
		in := &f.Instrs[i]
		version = max(version, in.Op.FirstVersion(in.Flags))
	}
	return version
}

// knownFlags leaves out the flags that the module's LLVM may not read. That is always sound.
func (r *renderer) knownFlags(op Op, flags Flags, result Type) Flags {
	if r.version < flagsSince(op) {
		return oldFlags(op, flags)
	}
	return allowedFlags(op, flags, result)
}

// refText spells a reference, or what has replaced it.
func (r *renderer) refText(ref Ref) string {
	switch resolved := r.resolve(ref); resolved.kind {
	case valueRef:
		if name := r.names.values[resolved.index]; name != "" {
			return name
		}
		return r.f.Name(ValueID(resolved.index))
	case addedRef:
		return r.names.added[resolved.index]
	case constantRef:
		return resolved.constant.text(r.hasSplat)
	case operandRef:
		return r.f.Text(resolved.operand.Span)
	}
	if ref.kind == valueRef {
		r.misuse("%s is removed without a replacement, but is still used", r.f.Name(ValueID(ref.index)))
	}
	r.misuse("an operand is missing")
	return ""
}

// operandText spells a reference that must have a type.
func (r *renderer) operandText(ref Ref, want Type) string {
	text := r.refText(ref)
	if t := r.typeOf(r.resolve(ref)); t != want && (t.IsNumber() || want.IsNumber()) {
		r.misuse("%s has type %v where %v is needed", text, t, want)
	}
	return text
}

func (r *renderer) additionText(a *addition) string {
	if a.moved {
		return r.movedText(a)
	}
	def := a.Def
	def.Flags = r.knownFlags(def.Op, def.Flags, def.Type)
	if def.Op == Phi {
		return r.phiText(def) + r.copyAttachment(def.Origin, "dbg")
	}
	types, texts := make([]Type, len(def.Args)), make([]string, len(def.Args))
	for i, arg := range def.Args {
		types[i], texts[i] = r.typeOf(r.resolve(arg)), r.refText(arg)
	}
	switch info := def.Op.Info(); {
	case !r.f.CanInsertBefore(a.before):
		r.misuse("nothing may be inserted before %q", r.f.Text(r.f.Instrs[a.before].Span))
	case info.Form == ConstantOnly || !info.Signature.Accepts(def.Type, types...):
		r.misuse("no %v takes %v and gives %v", def.Op, types, def.Type)
	case def.Op.HasImmediate() && !r.isImmediate(def.Op, types[0], def.Args[len(types)-1]):
		r.misuse("%s cannot be the last operand of %v", texts[len(types)-1], def.Op)
	case def.Op == GetElementPtr && types[1].Bits != r.f.AddressBits(types[0]),
		def.Op == PtrToInt && def.Type.Bits != r.f.AddressBits(types[0]):
		r.misuse("the integer of this %v is not as wide as its pointer", def.Op)
	case r.f.Module.Version != 0 && max(r.f.Module.Version, r.version) < info.Since:
		r.misuse("LLVM %d has no %v", r.f.Module.Version, def.Op)
	case info.Form == Intrinsic:
		if _, declared := r.f.Module.globals.find([]byte(intrinsicName(def.Op, def.Type, types))); !declared {
			r.out.declarations = append(r.out.declarations, Declaration(def.Op, def.Type, types))
		}
	}
	if r.err != nil {
		return ""
	}
	return r.format(def, types, texts) + r.attachmentsText(def)
}

// movedText returns what follows the name of a moved instruction, with the new names of its operands.
func (r *renderer) movedText(a *addition) string {
	span := r.f.Instrs[a.Origin].Span
	if !r.f.CanInsertBefore(a.before) {
		r.misuse("nothing may be moved before %q", r.f.Text(r.f.Instrs[a.before].Span))
	}
	s := r.f.Module.scan(span)
	s.next() // past the name
	s.next() // and the equals sign
	span.Start = uint32(s.start)
	return r.patchedCopy(span, func() {
		for _, use := range r.f.Operands(a.Origin) {
			if r.isTouched(use.Value) {
				r.patchOperand(use, ValueRef(use.Value))
			}
		}
	})
}

// isImmediate reports whether a reference may be the last operand of an operator that needs a constant there.
func (r *renderer) isImmediate(op Op, first Type, ref Ref) bool {
	ref = r.resolve(ref)
	switch ref.kind {
	case constantRef:
		return op.AcceptsImmediate(first, *ref.constant)
	case operandRef:
		c, ok := r.f.Constant(ref.operand)
		return ok && op.AcceptsImmediate(first, c)
	default:
		return false
	}
}

func (r *renderer) phiText(def Def) string {
	if r.f.Instrs[def.Origin].Op != Phi {
		r.misuse("%s is not a phi", r.f.Name(def.Origin))
	}
	edges := make([]string, len(def.Args))
	for i, use := range r.f.Operands(def.Origin) {
		edges[i] = "[ " + r.operandText(def.Args[i], def.Type) + ", " + r.blockName(use.From) + " ]"
	}
	return "phi" + flagWords(Phi, def.Flags) + " " + r.typeText(def.Type) + " " + strings.Join(edges, ", ")
}

func (r *renderer) attachmentsText(def Def) string {
	f := r.f
	text := r.copyAttachment(def.Origin, "dbg")
	if def.Accuracy != 0 && def.Type.IsFloat() {
		text += ", !fpmath " + f.Text(f.spellings.mentions[def.Accuracy-1])
	}
	if def.Op != Select || def.Profile == NoValue || !slices.Contains([]Op{Select, Br}, f.Instrs[def.Profile].Op) {
		return text
	}
	if profile, ok := f.attachment(def.Profile, "prof"); ok && def.SwapProfile {
		text += ", !prof " + r.swappedProfile(profile.node)
	} else {
		text += r.copyAttachment(def.Profile, "prof")
	}
	return text + r.copyAttachment(def.Profile, "unpredictable")
}

func (r *renderer) copyAttachment(from ValueID, kind string) string {
	if a, ok := r.f.attachment(from, kind); ok {
		return ", !" + kind + " " + r.f.Text(a.node)
	}
	return ""
}

// swappedProfile returns a mention of a node like the one mentioned, with its two weights exchanged.
// The new node's number depends on the old one's alone, so that functions agree on it without talking.
func (r *renderer) swappedProfile(mention Span) string {
	m := r.f.Module
	node := m.nodeText(mention)
	weights := m.weights(node)
	if len(weights) != 2 {
		return r.f.Text(mention)
	}
	first, second := weights[0].span, weights[1].span
	swapped := applyPatches(m.File.Text, node, []patch{{first, r.f.Text(second)}, {second, r.f.Text(first)}})
	if node == mention {
		return string(swapped)
	}
	name := fmt.Sprintf("!%d", m.nodeLimit()+m.scan(mention).number)
	r.out.nodes = append(r.out.nodes, name+" = "+string(swapped))
	return name
}
