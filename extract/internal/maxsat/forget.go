package maxsat

const (
	firstRoom   = 1 << 16 // words of learnt clauses
	shortClause = 8       // literals; a clause this short is never forgotten
)

// crowded reports whether the learnt clauses have outgrown their room, and slow the search down.
func (c *constraints) crowded() bool { return len(c.clauses) > int(c.given)+c.room }

// forget drops the long learnt clauses, but for the latest. It first undoes all but
// the facts, since nothing asks for their reasons.
func (s *Solver) forget() {
	s.retractAll()
	for l := range s.heads {
		s.heads[l].watches = 0
	}
	old, latest := s.clauses, int32(len(s.clauses)-s.room/4)
	s.clauses = s.clauses[:1]
	for at := int32(1); int(at) < len(old); {
		literals := old[at+headerWords:][:old[at+lengthWord]]
		if at < s.given || at > latest || len(literals) <= shortClause {
			s.addClause(literals)
		}
		at += headerWords + int32(len(literals))
	}
	s.Steps += len(s.heads)/4 + len(old)/4
	s.room = max(s.room+s.room/16, 2*(len(s.clauses)-int(s.given)))
}
