package scan

import (
	"cmp"
	"slices"
	"strings"
)

// mergeCauses makes one of the causes whose examples rest on the same rules, or are the same rewrite
// but for types and constants. Of those, the one that got furthest with LLVM stands for the rest.
func (s *Scan) mergeCauses() {
	slices.SortStableFunc(s.causes, func(a, b *cause) int { return further(b.Verdict, a.Verdict) })
	byRules, byShape := map[string]*cause{}, map[string]*cause{}
	for _, c := range s.causes {
		rules := strings.Join(c.Rules, " ")
		c.sameAs = cmp.Or(byRules[rules], byShape[c.shape])
		if c.sameAs == nil {
			byRules[rules], byShape[c.shape] = c, c
		}
	}
	s.causes = slices.DeleteFunc(s.causes, func(c *cause) bool { return c.sameAs != nil })
	for k, c := range s.kinds {
		if c != nil && c.sameAs != nil {
			s.kinds[k] = c.sameAs
		}
	}
}

// rank gives each miss its places, and sorts them all.
func (s *Scan) rank() *Result {
	for _, m := range s.modules {
		for _, f := range m.functions {
			s.addPlaces(m, f)
		}
		if m.notice != "" {
			s.result.Notices = append(s.result.Notices, m.notice)
		}
	}
	s.result.Misses = []*Miss{}
	for _, c := range s.causes {
		if c.Verdict == NoSaving && c.Saving > 0 {
			c.Verdict = Confirmed
		}
		slices.SortStableFunc(c.Places, func(a, b Place) int { return b.Saving - a.Saving })
		s.result.Misses = append(s.result.Misses, &c.Miss)
	}
	slices.SortStableFunc(s.result.Misses, func(a, b *Miss) int {
		return cmp.Or(further(b.Verdict, a.Verdict), b.Saving-a.Saving, cmp.Compare(b.Estimate, a.Estimate))
	})
	if at := slices.IndexFunc(s.result.Misses, func(m *Miss) bool { return m.Verdict == Refused }); at >= 0 {
		first := s.result.Misses[at]
		s.result.Notices = append(s.result.Notices, "on the example of "+first.Rewrite+", "+first.Refusal)
	}
	return &s.result
}

func (s *Scan) addPlaces(m *scanned, f function) {
	placed := map[*cause]bool{}
	for _, r := range f.regions {
		s.result.Regions++
		c := s.kinds[r.kind]
		if c == nil {
			s.result.Unreduced++
			continue
		}
		c.Estimate += r.saving
		if !placed[c] {
			placed[c] = true
			c.Saving += f.savings[c]
			c.Places = append(c.Places, Place{Origin{m.name, f.name, r.source}, f.savings[c]})
		}
	}
}
