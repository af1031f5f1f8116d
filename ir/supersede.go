package ir

import "slices"

// Supersede takes texts for m, and texts for the module that m prints with those, both by index in
// the definitions. It returns the later ones as texts for m.
func (m *Module) Supersede(earlier, later []*FunctionText) []*FunctionText {
	// A later text takes for granted whatever any earlier one declared.
	var declared []string
	for _, t := range earlier {
		if t != nil {
			declared = append(declared, t.declarations...)
		}
	}
	slices.Sort(declared)
	declared = slices.Compact(declared)

	texts := make([]*FunctionText, len(later))
	for i, t := range later {
		if t == nil {
			continue
		}
		texts[i] = &FunctionText{t.Text, m.Definitions[i].Span, slices.Concat(declared, t.declarations), t.nodes}
		if earlier[i] != nil {
			texts[i].nodes = slices.Concat(earlier[i].nodes, t.nodes)
		}
	}
	return texts
}
