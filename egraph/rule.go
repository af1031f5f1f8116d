package egraph

import "fmt"

// A Rule says that whatever matches LHS equals RHS. Variables that were read
// from text go by name, so its terms may be read apart.
//
// Matching is semi-naive: a match is offered again only if one of its nodes, or
// a fact about one of its classes, has changed. If and Apply may therefore
// depend on the match and on analyses; a rule that reads more than that must
// set Naive, or have its client call [Graph.Touch].
type Rule struct {
	Name string
	// LHS may be a bare variable, which matches every class in every iteration.
	LHS Term
	// Also lists further patterns that must match with the same variables.
	Also []Clause
	// If, when set, must approve of each match.
	If func(g *Graph, m *Match) bool
	// RHS is added and merged with the matched class, unless Apply is set.
	// A rule must have one of the two.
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

	name name // of Var, if the clause was read from text
}

func (c *Clause) variable() Term {
	v := Var(c.Var)
	v.name = c.name
	return v
}

// A Match is one occurrence of a rule's left side, in the graph as it was when
// the iteration began. It is valid only during the call that receives it.
type Match struct {
	Rule int // index in the slice given to Compile
	Root ID  // the class that holds LHS
	// Vars is indexed by variable, which for text is in order of first appearance.
	// The IDs are canonical when the call begins. [Match.Var] finds one by name.
	Vars []ID
	// Nodes holds the node matched by each operator of LHS, then of each
	// clause, in preorder. Earlier matches may have retired some.
	Nodes []NodeID

	names    []name // of Vars; empty if none has one
	operands []ID   // room for those of a condition
}

// decode reads a match, with its nodes, as a batch holds it.
func (m *Match) decode(g *Graph, rule *compiledRule, words []uint32) {
	m.Rule, m.Root, m.names = rule.index, g.class[words[1]], rule.names
	m.Vars, m.Nodes = m.Vars[:0], m.Nodes[:0]
	for _, v := range words[2:rule.size(false)] {
		m.Vars = append(m.Vars, g.class[v])
	}
	for _, n := range words[rule.size(false):] {
		m.Nodes = append(m.Nodes, NodeID(n))
	}
}

// A RuleSet is a compiled list of rules. It never changes, so any number of
// goroutines may share it.
type RuleSet struct {
	rules     []compiledRule
	start     step    // forks into the roots of all patterns
	steps     []*step // by step.id; parents come before their children
	kinds     []kind  // by head
	heads     []head  // by kind
	joins     []join
	height    int  // the most operators on a way down any rule's patterns
	registers int  // the most that a builder needs for one match
	seeks     bool // whether any step knows its first operand beforehand
}

// A kind numbers the heads that patterns mention. Zero is any other head.
type kind uint32

type compiledRule struct {
	index     int
	varRegs   []register // by variable
	nodeSteps []uint8    // by operator in preorder, the depth of its step
	names     []name     // by variable; empty if none has one
	last      *step

	buildable bool // whether a builder can add its right side
	plain     bool // buildable, and without a condition: it needs no Match
	build     []instruction
	result    register // of build

	Rule
}

// size returns the length of a match in a batch, with or without its nodes.
func (r *compiledRule) size(withNodes bool) int {
	if withNodes {
		return 2 + len(r.varRegs) + len(r.nodeSteps)
	}
	return 2 + len(r.varRegs)
}

// registers returns how many a builder needs for a match: one for none, then the variables and the nodes.
func (r *compiledRule) registers() int { return 1 + len(r.varRegs) + len(r.build) }

// reason names the rule in explanations.
func (r *compiledRule) reason() string {
	if r.Name == "" {
		return fmt.Sprintf("(rule %d)", r.index)
	}
	return r.Name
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
		r := &set.rules[i]
		r.Rule, r.index = rules[i], i
		if err := r.validate(); err != nil {
			return nil, &RuleError{i, rules[i].Name, err}
		}
		c.compile(i)
	}
	set.complete()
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
