package report

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/explain"
)

// What a page leaves out, so that one for a large module is quick to write and to open.
const (
	maxListed    = 2000 // functions with their prices
	maxFunctions = 100  // with their changes too
	maxSnapshots = 240  // in all
)

type explanationView struct {
	Listed           []*functionView
	Unlisted         int
	OmittedFunctions int // that change
	OmittedGraphs    int

	targets  []string
	drawings []*drawing
}

type functionView struct {
	explain.Spread
	Outcomes []outcomeView // by target
	Forms    []*formView   // none unless the page shows its changes

	savings []float64 // by target
}

// An outcomeView has no letter if the function is unchanged. Targets with one letter chose the same code.
type outcomeView struct {
	Letter        string
	Before, After float64
	Rivals        []rivalView
}

// A rivalView is the code that other targets chose, at this target's prices.
type rivalView struct {
	Letter  string
	Targets string
	Verdict string
	Rows    []priceRow // in which it differs from this target's own form
	Total   priceRow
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

// ExplanationPage prices each function on each target, and shows what changed. It opens on the first target.
func ExplanationPage(
	ctx context.Context, file string, targets []string, spreads []explain.Spread, notices []string,
) (Page, error) {
	all := bySaving(spreads)
	listed := min(len(all), maxListed)
	view := explanationView{Listed: all[:listed], Unlisted: len(all) - listed, targets: targets}
	changed := slices.DeleteFunc(slices.Clone(all), func(f *functionView) bool { return len(f.Choices[0].Prices) == 1 })
	view.OmittedFunctions = max(len(changed)-maxFunctions, 0)
	for target := range targets { // so that the first target has the first claim to drawings
		for _, function := range changed[:len(changed)-view.OmittedFunctions] {
			view.addForm(function, target)
			function.Outcomes[target].Rivals = view.rivals(function.Choices, target)
		}
	}
	f := frame{Title: "What eqsat changed", Subject: file, Targets: targets, Filter: "functions", Notices: notices}
	return render(ctx, "explain.html", f, view, view.drawings)
}

// bySaving sorts functions by what they save on the first target, then the second and so on.
func bySaving(spreads []explain.Spread) (all []*functionView) {
	for _, spread := range spreads {
		view := &functionView{Spread: spread}
		for _, choice := range spread.Choices {
			before, after := choice.Prices[0].Total, choice.Prices[choice.Form].Total
			outcome := outcomeView{Letter: letterOf(choice.Form), Before: before, After: after}
			view.Outcomes, view.savings = append(view.Outcomes, outcome), append(view.savings, before-after)
		}
		all = append(all, view)
	}
	slices.SortStableFunc(all, func(a, b *functionView) int { return slices.Compare(b.savings, a.savings) })
	return all
}

func letterOf(form int) string {
	if form == 0 {
		return ""
	}
	return string(rune('A' + form - 1))
}

// rivals says why a target did not choose what each of the others did.
func (v *explanationView) rivals(choices []explain.Choice, target int) (rivals []rivalView) {
	mine := choices[target]
	own := mine.Prices[mine.Form]
	for form, price := range mine.Prices {
		if form == 0 || form == mine.Form {
			continue
		}
		var names []string
		for other, choice := range choices {
			if choice.Form == form {
				names = append(names, v.targets[other])
			}
		}
		rivals = append(rivals, rivalView{
			Letter: letterOf(form), Targets: strings.Join(names, ", "), Verdict: verdictOn(price.Total - own.Total),
			Rows:  slices.DeleteFunc(priceRows(own, price), func(row priceRow) bool { return row.Before == row.After }),
			Total: priceRow{"total", own.Total, price.Total},
		})
	}
	return rivals
}

func verdictOn(extra float64) string {
	switch {
	case extra > 0:
		return fmt.Sprintf("would cost %s more here", number(extra))
	case extra == 0:
		return "would cost the same here"
	default:
		return fmt.Sprintf("would cost %s less here, but this target's search did not reach it", number(-extra))
	}
}

func (v *explanationView) addForm(function *functionView, target int) {
	f := function.Choices[target].Explained
	at := slices.IndexFunc(function.Forms, func(form *formView) bool { return cameAlike(form.function, f) })
	if at < 0 {
		at, function.Forms = len(function.Forms), append(function.Forms, v.newForm(f))
	}
	form := function.Forms[at]
	form.Targets = append(form.Targets, target)
	for i := range form.Changes {
		before, after := f.Changes[i].Before, f.Changes[i].After
		price := priceView{target, priceRows(before, after), priceRow{"total", before.Total, after.Total}}
		form.Changes[i].Prices = append(form.Changes[i].Prices, price)
	}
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
	form := &formView{function: f, Rows: sideBySide(f.Before, f.Diff)}
	form.OmittedChanges = max(len(f.Changes)-explain.MaxDrawnChanges, 0)
	for i, change := range f.Changes[:len(f.Changes)-form.OmittedChanges] {
		view := changeView{Number: i + 1, Steps: change.Steps, Snapshots: v.draw(change.Growth)}
		form.Changes = append(form.Changes, view)
	}
	return form
}

// draw shows the last iteration alone once the page is half full, and nothing once it is full.
func (v *explanationView) draw(growth []explain.Snapshot) (views []snapshotView) {
	if len(v.drawings) >= maxSnapshots {
		v.OmittedGraphs++
		return nil
	}
	if len(v.drawings)+len(growth) > maxSnapshots/2 {
		growth = growth[max(len(growth)-1, 0):]
	}
	for i, snapshot := range growth {
		view := snapshotView{snapshot, len(v.drawings), i == len(growth)-1, &drawing{dot: snapshotDOT(snapshot)}}
		views, v.drawings = append(views, view), append(v.drawings, view.Drawing)
	}
	return views
}
