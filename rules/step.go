package rules

import (
	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A Step is a rewrite that no pattern can state, since it concerns blocks or the order of the search.
// Each is right for any operator that it accepts, so none needs a proof.
type Step struct {
	Action Action
	// Views are the operators that it applies to, where their other operands are constants.
	Views []ir.Op
}

// An Action is what a step does, as a rule file spells it.
type Action string

// The actions.
const (
	Offer        Action = "offer"         // give values these views before any rule runs
	Cross        Action = "cross"         // a view of a phi is the phi of the views of its inputs
	Place        Action = "place"         // a view may be computed in the block of each user
	SwapTargets  Action = "swap-targets"  // a branch may take the inverse of its condition
	MergeFlags   Action = "merge-flags"   // operations that differ only in flags may be one, with the common flags
	Hoist        Action = "hoist"         // an operation that several blocks have may move to their dominator
	MarkInBounds Action = "mark-inbounds" // a new offset from one accessed address to another may be inbounds

	CopyOffsets    Action = "copy-offsets"    // an access or a call may add a constant to a base in its own block
	ShareConstants Action = "share-constants" // one load of a constant may serve the blocks that it dominates
	ShareBases     Action = "share-bases"     // far fields may be reached from a second pointer into their object
	CountDown      Action = "count-down"      // a loop may end by a counter that falls by one to zero
	HideCounters   Action = "hide-counters"   // a loop's counter may be hidden from strength reduction
	WidenCounts    Action = "widen-counts"    // a loop's 32-bit count may be extended ahead of it, by its sign
	SplitBranches  Action = "split-branches"  // a branch on logic may be made to test each operand in turn
	JoinBranches   Action = "join-branches"   // or be made to test them together
	DropErrno      Action = "drop-errno"      // a call of sqrt that cannot set errno may say so
)

var actions = []Action{
	Offer, Cross, Place, SwapTargets, MergeFlags, Hoist, MarkInBounds,
	CopyOffsets, ShareConstants, ShareBases, CountDown, HideCounters, WidenCounts,
	SplitBranches, JoinBranches, DropErrno,
}

func (a Action) takesViews() bool { return a == Offer || a == Cross || a == Place }

// parseStep reads ACTION OPERATOR...
func parseStep(line *pattern.Line) (*Step, error) {
	step := &Step{Action: Action(line.Word())}
	for word := line.Word(); word != ""; word = line.Word() {
		if !step.Action.takesViews() {
			return nil, line.Errorf("%s takes no operators", step.Action)
		}
		op, err := parseView(line, word)
		if err != nil {
			return nil, err
		}
		if step.Action == Offer && op.Undoer() == ir.Unknown {
			return nil, line.Errorf("no operator undoes %v, so it cannot be offered", op)
		}
		step.Views = append(step.Views, op)
	}
	if step.Action.takesViews() && step.Views == nil {
		return nil, line.Errorf("%s needs an operator", step.Action).
			WithHelp("for example: " + string(step.Action) + " zext")
	}
	return step, nil
}

func parseView(line *pattern.Line, word string) (ir.Op, error) {
	var names []string
	for op := range ir.NumOps {
		switch {
		case !op.Pure() || op.Info().Form == ir.ConstantOnly:
		case op.String() != word:
			names = append(names, op.String())
		case op.Is(ir.Arithmetic | ir.MayTrap | ir.Nondeterministic):
			return 0, line.Errorf("%v cannot be a view: a copy of it might trap, or give another result", op)
		default:
			return op, nil
		}
	}
	return 0, line.Errorf("%v", diag.Unknown("operator", word, names))
}
