package egraph

import "math"

// never is the horizon of a rule that sits out an iteration.
const never stamp = math.MaxUint32

// A horizon tells a matcher what is news: a match counts only if one of its
// nodes is stamped at or after it.
type horizon struct {
	all    stamp
	byRule []stamp // with byStep, replaces all when rules are scheduled apart
	byStep []stamp // the earliest among the rules that pass through a step
}

func (h *horizon) ofStep(s *step) stamp {
	switch {
	case len(h.byStep) > 0:
		return h.byStep[s.id]
	case s.naive:
		return 0
	}
	return h.all
}

func (h *horizon) ofRule(r *compiledRule) stamp {
	switch {
	case len(h.byRule) > 0:
		return h.byRule[r.index]
	case r.Naive:
		return 0
	}
	return h.all
}

// spread derives the horizons of steps from those of rules.
func (h *horizon) spread(set *RuleSet) {
	for i := range h.byStep {
		h.byStep[i] = never
	}
	for i := range set.rules {
		for s := set.rules[i].last; s != &set.start; s = s.parent {
			h.byStep[s.id] = min(h.byStep[s.id], h.byRule[i])
		}
	}
}
