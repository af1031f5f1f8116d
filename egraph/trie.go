package egraph

import "math/bits"

// A register holds a class while matching or building. Register 0 holds the
// zero ID, and stands for "none".
type register uint8

type registers [numRegisters]ID

const rootRegister register = 1

// numRegisters is all that a register can name, so indexing needs no check.
const numRegisters = 256

// A test is what one operator of a pattern asks of a node.
type test struct {
	kind  kind
	data  uint32
	mask  uint32 // the bits of data that must match
	arity uint8
	same  [inline]register // where set, the operand must equal this register
}

// A step tries each node of a class against a test, and loads the operands of
// those that pass into registers. Steps form a trie: patterns that begin alike
// share their work, and a pattern costs nothing until its prefix has matched.
type step struct {
	test
	wideSame []register // test.same, for a wide node
	out      register   // receives the first operand
	depth    uint8
	naive    bool // whether a Naive rule ends here or below
	id       int32
	accepts  []int32       // rules that end here
	only     *compiledRule // the rule that ends here, if no other ends here or below
	forks    []fork
	joins    []*step // steps that begin a clause in any class
	join     int32   // of such a step, its index in RuleSet.joins
	key      register
	parent   *step
	nextKind *step // the first step of the next kind that has the same bit
	sibling  *step // the next step of the same kind
}

// A fork holds the steps that search the class in one register.
type fork struct {
	class  register
	mask   uint64  // the bits of the steps' kinds
	onward uint64  // the bits of those for which an old node can still lead to a match
	steps  []*step // for each bit of mask, in order: the first step of the first kind
}

func (k kind) bit() uint64 { return 1 << (k % 64) }

func (f *fork) rank(bit uint64) int { return bits.OnesCount64(f.mask & (bit - 1)) }

// A join asks the index for all nodes of a kind, ordered by one operand.
type join struct {
	kind    kind
	operand int // -1 if no operand is known beforehand
}

// An instruction adds one node of a right side, and puts its class in the next register.
type instruction struct {
	head head
	data uint32
	args [inline]register
}

// complete fills in what is known only once the trie is whole.
func (s *RuleSet) complete() {
	for _, parent := range s.steps {
		if parent.final() && len(parent.accepts) == 1 {
			parent.only = &s.rules[parent.accepts[0]]
		}
		for i := range parent.forks {
			parent.forks[i].markOnward()
		}
	}
}

func (f *fork) markOnward() {
	for _, first := range f.steps {
		for ; first != nil; first = first.nextKind {
			for s := first; s != nil; s = s.sibling {
				if s.naive || !s.final() {
					f.onward |= s.kind.bit()
				}
			}
		}
	}
}

func (s *step) final() bool { return len(s.forks)+len(s.joins) == 0 }
