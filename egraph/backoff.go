package egraph

// BackOff is a scheduler that keeps explosive rules, such as associativity,
// from crowding out the rest. A rule with more than Matches new matches in an
// iteration applies none, and sits out that iteration and Ban more. Both numbers
// double each time it does. No match is lost: a run that ends saturated has
// applied them all.
type BackOff struct {
	Matches int
	Ban     int
}

// A schedule is the state of the back-off scheduler, empty if there is none.
type schedule struct {
	runner *Runner
	rules  []ruleSchedule
}

type ruleSchedule struct {
	since       stamp // its horizon when it next runs
	bannedUntil int   // the last iteration that it sits out
	bans        int
	allowance   int // matches left in this iteration
}

func (s *schedule) reset(r *Runner) {
	s.runner, s.rules = r, s.rules[:0]
	if r.BackOff != nil {
		s.rules = resized(s.rules, r.set.Len())
		clear(s.rules)
	}
}

// floor lowers a horizon to that of the rule which has sat out longest.
func (s *schedule) floor(horizon stamp) stamp {
	for i := range s.rules {
		horizon = min(horizon, s.rules[i].since)
	}
	return horizon
}

// plan decides which rules run in this iteration, by counting their matches.
func (s *schedule) plan(r *Runner) {
	if len(s.rules) == 0 {
		return
	}
	h := &r.horizon
	h.byRule, h.byStep = resized(h.byRule, len(s.rules)), resized(h.byStep, len(r.set.steps))
	for i := range s.rules {
		rule := &s.rules[i]
		rule.allowance = rule.scaled(max(r.BackOff.Matches, 1))
		h.byRule[i] = rule.since
		if rule.bannedUntil >= r.report.Iterations {
			h.byRule[i] = never
		}
	}
	h.spread(r.set)
	r.matcher.sink = s
	r.matcher.search(r.index.groups)
	for i := range s.rules {
		if h.byRule[i] != never && !r.set.rules[i].Naive {
			s.rules[i].since = r.graph.clock
		}
	}
}

// scaled doubles n for each ban so far, up to a size that no run reaches.
func (r *ruleSchedule) scaled(n int) int {
	const ceiling = 1 << 30
	return int(min(int64(min(n, ceiling))<<min(r.bans, 30), ceiling))
}

// deliver counts matches. A ban takes effect at once, to cut the search short.
func (s *schedule) deliver(b batch) bool {
	r := s.runner
	for rest := b; len(rest) > 0; {
		compiled := &r.set.rules[rest[0]]
		rest = rest[compiled.size(r.matcher.withNodes(compiled)):]
		rule := &s.rules[compiled.index]
		rule.allowance--
		if rule.allowance == -1 {
			rule.bannedUntil = r.report.Iterations + rule.scaled(max(r.BackOff.Ban, 0))
			rule.bans++
			r.horizon.byRule[compiled.index] = never
			r.horizon.spread(r.set)
			if r.RuleStats {
				r.report.Rules[compiled.index].Bans++
			}
		}
	}
	return !r.canceled()
}

// liftBans lets every rule run again, and reports whether any sat out the
// iteration: while one does, a quiet iteration is not saturation.
func (s *schedule) liftBans(iteration int) bool {
	lifted := false
	for i := range s.rules {
		lifted = lifted || s.rules[i].bannedUntil >= iteration
		s.rules[i].bannedUntil = 0
	}
	return lifted
}
