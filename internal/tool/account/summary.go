package account

import (
	"cmp"
	"maps"
	"slices"

	"github.com/eqsat-go/eqsat/internal/tool/llccheck"
)

// A Summary is the sum of a build's records.
type Summary struct {
	Files     int     `json:"files"`
	Functions int     `json:"functions"`
	Saving    float64 `json:"saving"` // by the cost model

	// CheckedFiles is how many the code generator judged. The sizes are of their changed functions.
	CheckedFiles int           `json:"checkedFiles"`
	Before       llccheck.Size `json:"before"`
	After        llccheck.Size `json:"after"`
	Undone       int           `json:"undone"`

	Seconds      float64 `json:"seconds"`
	AddedSeconds float64 `json:"addedSeconds"`

	Changed  []Function `json:"changed"`  // the greatest saving first
	Rules    []Rule     `json:"rules"`    // the most used first
	Straight []Skipped  `json:"straight"` // by reason
}

// A Rule is one that some change rests on.
type Rule struct {
	Name      string `json:"name"`
	Functions int    `json:"functions"`
}

// A Skipped is a source that went straight to the compiler.
type Skipped struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
}

// Sum adds up records. Their order does not matter.
func Sum(records []Record) Summary {
	records = slices.SortedFunc(slices.Values(records), func(a, b Record) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Output, b.Output))
	})
	s := Summary{Files: len(records), Changed: []Function{}, Straight: []Skipped{}}
	for _, record := range records {
		s.add(record)
	}
	slices.SortStableFunc(s.Changed, func(a, b Function) int {
		return cmp.Or(cmp.Compare(b.instructionsSaved(), a.instructionsSaved()), cmp.Compare(b.Saving, a.Saving))
	})
	slices.SortStableFunc(s.Straight, func(a, b Skipped) int { return cmp.Compare(a.Reason, b.Reason) })
	s.Rules = rulesOf(s.Changed)
	return s
}

func (s *Summary) add(record Record) {
	s.Functions += record.Functions
	s.Undone += record.Undone
	s.Seconds += record.Seconds
	s.AddedSeconds += record.AddedSeconds
	if record.Checked {
		s.CheckedFiles++
	}
	if record.Straight != "" {
		s.Straight = append(s.Straight, Skipped{record.Source, record.Straight})
	}
	for _, f := range record.Changed {
		f.Source = record.Source
		s.Changed = append(s.Changed, f)
		s.Saving += f.Saving
		s.Before, s.After = s.Before.Plus(f.Before), s.After.Plus(f.After)
	}
}

func (f Function) instructionsSaved() int { return f.Before.Instructions - f.After.Instructions }

func rulesOf(functions []Function) []Rule {
	uses := map[string]int{}
	for _, f := range functions {
		for _, name := range f.Rules {
			uses[name]++
		}
	}
	rules := []Rule{}
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		rules = append(rules, Rule{name, uses[name]})
	}
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(b.Functions, a.Functions) })
	return rules
}
