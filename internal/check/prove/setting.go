package prove

import (
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A setting fixes all that a program leaves open but its inputs.
type setting struct {
	predicates  pattern.Predicates
	carried     ir.Flags
	environment sem.Environment
}

// settingsOf returns every setting that can give the programs of a trial another meaning, the plainest first.
func settingsOf(programs []*program) []setting {
	var steps []step
	for _, p := range programs {
		steps = append(steps, p.steps...)
	}
	p := programs[0]
	var optional, matters, onResults, alwaysOnResults ir.Flags = 0, ir.Poisoning | ir.NSZ, 0, 0
	recasts, ordersZeros := false, false
	for _, s := range steps {
		optional |= s.carried
		recasts = recasts || s.op == ir.Recast
		ordersZeros = ordersZeros || sem.HeedsZeroOrder(s.op)
		if s.kind == fusionStep {
			matters |= ir.Contract
		}
		if s.typ.IsFloat() {
			onResults, alwaysOnResults = onResults|s.carried, alwaysOnResults|s.flags
		}
	}
	all := []setting{{}}
	all[0].environment.LateNSZ = p.nsz == lateNSZ
	if p.match != nil {
		all[0].predicates, all[0].carried = p.match.predicates, p.match.carried&optional
	} else {
		for i, variable := range p.rule.Scope.Predicates {
			all = withPredicates(all, i+1, variable)
		}
		for flag := range eachFlag(optional & matters) {
			all = doubled(all, func(s *setting) bool { s.carried |= flag; return true })
		}
	}
	mayBeBig := recasts && !p.rule.NeedsLittleEndian
	all = doubled(all, func(s *setting) bool { s.environment.BigEndian = true; return mayBeBig })
	all = doubled(all, func(s *setting) bool { s.environment.OrderedZeros = true; return ordersZeros })
	return doubled(all, func(s *setting) bool {
		s.environment.LateNSZ = true
		return p.nsz == eitherNSZ && !p.rule.OldNSZ && (alwaysOnResults | onResults&s.carried).Has(ir.NSZ)
	})
}

func withPredicates(settings []setting, number int, variable pattern.PredicateVariable) []setting {
	var all []setting
	for _, s := range settings {
		for _, predicate := range ir.Predicates(variable.Op) {
			if variable.Allowed.Has(predicate) {
				s.predicates.Set(number, predicate)
				all = append(all, s)
			}
		}
	}
	return all
}

// doubled appends a changed copy of each setting for which the change matters.
func doubled(settings []setting, change func(*setting) bool) []setting {
	for _, s := range settings {
		if change(&s) {
			settings = append(settings, s)
		}
	}
	return settings
}
