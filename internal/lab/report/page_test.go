package report

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/lab/compare"
	"github.com/eqsat-go/eqsat/internal/lab/explain"
	"github.com/eqsat-go/eqsat/internal/lab/study"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

func TestNamesStayTextInDrawings(t *testing.T) {
	tooltest.Need(t, "dot")
	const name = `</svg><b>&amp;\N\"`
	graph := &study.Graph{Rules: []string{name}, Edges: []study.Edge{{From: name, Relation: study.Feeds, To: name}}}
	snapshot := explain.Snapshot{Classes: []explain.Class{{ID: 1, Name: "x", Nodes: []explain.Node{{Label: name}}}}}
	drawings := []*drawing{{dot: rulesDOT(graph, true)}, {dot: snapshotDOT(snapshot)}}
	require.NoError(t, layOut(t.Context(), drawings))
	for _, d := range drawings {
		assert.Contains(t, html.UnescapeString(string(d.SVG)), ">"+name+"</text>")
		assert.NotContains(t, d.SVG, "<b>")
	}
}

func TestSideBySide(t *testing.T) {
	long := strings.Repeat("same\n", maxUnchanged+1)
	for _, tc := range []struct {
		name, before, hunks string
		want                []diffRow
	}{
		{"two lines become one", "a\nb\nc\n", "@@ -1,3 +1,2 @@\n-a\n-b\n+x\n c\n", []diffRow{{"a", "x", true, 0}, {"b", "", true, 0}, {"c", "c", false, 0}}},
		{"a line is added", "a\r\nb", "@@ -1,1 +1,2 @@\n a\n+x\n", []diffRow{{"a", "a", false, 0}, {"", "x", true, 0}, {"b", "b", false, 0}}},
		{"a long run is skipped", long + "a\n", "@@ -14,1 +14,0 @@\n-a\n", []diffRow{{Skipped: 13}, {"a", "", true, 0}}},
	} {
		t.Run(tc.name, func(t *testing.T) { assert.Equal(t, tc.want, sideBySide(tc.before, tc.hunks)) })
	}
}

func TestALargePageSaysWhatItLeftOut(t *testing.T) {
	t.Setenv("PATH", "")
	var spreads []explain.Spread
	for i := range maxFunctions + 5 {
		change := explain.Change{Growth: make([]explain.Snapshot, 2)}
		f := &explain.Function{Changes: []explain.Change{change, change, change}}
		choice := explain.Choice{Explained: f, Form: 1, Prices: []explain.Price{{Total: float64(i)}, {}}}
		spreads = append(spreads, explain.Spread{Name: fmt.Sprint("f", i), Choices: []explain.Choice{choice}})
	}
	page, err := ExplanationPage(t.Context(), "large.ll", []string{"generic"}, spreads, nil)
	require.NoError(t, err)
	assert.Contains(t, string(page.HTML), "5 functions that save less, and 120 e-graphs")
	assert.Contains(t, string(page.HTML), "<h2><code>@f5<")
	assert.NotContains(t, string(page.HTML), "<h2><code>@f4<")
	assert.Contains(t, string(page.HTML), "@f4<")
	assert.Contains(t, page.Notice, "install Graphviz")
}

func TestALossExtendsLeftOfZero(t *testing.T) {
	chart := barChart{Bars: []bar{{value: 3}, {value: -1}}}
	chart.scale()
	assert.Equal(t, []bar{{Left: 25, Width: 75, value: 3}, {Left: 0, Width: 25, value: -1}}, chart.Bars)
}

func TestEveryCauseIsDefined(t *testing.T) {
	for _, cause := range compare.Causes() {
		assert.NotEmpty(t, meanings[cause], cause)
	}
}
