package rules

import (
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A Gate says where a rule that is not built in may be applied. Goroutines may share one.
type Gate interface {
	// Refusal says why a match must not be applied, and is empty if it may be. The answer for an
	// equivalence covers both directions. It does not keep m.
	Refusal(m *Match) string
}

// A Match is all that the truth of one application of a rule depends on.
type Match struct {
	Rule       *Rule
	Types      []ir.Type     // by type variable, of both sides
	Constants  []ir.Constant // by variable; zero for one that is not a constant variable
	Predicates pattern.Predicates
	Carried    ir.Flags // the optional flags that are passed on

	LLVMVersion      int
	FlushesDenormals bool // see [ir.Attributes]
}
