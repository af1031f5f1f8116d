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
		for _, l := range r.f.locations(uses[0].record) {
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
		default:
			r.patchOperand(use.Operand, ValueRef(use.Value))
		}
	}
}

func (s Span) isWithin(outer Span) bool { return outer.Start <= s.Start && s.End <= outer.End }

// isLost reports whether a use's value is removed, with no replacement that its record may name.
func (r *renderer) isLost(use debugUse) bool {
	if !r.changes[use.Value].removed {
		return false
	}
	switch to := r.resolve(ValueRef(use.Value)); {
	case to.kind == noRef || r.typeOf(to) != use.Type:
		return true
	case to.kind == constantRef || to.kind == operandRef:
		return false
	case r.f.Instrs[use.before].Op == Phi: // LLVM allows no record there
		return true
	default:
		return !r.dominates(to, point{use.before, beforeAdditions})
	}
}

// A location is the part of a debug record that says where a variable is.
type location struct {
	values     Span // one typed value, or a !DIArgList of them
	expression Span
	isAddress  bool // of the variable, and not its value
	allowsList bool
}

// locations takes apart a debug record or a call of llvm.dbg.*.
func (f *Function) locations(record Span) []location {
	s := f.Module.scan(record)
	for s.tok != tRecord && s.tok != tGlobal {
		s.skipToken()
	}
	kind := strings.TrimPrefix(strings.TrimPrefix(string(s.bytes()), "#dbg_"), "@llvm.dbg.")
	s.next()
	switch arguments := s.arguments(); {
	case kind == "assign" && len(arguments) >= 6:
		return []location{
			{values: arguments[0], expression: arguments[2]},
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
