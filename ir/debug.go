package ir

import (
	"slices"
	"strconv"
	"strings"
)

// patchDebugUses keeps the debug records true. One that named a removed value names its replacement,
// or else computes the value from others, or else says poison.
func (r *renderer) patchDebugUses() {
	for uses := r.f.debugUses; len(uses) > 0; {
		count := 1
		for count < len(uses) && uses[count].record == uses[0].record {
			count++
		}
		r.patchRecord(uses[:count])
		uses = uses[count:]
	}
}

func (r *renderer) patchRecord(uses []debugUse) {
	var salvaged []Span
	if slices.ContainsFunc(uses, r.isLost) {
		for _, l := range r.locations(uses[0].record) {
			if r.salvage(l, uses) {
				salvaged = append(salvaged, l.values)
			}
		}
	}
	for _, use := range uses {
		switch {
		case !r.isTouched(use.Value), slices.ContainsFunc(salvaged, use.Span.isWithin):
		case r.isLost(use):
			r.patchOperand(use.Operand, ConstantRef(NewConstant(use.Type, Lane{State: Poison})))
			if len(uses) == 1 {
				r.postpone(use)
			}
		default:
			r.patchOperand(use.Operand, ValueRef(use.Value))
		}
	}
}

func (s Span) isWithin(outer Span) bool { return outer.Start <= s.Start && s.End <= outer.End }

// isLost reports whether a use's value is removed, with no replacement that its record may name.
func (r *renderer) isLost(use debugUse) bool {
	return r.changes[use.Value].removed && !r.canName(termOf(use.Operand), use.before)
}

// canName reports whether a record before some instruction may name a value, or what has replaced it.
func (r *renderer) canName(t term, before ValueID) bool {
	switch to := r.resolve(t.Ref); {
	case to.kind == noRef || to != t.Ref && r.typeOf(to) != t.Type:
		return false
	case to.kind == constantRef || to.kind == operandRef:
		return true
	case r.f.Instrs[before].Op == Phi: // LLVM allows no record there
		return false
	default:
		return r.dominates(to, point{before, beforeAdditions})
	}
}

// postpone repeats a record whose value is now computed further down its block, just after that.
// It must not overtake another record of the same variable.
func (r *renderer) postpone(use debugUse) {
	f, to := r.f, r.resolve(ValueRef(use.Value))
	kind, arguments := f.recordParts(use.record)
	if to.kind != addedRef || r.typeOf(to) != use.Type || kind != "value" || len(arguments) < 3 {
		return
	}
	before := r.added[to.index].before
	if before < use.before || f.Instrs[before].Block != f.Instrs[use.before].Block || f.Instrs[before].leads {
		return
	}
	if r.isReassigned(arguments[1], Span{use.record.End, f.Instrs[before].Span.Start}) {
		return
	}
	r.insertLine(before, r.patchedCopy(use.record, func() { r.patchOperand(use.Operand, to) }))
}

// isReassigned reports whether a stretch of the text may hold a record of a variable. A long stretch is
// taken to, which keeps the time linear.
func (r *renderer) isReassigned(variable, stretch Span) bool {
	const longStretch = 1 << 14
	name := r.f.Module.scan(variable)
	if name.tok != tNode || stretch.End-stretch.Start > longStretch {
		return true
	}
	for s := r.f.Module.scan(stretch); s.tok != tEOF; s.next() {
		if s.tok == tNode && s.number == name.number {
			return true
		}
	}
	return false
}

// A location is the part of a debug record that says where a variable is.
type location struct {
	values     Span // one typed value, or a !DIArgList of them
	expression Span
	isAddress  bool // of the variable, and not its value
	allowsList bool
}

// recordParts takes apart a debug record or a call of llvm.dbg.*.
func (f *Function) recordParts(record Span) (kind string, arguments []Span) {
	s := f.Module.scan(record)
	for s.tok != tRecord && s.tok != tGlobal {
		s.skipToken()
	}
	kind = strings.TrimPrefix(strings.TrimPrefix(string(s.bytes()), "#dbg_"), "@llvm.dbg.")
	s.next()
	return kind, s.arguments()
}

// assignedListsSince is the first LLVM whose assignment records may have a !DIArgList.
const assignedListsSince = 17

func (r *renderer) locations(record Span) []location {
	switch kind, arguments := r.f.recordParts(record); {
	case kind == "assign" && len(arguments) >= 6:
		return []location{
			{values: arguments[0], expression: arguments[2], allowsList: r.version >= assignedListsSince},
			{values: arguments[4], expression: arguments[5], isAddress: true},
		}
	case kind == "value" && len(arguments) >= 3:
		return []location{{values: arguments[0], expression: arguments[2], allowsList: true}}
	case kind == "declare" && len(arguments) >= 3:
		return []location{{values: arguments[0], expression: arguments[2], isAddress: true}}
	default:
		return nil
	}
}

// arguments passes a list in parentheses, and returns its items without any leading "metadata".
func (s *scanner) arguments() (items []Span) {
	if !s.accept(tOpenParen) {
		return nil
	}
	for !s.accept(tCloseParen) && s.tok != tEOF {
		s.acceptWord("metadata")
		start := s.start
		for s.tok != tComma && s.tok != tCloseParen && s.tok != tEOF {
			s.skipToken()
		}
		items = append(items, Span{uint32(start), uint32(max(start, s.previous))})
		s.accept(tComma)
	}
	return items
}

// items returns the arguments of a node such as !DIArgList(…), or false if it is of another kind.
func (m *Module) items(mention Span, kind string) ([]Span, bool) {
	s := m.scan(m.nodeText(mention))
	if !s.acceptWord(kind) {
		return nil, false
	}
	return s.arguments(), true
}

// An expression is a DIExpression in three parts.
type expression struct {
	body         formula // with the values that it reads spelled out as DW_OP_LLVM_arg
	isStackValue bool
	fragment     []string
}

// expression reads a DIExpression, unless its meaning depends on where its value is.
func (f *Function) expression(mention Span) (e expression, ok bool) {
	items, ok := f.Module.items(mention, "!DIExpression")
	var words []string
	for _, item := range items {
		words = append(words, f.Text(item))
	}
	if i := slices.Index(words, "DW_OP_LLVM_fragment"); i >= 0 {
		words, e.fragment = words[:i], words[i:]
	}
	if i := slices.Index(words, "DW_OP_stack_value"); i >= 0 {
		words, e.isStackValue = words[:i], true
	}
	if len(words) > 0 && !strings.HasPrefix(words[0], "DW_OP_") ||
		slices.Contains(words, "DW_OP_LLVM_entry_value") || slices.Contains(words, "DW_OP_LLVM_implicit_pointer") {
		return e, false
	}
	e.body = words
	if !slices.Contains(words, argumentOp) {
		e.body = slices.Concat(argument(0), words)
	}
	return e, ok
}

// salvage rewrites a location that has lost a value, so that its expression computes the value from
// those that remain. It reports whether it did.
func (r *renderer) salvage(l location, uses []debugUse) bool {
	isLostHere := func(use debugUse) bool { return use.Span.isWithin(l.values) && r.isLost(use) }
	e, ok := r.f.expression(l.expression)
	if !ok || !slices.ContainsFunc(uses, isLostHere) {
		return false
	}
	s := newSalvager(r, uses[0].before)
	isPlain := len(e.body) == len(argument(0))
	body := substitute(e.body, s.items(l.values, uses, !isPlain))
	if body == nil || len(s.values) == 0 {
		return false
	}
	// An expression that was more than its value, and no stack value, gives an address. It still does.
	isComputed := len(body) > len(argument(0))
	isStackValue := e.isStackValue || isPlain && isComputed && !l.isAddress
	values := s.values[0]
	switch isSingle := body[0] == argumentOp && !slices.Contains(body[1:], argumentOp) && len(s.values) == 1; {
	case isSingle:
		body = body[len(argument(0)):]
	case l.allowsList && isStackValue:
		values = "!DIArgList(" + strings.Join(s.values, ", ") + ")"
	default:
		return false
	}
	if isStackValue {
		body = append(body, "DW_OP_stack_value")
	}
	r.replaceWord(l.values, values)
	r.replace(l.expression, "!DIExpression("+strings.Join(append(body, e.fragment...), ", ")+")")
	return true
}

// substitute puts a formula in place of each DW_OP_LLVM_arg. It returns nil if one is missing.
func substitute(body formula, arguments []formula) (result formula) {
	for i := 0; i < len(body); i++ {
		if body[i] != argumentOp || i+1 == len(body) {
			result = append(result, body[i])
			continue
		}
		i++
		n, err := strconv.ParseUint(body[i], 10, 16)
		if err != nil || int(n) >= len(arguments) || arguments[n] == nil {
			return nil
		}
		result = append(result, arguments[n]...)
	}
	return result
}
