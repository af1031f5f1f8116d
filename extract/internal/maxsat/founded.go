package maxsat

import "github.com/eqsat-go/eqsat/internal/scratch"

// A founder keeps choices free of cycles, with the source pointers of answer-set solvers.
//
// Each variable that may lie on a cycle has a source: an option that is not false, and whose
// operands got their sources first. Variables that can get none support only each other, and are
// false. The search ends when every true variable has a true source.
type founder struct {
	supports []support // by variable; empty if there are no cycles
	orphans  []Var     // they may lack a source, and have not been tried
	stuck    []Var     // they lacked one when last tried
	lost     []Var

	set   []Var
	loops []loop    // in the order of the trail
	exits []literal // of all loops, end to end
}

// A support is the founder's record of an option, or of the variable that chooses among them.
type support struct {
	owner    Var   // of an option
	operands int32 // of an option: the head of a list
	missing  int32 // how many of those have no source

	users  int32 // the head of the list of options that have this operand
	source Var
	rank   int32 // above those of the operands of its source
	cyclic bool
	inSet  bool
}

// A loop is the reason why some variables became false at a place in the trail: so were its exits.
type loop struct {
	place int32
	exits span
}

func (f *founder) reset() {
	f.supports, f.orphans, f.stuck = f.supports[:0], f.orphans[:0], f.stuck[:0]
	f.loops, f.exits = f.loops[:0], f.exits[:0]
}

// Acyclic says that v may lie on a cycle, and must not be chosen on one. It must follow Choose for v.
func (s *Solver) Acyclic(v Var) {
	if len(s.supports) == 0 {
		s.supports = scratch.Zeroed(s.supports, int(s.firstOutput))
	}
	s.supports[v].cyclic = true
	s.orphans = append(s.orphans, v)
	for option := s.choices[v].lo; option < s.choices[v].hi; option++ {
		s.supports[option].owner = v
	}
}

// Operand adds an edge of the kind that must form no cycle. The option must imply the operand,
// and Acyclic must be called both for the operand and, earlier, for the option's owner.
func (s *Solver) Operand(option, operand Var) {
	s.prepend(&s.supports[option].operands, int32(operand))
	s.prepend(&s.supports[operand].users, int32(option))
	s.supports[option].missing++
}

func (f *founder) cyclic(v Var) bool { return int(v) < len(f.supports) && f.supports[v].cyclic }

// withdraw takes away the sources that rest on an option which has turned false.
func (s *Solver) withdraw(option Var) {
	s.unsource(option)
	for len(s.lost) > 0 {
		v := scratch.Pop(&s.lost)
		s.orphans = append(s.orphans, v)
		for i := s.supports[v].users; i != 0; i = s.links[i].next {
			user := Var(s.links[i].item)
			s.supports[user].missing++
			s.unsource(user)
			s.Steps++
		}
	}
}

// unsource replaces an option as a source, with one that rests on lower ranks if there is one.
func (s *Solver) unsource(option Var) {
	owner := s.supports[option].owner
	if owner == never || s.supports[owner].source != option {
		return
	}
	source := never
	for other := s.choices[owner].lo; other < s.choices[owner].hi; other++ {
		if !s.holds[other.no()] && s.supports[other].missing == 0 && s.rankOf(other) <= s.supports[owner].rank {
			source = s.better(source, other)
		}
	}
	s.Steps += int(s.choices[owner].hi-s.choices[owner].lo) / 2
	s.supports[owner].source = source
	if source == never {
		s.lost = append(s.lost, owner)
	}
}

// rankOf returns the least rank that a variable with this option as its source may have.
func (s *Solver) rankOf(option Var) (rank int32) {
	for i := s.supports[option].operands; i != 0; i = s.links[i].next {
		rank = max(rank, s.supports[s.links[i].item].rank+1)
	}
	return rank
}

func (s *Solver) needsSource(v Var) bool { return s.supports[v].source == never && !s.holds[v.no()] }

// resource gives a source to each orphan that can have one, and leaves the others in stuck.
func (s *Solver) resource() {
	for i := 0; i < len(s.orphans); i++ {
		v := s.orphans[i]
		if !s.needsSource(v) {
			continue
		}
		source := never
		for option := s.choices[v].lo; option < s.choices[v].hi; option++ {
			if s.supports[option].missing == 0 {
				source = s.better(source, option)
			}
		}
		s.Steps += 1 + int(s.choices[v].hi-s.choices[v].lo)/2
		if source == never {
			s.stuck = append(s.stuck, v)
		} else {
			s.setSource(v, source)
		}
	}
	s.orphans = s.orphans[:0]
}

func (s *Solver) setSource(v, source Var) {
	s.supports[v].source, s.supports[v].rank = source, max(int32(v), s.rankOf(source))
	for i := s.supports[v].users; i != 0; i = s.links[i].next {
		option := Var(s.links[i].item)
		user := &s.supports[option]
		user.missing--
		if user.missing == 0 && !s.holds[option.no()] && s.supports[user.owner].source == never {
			s.orphans = append(s.orphans, user.owner)
		}
		s.Steps++
	}
}

// refuteLoop makes false one set of variables that support only each other, if there is
// such a set. It reports failure if one of them is true.
func (s *Solver) refuteLoop() bool {
	s.resource()
	for len(s.stuck) > 0 && !s.needsSource(s.stuck[len(s.stuck)-1]) {
		scratch.Pop(&s.stuck)
	}
	if len(s.stuck) == 0 {
		return true
	}
	s.gatherSet(s.stuck[len(s.stuck)-1])
	why := s.addLoop()
	for _, v := range s.set {
		s.supports[v].inSet = false
	}
	for _, v := range s.set {
		if !s.imply(v.no(), why) {
			return false
		}
	}
	return true
}

// gatherSet grows a set from seed until each of its options is false or has an operand in it.
func (s *Solver) gatherSet(seed Var) {
	s.set, s.supports[seed].inSet = append(s.set[:0], seed), true
	for k := 0; k < len(s.set); k++ {
		for option := s.choices[s.set[k]].lo; option < s.choices[s.set[k]].hi; option++ {
			if s.holds[option.no()] || s.leadsIntoSet(option) {
				continue
			}
			i := s.supports[option].operands
			for s.supports[s.links[i].item].source != never {
				i = s.links[i].next
			}
			operand := Var(s.links[i].item)
			s.set, s.supports[operand].inSet = append(s.set, operand), true
		}
	}
}

func (s *Solver) leadsIntoSet(option Var) bool {
	for i := s.supports[option].operands; i != 0; i = s.links[i].next {
		if s.supports[s.links[i].item].inSet {
			return true
		}
	}
	return false
}

// addLoop records the options that lead out of the set.
func (s *Solver) addLoop() reason {
	lo := int32(len(s.exits))
	for _, v := range s.set {
		for option := s.choices[v].lo; option < s.choices[v].hi; option++ {
			if !s.leadsIntoSet(option) {
				s.exits = append(s.exits, option.yes())
			}
			s.Steps += 2
		}
	}
	s.loops = append(s.loops, loop{int32(len(s.trail)), span{lo, int32(len(s.exits))}})
	return because(byLoop, int32(len(s.loops)-1))
}

// forgetLoops drops the reasons from a place in the trail on.
func (f *founder) forgetLoops(place int32) {
	for len(f.loops) > 0 && f.loops[len(f.loops)-1].place >= place {
		f.exits = f.exits[:scratch.Pop(&f.loops).exits.lo]
	}
	f.orphans, f.stuck = append(f.orphans, f.stuck...), f.stuck[:0]
}
