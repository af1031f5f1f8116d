package pairs

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
)

// A fold is what a pair says, at the pair's own types.
type fold struct {
	name   string
	file   diag.File
	offset int // of the source function

	left, right *term
	equivalence bool
	conditions  [][]*term // alternatives, each a list of comparisons; there is at least one
	defined     []string  // the variables that the pair takes to be neither undef nor poison
	leftOut     []string  // what the pair has and the fold lacks
}

func (f *fold) errorf(format string, args ...any) *diag.Error {
	err := f.file.Errorf(f.offset, format, args...)
	if len(f.leftOut) > 0 {
		return err.WithHelp("the rule leaves out " + strings.Join(f.leftOut, ", and "))
	}
	return err
}

func (f *fold) leaveOut(what string) {
	if !slices.Contains(f.leftOut, what) {
		f.leftOut = append(slices.Clip(f.leftOut), what)
	}
}

// terms returns every subterm of the sides and the conditions, in the order of the text.
func (f *fold) terms() []*term {
	var all []*term
	for _, root := range slices.Concat([]*term{f.left, f.right}, slices.Concat(f.conditions...)) {
		all = slices.AppendSeq(all, root.all())
	}
	return all
}

// rewrite returns a copy of f with [term.rewrite] applied to each of its terms, in the order of the text.
func (f *fold) rewrite(replace func(*term) *term) *fold {
	copied := *f
	copied.left = f.left.rewrite(replace)
	copied.right = f.right.rewrite(replace)
	copied.conditions = make([][]*term, len(f.conditions))
	for i, all := range f.conditions {
		for _, t := range all {
			copied.conditions[i] = append(copied.conditions[i], t.rewrite(replace))
		}
	}
	return &copied
}

// clone returns a copy of f in which no term has two parents.
func (f *fold) clone() *fold { return f.rewrite(func(*term) *term { return nil }) }

// substitute returns a copy of f with a term in place of a variable.
func (f *fold) substitute(name string, by *term) *fold {
	return f.rewrite(func(t *term) *term {
		if t.isVariable() && t.word == name {
			return by
		}
		return nil
	})
}

// require adds a condition to every alternative.
func (f *fold) require(condition *term) {
	for i, all := range f.conditions {
		f.conditions[i] = append(slices.Clip(all), condition)
	}
}

// text spells what follows a rule's name, with notes on some terms and further conditions.
func (f *fold) text(notes map[*term]string, further ...string) string {
	arrow := " => "
	if f.equivalence {
		arrow = " <=> "
	}
	var alternatives []string
	for _, all := range f.conditions {
		var texts []string
		for _, t := range all {
			texts = append(texts, t.text(notes))
		}
		alternatives = append(alternatives, strings.Join(append(texts, further...), " and "))
	}
	sides := f.left.text(notes) + arrow + f.right.text(notes)
	if slices.Contains(alternatives, "") {
		return sides
	}
	return sides + " if " + strings.Join(alternatives, " or ")
}

func (f *fold) String() string { return f.text(nil) }
