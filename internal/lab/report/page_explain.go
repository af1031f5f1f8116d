package report

import (
	"context"
	"reflect"
	"slices"

	"github.com/eqsat-go/eqsat/internal/lab/explain"
)

// What a page leaves out, so that one for a large module is quick to write and to open.
const (
	maxFunctions = 100
	maxChanges   = 20  // of one function
	maxSnapshots = 240 // in all
)

// A Run is what the optimizer changed in a module for one target.
type Run struct {
	Target    string
	Functions []explain.Function
}

type explanationView struct {
	Functions        []*functionView
	OmittedFunctions int
	OmittedGraphs    int

	drawings []*drawing
}

type functionView struct {
	Name     string
	Outcomes []outcomeView // by target
	Forms    []*formView

	byTarget []*explain.Function // nil where it is unchanged
	savings  []float64           // by target
}

// An outcomeView has no letter if the function is unchanged. Targets with one letter chose the same code.
type outcomeView struct {
	Letter        string
	Before, After float64
}

// A formView serves all the targets that came to the same code in the same way.
type formView struct {
	Targets        []int
	Rows           []diffRow
	Changes        []changeView
	OmittedChanges int

	function *explain.Function
}

type changeView struct {
	Number    int
	Steps     []explain.Step
	Prices    []priceView // for each of the form's targets
	Snapshots []snapshotView
}

type priceView struct {
	Target int
	Rows   []priceRow
	Total  priceRow
}

// ExplanationPage shows each function that changed on any target. It opens on the first run.
func ExplanationPage(ctx context.Context, file string, runs []Run, notices []string) (Page, error) {
	f := frame{Title: "What eqsat changed", Subject: file, Notices: notices}
	for _, run := range runs {
		f.Targets = append(f.Targets, run.Target)
	}
	all := changedFunctions(runs)
	view := explanationView{Functions: all[:min(len(all), maxFunctions)], OmittedFunctions: max(len(all)-maxFunctions, 0)}
	for target := range runs { // so that the first target has the first claim to drawings
		for _, function := range view.Functions {
			view.addOutcome(function, target)
		}
	}
	return render(ctx, "explain.html", f, view, view.drawings)
}

// changedFunctions returns them by what they save on the first target, then the second and so on.
func changedFunctions(runs []Run) (all []*functionView) {
	byName := map[string]*functionView{}
	for target, run := range runs {
		for i := range run.Functions {
			f := &run.Functions[i]
			view := byName[f.Name]
			if view == nil {
				view = &functionView{Name: f.Name, byTarget: make([]*explain.Function, len(runs)), savings: make([]float64, len(runs))}
				byName[f.Name], all = view, append(all, view)
			}
			before, after := f.Prices()
			view.byTarget[target], view.savings[target] = f, before-after
		}
	}
	slices.SortStableFunc(all, func(a, b *functionView) int { return slices.Compare(b.savings, a.savings) })
	return all
}

func (v *explanationView) addOutcome(function *functionView, target int) {
	f := function.byTarget[target]
	at := slices.IndexFunc(function.Forms, func(form *formView) bool { return cameAlike(form.function, f) })
	if at < 0 {
		at, function.Forms = len(function.Forms), append(function.Forms, v.newForm(f))
	}
	form, outcome := function.Forms[at], outcomeView{}
	form.Targets = append(form.Targets, target)
	for i := range form.Changes {
		before, after := f.Changes[i].Before, f.Changes[i].After
		price := priceView{target, priceRows(before, after), priceRow{"total", before.Total, after.Total}}
		form.Changes[i].Prices = append(form.Changes[i].Prices, price)
	}
	if f != nil {
		outcome.Letter = function.letterOf(f.After)
		outcome.Before, outcome.After = f.Prices()
	}
	function.Outcomes = append(function.Outcomes, outcome)
}

func (f *functionView) letterOf(code string) string {
	var distinct []string
	for _, chosen := range f.byTarget {
		if chosen != nil && !slices.Contains(distinct, chosen.After) {
			distinct = append(distinct, chosen.After)
		}
	}
	return string(rune('A' + slices.Index(distinct, code)))
}

func cameAlike(a, b *explain.Function) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.After == b.After && slices.EqualFunc(a.Changes, b.Changes, func(x, y explain.Change) bool {
		return slices.Equal(x.Steps, y.Steps) && reflect.DeepEqual(x.Growth, y.Growth)
	})
}

func (v *explanationView) newForm(f *explain.Function) *formView {
	if f == nil {
		return new(formView)
	}
	form := &formView{function: f, Rows: sideBySide(f.Before, f.Diff), OmittedChanges: max(len(f.Changes)-maxChanges, 0)}
	for i, change := range f.Changes[:len(f.Changes)-form.OmittedChanges] {
		form.Changes = append(form.Changes, changeView{Number: i + 1, Steps: change.Steps, Snapshots: v.draw(change.Growth)})
	}
	return form
}

// draw returns nothing once the page is full.
func (v *explanationView) draw(growth []explain.Snapshot) (views []snapshotView) {
	if len(v.drawings)+len(growth) > maxSnapshots {
		v.OmittedGraphs++
		return nil
	}
	for i, snapshot := range growth {
		view := snapshotView{snapshot, len(v.drawings), i == len(growth)-1, &drawing{dot: snapshotDOT(snapshot)}}
		views, v.drawings = append(views, view), append(v.drawings, view.Drawing)
	}
	return views
}
