package egraph

import (
	"errors"
	"fmt"
)

// A Rule says that whatever matches LHS equals RHS.
//
// Matching is semi-naive: a match is offered again only if one of its nodes, or
// a fact about one of its classes, has changed. If and Apply may therefore
// depend on the match and on analyses; a rule that reads more than that must
// set Naive, or have its client call [Graph.Touch].
type Rule struct {
	Name string
	LHS  Term
	// Also lists further patterns that must match with the same variables.
	Also []Clause
	// If, when set, must approve of each match.
	If func(g *Graph, m *Match) bool
	// RHS is added and merged with the matched class, unless Apply is set.
	RHS Term
	// Apply makes a computed rewrite. It may add nodes and merge classes.
	Apply func(g *Graph, m *Match)
	// Subsume hides the root node of each applied match from later iterations.
	Subsume bool
	// Naive offers every match in every iteration.
	Naive bool
}

// A Clause of a multi-pattern requires that variable Var names a class which
// holds Pattern. If nothing earlier binds the variable, any class will do.
type Clause struct {
	Var     int
	Pattern Term
}

// A Match is one occurrence of a rule's left side, in the graph as it was when
// the iteration began. It is valid only during the call that receives it.
type Match struct {
	Rule int  // index in the slice given to Compile
	Root ID   // the class that holds LHS
	Vars []ID // by variable; canonical when the call begins
	// Nodes holds the node matched by each operator of LHS, then of each
	// clause, in preorder. Earlier matches may have retired some.
	Nodes []NodeID
}

// A RuleSet is a compiled list of rules. It never changes, so any number of
// goroutines may share it.
type RuleSet struct {
	rules  []compiledRule
	start  step    // forks into the roots of all patterns
	steps  []*step // by step.id; parents come before their children
	kinds  []kind  // by head
	heads  []head  // by kind
	joins  []join
	height int  // the most operators on a way down any rule's patterns
	seeks  bool // whether any step knows its first operand beforehand
}

// A kind numbers the heads that patterns mention. Zero is any other head.
type kind uint32

type compiledRule struct {
	index     int
	varRegs   []register // by variable
	nodeSteps []uint8    // by operator in preorder, the depth of its step
	last      *step

	// A plain rule calls nothing and needs no Match, so a builder can apply it.
	plain  bool
	build  []instruction
	result register // of build

	Rule
}

// size returns the length of a match in a batch, with or without its nodes.
func (r *compiledRule) size(withNodes bool) int {
	if withNodes {
		return 2 + len(r.varRegs) + len(r.nodeSteps)
	}
	return 2 + len(r.varRegs)
}

// MaxPatternSize is the most operators and variables, counting every
// occurrence, that one side of a rule may have.
const MaxPatternSize = 120

// A RuleError says why a rule cannot be compiled.
type RuleError struct {
	Rule int // index in the slice given to Compile
	Name string
	Err  error
}

func (e *RuleError) Error() string { return fmt.Sprintf("rule %s: %v", e.Name, e.Err) }
func (e *RuleError) Unwrap() error { return e.Err }

// Compile prepares rules for matching. Any error is a [*RuleError].
func Compile(rules ...Rule) (*RuleSet, error) {
	set := &RuleSet{rules: make([]compiledRule, len(rules)), heads: []head{0}}
	c := compiler{set: set}
	for i := range rules {
		set.rules[i].Rule, set.rules[i].index = rules[i], i
		if err := rules[i].validate(); err != nil {
			return nil, &RuleError{i, rules[i].Name, err}
		}
		c.compile(i)
	}
	set.markOnward()
	return set, nil
}

// Len returns the number of rules.
func (s *RuleSet) Len() int { return len(s.rules) }

// Name returns the name of rule i.
func (s *RuleSet) Name(i int) string { return s.rules[i].Name }

func (s *RuleSet) kindOf(h head) kind {
	if int(h) < len(s.kinds) {
		return s.kinds[h]
	}
	return 0
}

// A census is what validation needs to know about one side of a rule.
type census struct {
	size       int
	vars       [MaxPatternSize]bool
	outOfRange bool
}

func (c *census) count(t *Term) {
	c.size++
	switch {
	case t.Op >= MaxOp || t.variable < 0 || t.variable >= MaxPatternSize:
		c.outOfRange = true
	case t.form == variable:
		c.vars[t.variable] = true
	}
	for i := 0; i < len(t.Operands) && c.size <= MaxPatternSize; i++ {
		c.count(&t.Operands[i])
	}
}

func (r *Rule) validate() error {
	var left, right census
	left.count(&r.LHS)
	bare := r.LHS.form == variable
	for i := range r.Also {
		named := Var(r.Also[i].Var)
		left.count(&named)
		left.count(&r.Also[i].Pattern)
		bare = bare || r.Also[i].Pattern.form == variable
	}
	right.count(&r.RHS)
	switch {
	case bare:
		return errors.New("a pattern cannot be a bare variable")
	case max(left.size, right.size) > MaxPatternSize:
		return fmt.Errorf("a side has more than %d operators and variables", MaxPatternSize)
	case left.outOfRange || right.outOfRange:
		return errors.New("an operator or variable number is out of range")
	case !r.RHS.exact():
		return errors.New("the right side must give every payload")
	}
	for v := range right.vars {
		if right.vars[v] && !left.vars[v] {
			return fmt.Errorf("variable %d appears only on the right side", v)
		}
	}
	return nil
}
