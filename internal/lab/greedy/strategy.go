package greedy

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A Style says how the signs in a rule are met.
type Style string

// The styles.
const (
	// Recursive lets any value that is cheaper or neutral to negate stand for a sign.
	Recursive Style = "recursive"
	// Worklist matches and builds signs as they are written, one rule at a time.
	Worklist Style = "worklist"
)

// Accept says which steps are kept. Each value also keeps those of the values before it.
type Accept string

// The values of Accept.
const (
	Cheaper   Accept = "cheaper"   // the price falls
	Canonical Accept = "canonical" // it stays, but an instruction goes or a sign moves towards its users
	Neutral   Accept = "neutral"   // it stays, and no instruction is added; this may loop
	Uphill    Accept = "uphill"    // whatever matches
)

// accepts is indexed by the worst verdict that each allows.
var accepts = [...]Accept{cheaper: Cheaper, canonical: Canonical, neutral: Neutral, uphill: Uphill}

func (a Accept) allows(v verdict) bool { return int(v) <= slices.Index(accepts[:], a) }

const (
	// DefaultDepth is the limit in LLVM's SelectionDAG and value tracking.
	DefaultDepth = 6
	// MaxDepth keeps the work at each instruction bounded.
	MaxDepth = 64
)

// The words that an order may have besides names.
const (
	Rest    = "..."      // every rule and step that is not named, as listed
	Reverse = "reverse"  // the same, from last to first
	Shuffle = "shuffle=" // with a number after it: the same, in an order that the number fixes
)

// Settings adjust the combiner. The zero value is recursive, six deep, canonical and in listed order.
type Settings struct {
	Style  Style  `json:"style"`
	Depth  int    `json:"depth"` // how many operations a recursive negation may pass through
	Accept Accept `json:"accept"`
	// Order lists what to try, first to last, by [NameOf]. What it leaves out is not used.
	Order []string `json:"order"`
}

// WithDefaults returns s with every zero setting filled in.
func (s Settings) WithDefaults() Settings {
	s.Style, s.Depth, s.Accept = cmp.Or(s.Style, Recursive), cmp.Or(s.Depth, DefaultDepth), cmp.Or(s.Accept, Canonical)
	if len(s.Order) == 0 {
		s.Order = []string{Rest}
	}
	return s
}

// Check refuses a style, depth or acceptance that does not exist. [Compile] checks the order.
func (s Settings) Check() error {
	s = s.WithDefaults()
	switch {
	case s.Style != Recursive && s.Style != Worklist:
		return fmt.Errorf("the greedy style is %s or %s, not %q", Recursive, Worklist, s.Style)
	case !slices.Contains(accepts[:], s.Accept):
		return fmt.Errorf("greedy accepts cheaper, canonical, neutral or uphill steps, not %q", s.Accept)
	case s.Depth < 1 || s.Depth > MaxDepth:
		return fmt.Errorf("the greedy depth is from 1 to %d, not %d", MaxDepth, s.Depth)
	default:
		return nil
	}
}

// Reversed ends the name of a rule that is applied from right to left.
const Reversed = ".rev"

// NameOf names one direction of a rule.
func NameOf(r *saturate.Rewrite) string {
	if r.Reversed() {
		return r.Name + Reversed
	}
	return r.Name
}

// A fold is a rewrite, and its place in the order.
type fold struct {
	*saturate.Rewrite
	name   string
	rank   int
	levels int // of operations that it looks at: those of its pattern, and those that its facts come from
}

// A Strategy is a set of rules in order, and the settings to apply them by. It never changes, so
// goroutines may share it.
type Strategy struct {
	settings  Settings
	set       *saturate.Set
	ranks     map[string]int
	byRoot    [ir.NumOps][]*fold
	underSign map[[2]ir.Op][]*fold // those for a bare sign on the operator
}

// Compile puts a set of rules in order.
func Compile(set *saturate.Set, settings Settings) (*Strategy, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	s := &Strategy{settings: settings.WithDefaults(), set: set, underSign: map[[2]ir.Op][]*fold{}}
	if err := s.rank(); err != nil {
		return nil, err
	}
	for _, r := range set.Rewrites {
		name := NameOf(r)
		rank, used := s.ranks[name]
		if !used {
			continue
		}
		f := &fold{r, name, rank, height(r.From)}
		if r.NeedsFacts() {
			f.levels += DefaultDepth
		}
		s.byRoot[r.From.Op] = append(s.byRoot[r.From.Op], f)
		if r.From.IsSign() && r.From.Flags == 0 && r.From.Args[0].Kind == pattern.Operation {
			key := [2]ir.Op{r.From.Op, r.From.Args[0].Op}
			s.underSign[key] = append(s.underSign[key], f)
		}
	}
	return s, nil
}

func height(t *pattern.Term) (operations int) {
	for _, arg := range t.Args {
		operations = max(operations, 1+height(arg))
	}
	return operations
}

func (s *Strategy) rank() (err error) {
	var known []string
	for _, r := range s.set.Rewrites {
		known = append(known, NameOf(r))
	}
	for _, step := range s.set.Steps {
		known = append(known, step.Name)
	}
	isKnown, isNamed := setOf(known), setOf(s.settings.Order)
	s.ranks = map[string]int{}
	for _, word := range s.settings.Order {
		names := []string{word}
		if !isKnown[word] {
			names, err = expand(word, known)
			if err != nil {
				return err
			}
		}
		for _, name := range names {
			if _, ranked := s.ranks[name]; !ranked && (name == word || !isNamed[name]) {
				s.ranks[name] = len(s.ranks)
			}
		}
	}
	return nil
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// expand returns the names that a word of an order stands for, if it is not one itself.
func expand(word string, known []string) ([]string, error) {
	names := slices.Clone(known)
	switch digits, shuffles := strings.CutPrefix(word, Shuffle); {
	case word == Rest:
	case word == Reverse:
		slices.Reverse(names)
	case shuffles:
		seed, err := strconv.ParseUint(digits, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%s takes a number, not %q", Shuffle, digits)
		}
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	default:
		return nil, diag.Unknown("rule", word, known)
	}
	return names, nil
}

// step returns the name of the step in the order that takes an action on a view, or "".
func (s *Strategy) step(action rules.Action, view ir.Op) string {
	step := s.set.Step(action, view)
	if step == nil {
		return ""
	}
	if _, used := s.ranks[step.Name]; !used {
		return ""
	}
	return step.Name
}
