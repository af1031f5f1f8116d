package prove

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A standing is how far a rule can be trusted somewhere. For several places, the greatest counts.
type standing uint8

const (
	proved standing = iota
	unproved
	wrong
)

// A ruling is what is known of a rule in one situation. The cache stores it.
type ruling struct {
	Standing standing
	Why      string // unless it is proved
}

// An admission is what a quick check of a rule found. The cache stores it.
type admission struct {
	Verdict        Verdict
	Reason         string
	Counterexample *Counterexample
}

// admit returns the fault of a rule that is wrong at some usual type, or that no proof could help.
func (p *Prover) admit(ctx context.Context, rule *rules.Rule) error {
	found, err := cached(p.Cache, "admit\n"+rule.Text, func() (admission, error) {
		defer p.announce(rule.Name)()
		result := p.check(ctx, rule, usualSituations(rule), quick)
		hopeless := result.Verdict == Refuted || len(result.Checks) == 0 || objection(rule) != ""
		if !hopeless {
			return admission{}, ctx.Err()
		}
		return admission{result.Verdict, result.Reason, result.Counterexample}, ctx.Err()
	})
	result := Result{Rule: rule, Verdict: found.Verdict, Reason: found.Reason, Counterexample: found.Counterexample}
	return cmp.Or(err, result.Err())
}

// poisonMasksSince is the first LLVM in which a shuffle gives poison for an open lane of its mask.
const poisonMasksSince = 17

func hasOpenLane(c ir.Constant) bool { return c.Has(ir.Undef) || c.Has(ir.Poison) }

// rule decides on a match: by its types alone if that settles it, and otherwise with its constants too.
func (p *Prover) rule(ctx context.Context, m *rules.Match) refusal {
	known := p.memoOf(m.Rule)
	if known.shuffles && m.LLVMVersion < poisonMasksSince && slices.ContainsFunc(m.Constants, hasOpenLane) {
		return refusal{typesText(m.Types), ruling{unproved, "before LLVM 17 an open lane of a mask gives undef"}}
	}
	var buffer [128]byte
	key := appendSituation(buffer[:0], m)
	general := known.recall(key, func() (refusal, error) { return p.judge(ctx, m, false) })
	if general.Standing != unproved || !known.hasParticulars {
		return general
	}
	return known.recall(appendParticulars(key, m), func() (refusal, error) { return p.judge(ctx, m, true) })
}

// judge proves a match, or finds it in the cache. With an error it still says why not to apply it.
func (p *Prover) judge(ctx context.Context, m *rules.Match, particular bool) (refusal, error) {
	found := refusal{types: typesText(m.Types)}
	if why := beyondReach(m); why != "" {
		found.ruling = ruling{unproved, why}
		return found, nil
	}
	for _, s := range situationsOf(m, particular) {
		part, err := cached(p.Cache, s.key(m.Rule), func() (ruling, error) {
			defer p.announce(m.Rule.Name + " at " + found.types)()
			return p.decide(ctx, m.Rule, s)
		})
		if err != nil {
			found.ruling = ruling{unproved, err.Error()}
			return found, err
		}
		if part.Standing > found.Standing {
			found.ruling = part
		}
	}
	return found, nil
}

func (p *Prover) decide(ctx context.Context, rule *rules.Rule, s situation) (ruling, error) {
	limit := matchLimit
	if s.match != nil { // there may be many of these
		limit = usualLimit
	}
	result, err := p.establish(ctx, rule, []situation{s}, limit)
	switch {
	case err != nil:
		return ruling{}, err
	case result.Verdict == Proved || result.Verdict == ByAxioms || result.Verdict == NeverApplies:
		return ruling{}, nil
	case result.Verdict == Refuted:
		return ruling{wrong, "it is wrong: " + result.Counterexample.String()}, nil
	case p.Z3 == "":
		return ruling{unproved, "its proof needs Z3, and there is no z3 in PATH"}, nil
	case result.Verdict == Tested || len(result.Types(GaveUp)) > 0:
		return ruling{unproved, "Z3 gave up on its proof"}, nil
	default:
		return ruling{unproved, result.Reason}, nil
	}
}

// beyondReach says why a match has types at which nothing can be proved.
func beyondReach(m *rules.Match) string {
	for _, v := range m.Rule.Scope.Variables {
		if m.Types[v.Type].Kind == ir.Pair { // one field may be poison without the other
			return "the prover does not model a variable of this type"
		}
	}
	for _, t := range m.Types {
		switch lanesMatter := t.IsVector() && needsVectors(m.Rule); {
		case t.Kind == ir.PPCFP128 || t.Kind == ir.Opaque || t.Kind == ir.Void:
			return "the prover does not model this type"
		case t.IsNumber() && t.Bits > maxWidth:
			return fmt.Sprintf("the prover's limit is %d bits", maxWidth)
		case lanesMatter && t.Scalable:
			return "its proof depends on the count of lanes, which is not known"
		case lanesMatter && t.Lanes > maxLanes:
			return fmt.Sprintf("the prover's limit is %d lanes", maxLanes)
		}
	}
	return ""
}

// situationsOf returns what must be proved for a match. If the rule keeps to its lanes, that is the
// rule on scalars, once for each lane's constants if those are to count.
func situationsOf(m *rules.Match, particular bool) []situation {
	s := situation{types: slices.Clone(m.Types), nsz: earlyNSZ}
	s.flushes = m.FlushesDenormals && dependsOnDenormalMode(m.Rule)
	if m.LLVMVersion > rules.LastOldNSZ {
		s.nsz = lateNSZ
	}
	byLane := !needsVectors(m.Rule)
	for i, t := range s.types {
		if t.Kind == ir.Pointer {
			t = t.WithElement(widePointer)
		}
		if byLane {
			t = t.Element()
		}
		s.types[i] = t
	}
	s.types = s.types.withAddresses(m.Rule)
	if !particular {
		return []situation{s}
	}
	lanes := 1
	for _, c := range m.Constants {
		if byLane {
			lanes = max(lanes, len(c.Lanes))
		}
	}
	all := make([]situation, lanes)
	for lane := range all {
		s.match = &particulars{slices.Clone(m.Constants), m.Predicates, m.Carried}
		for v, c := range m.Constants {
			if byLane && len(c.Lanes) > 0 {
				c = ir.NewConstant(c.Type.Element(), c.Lane(lane))
			}
			s.match.constants[v] = undefAsPoison(c)
		}
		all[lane] = s
	}
	return all
}

// undefAsPoison respells a constant. Only a shuffle's mask is matched with undef, which there means poison.
func undefAsPoison(c ir.Constant) ir.Constant {
	c.Lanes = slices.Clone(c.Lanes)
	for i := range c.Lanes {
		if c.Lanes[i].State == ir.Undef {
			c.Lanes[i].State = ir.Poison
		}
	}
	return c
}

// key names a rule in a situation, for the cache.
func (s situation) key(rule *rules.Rule) string {
	key := fmt.Sprintf("prove\n%s\n%#v %d %t", rule.Text, s.types, s.nsz, s.flushes)
	if s.match == nil {
		return key
	}
	key += fmt.Sprintf("\n%v %d", s.match.predicates, s.match.carried)
	for _, c := range s.match.constants {
		key += fmt.Sprint("\n", c.Lanes)
	}
	return key
}

// typesText names the types of a match for a user, to whom a condition's i1 says nothing.
func typesText(types []ir.Type) string {
	var names []string
	for _, t := range types {
		name := t.String()
		if t.Element() != ir.Bool && t.Kind != ir.Pair && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return cmp.Or(strings.Join(names, "/"), types[0].String())
}
