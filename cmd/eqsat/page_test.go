package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

// The names would end a script, an SVG or a DOT string, or be expanded by Graphviz, if they were markup.
const (
	markupName   = `</script><b>&amp;\"`
	markupValue  = `%"</svg><b>&lt;\5CN]]>"`
	markupModule = `define float @"</script><b>&amp;\5C\22"(float %x, float %y, float %z) {
  %n = fneg float %x
  ` + markupValue + ` = fmul float %n, %y
  %r = fadd float %z, ` + markupValue + `
  ret float %r
}`
)

const reviews = "../../examples/reviews/"

// longName is longer than any line of a page.
var longName = strings.Repeat("_ZN9namespace", 30)

var loopModule = `define i32 @least(ptr %p, i32 %bound, i1 %again) {
entry:
  %start = xor i32 %bound, -1
  br label %loop
loop:
  %most = phi i32 [ %start, %entry ], [ %next, %loop ]
  %element = load volatile i32, ptr %p
  %inverted = xor i32 %element, -1
  %next = call i32 @llvm.umax.i32(i32 %most, i32 %inverted)
  br i1 %again, label %loop, label %exit
exit:
  %result = xor i32 %next, -1
  ret i32 %result
}
define i32 @` + longName + `(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}`

func TestPagesInABrowser(t *testing.T) {
	tooltest.Need(t, "dot")
	tab := newTab(t)
	write := func(name, text string) string {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	markup, loop := write("markup.ll", markupModule), write("loop.ll", loopModule)
	notRule := write("not.rules", "mine: (not (urem x y)) => (sub -1 (urem x y))")
	explain := func(file string) []string { return []string{"explain", "-only", "signs", "-target", "x86-64", file} }
	compare := []string{
		"compare", "-only", "signs", "-no-llvm", "-target", "all",
		markup, reviews + "extra-use.ll", reviews + "depth-limit.ll",
	}
	for _, tc := range []struct {
		name      string
		env, args []string
		check     func(*testing.T, browser)
	}{
		{"names stay text", nil, explain(markup), checkMarkup},
		{"without Graphviz", []string{"PATH="}, explain(markup), checkTables},
		{"links and places", nil, explain(reviews + "depth-limit.ll"), checkPlaces},
		{"drawings", nil, explain(reviews + "depth-limit.ll"), checkDrawings},
		{"phis and long names", nil, explain(loop), checkLoop},
		{"a file's rules", nil, []string{"rules", "graph", "../../examples/tutorial/folds.rules"}, checkRules},
		{"steps", nil, []string{"rules", "graph", notRule}, checkSteps},
		{"compare", nil, compare, checkComparison},
	} {
		t.Run(tc.name, func(t *testing.T) { tc.check(t, openPage(tab, t, tc.env, tc.args...)) })
	}
}

func target(name string) string { return `#targets label:has([value="` + name + `"])` }

func checkMarkup(t *testing.T, b browser) {
	assert.Equal(t, []string{"@" + markupName}, b.visible(".function h2"))
	assert.Equal(t, []string{"E-graph"}, b.visible("b"))
	assert.Contains(t, b.visible(".changed td:first-child"), "  %n = fneg float %x")
	assert.Contains(t, b.visible(".changed td:last-child"), "  %r = fsub float %z, %eq.0")
	assert.Contains(t, b.visible("svg text"), markupValue)
	assert.Contains(t, b.visible("svg text"), "✓ (fmul %x %y)")

	b.click(".growth label")
	assert.Contains(t, b.visible("svg text"), "(fneg %x)")
	assert.NotContains(t, b.visible("svg text"), "✓ (fmul %x %y)")

	b.click("#overview .name a")
	b.click(target("amdgpu")) // it negates an operand for nothing
	b.open(b.fragment())
	assert.Equal(t, []string{"@" + markupName}, b.visible(".addressed h2"))
	assert.Equal(t, []string{"amdgpu", "2, unchanged"}, b.visible(".current"))
	assert.Empty(t, b.visible(".diff"))
	assert.Contains(t, b.visible(".unchanged")[0], "at a cost of 2")
	assert.Regexp(t, "^Form A, of x86-64.*, would cost the same here$", b.visible(".rival h3")[0])
}

func checkTables(t *testing.T, b browser) {
	assert.Contains(t, b.visible(".notice")[0], "install Graphviz")
	assert.Empty(t, b.visible("svg"))
	assert.Contains(t, b.visible(".classes .chosen"), "✓ (fmul %x %y)")
	b.click(".classes a")
	assert.Len(t, b.visible("tr.addressed"), 1)
}

func checkPlaces(t *testing.T, b browser) {
	const last = "main > section:last-of-type"
	name := b.visible(last + " h2")[0][1:]
	b.click(target("amdgpu"))
	b.click(`#overview [data-name="` + name + `"] .name a`)
	assert.Equal(t, "#target=amdgpu&function="+name, b.fragment())

	b.open(b.fragment())
	assert.Equal(t, "amdgpu", b.visible(".current")[0])
	assert.InDelta(t, 8, b.top(last), 1)
	for _, other := range []string{"x86-64", "riscv64", "amdgpu", "aarch64"} {
		b.click(target(other))
		assert.Equal(t, other, b.visible(".current")[0])
		assert.InDelta(t, 8, b.top(last), 1, other)
	}

	b.filter("PROD")
	assert.Equal(t, []string{"@product", "@product"}, b.visible("#overview .name, .function h2"))
}

func checkDrawings(t *testing.T, b browser) {
	const maximum, product = `.function[data-name="maximum"] `, `.function[data-name="product"] `
	assert.Greater(t, len(b.visible(maximum+".growth label")), 2)
	drawn := strings.Join(b.visible(maximum+"svg text"), "\n")
	assert.Equal(t, 4, strings.Count(drawn, "✓ (smin "), drawn)
	assert.Equal(t, 3, strings.Count(drawn, "✓ (umax "), drawn)
	assert.NotContains(t, b.visible(maximum + ".snapshot p")[0], "no room")
	result := b.measure(shown(maximum+"svg text") + `.filter(e => e.textContent === "%r").map(e => {
		const frame = e.closest(".drawing").getBoundingClientRect();
		return (e.getBoundingClientRect().y - frame.y) / frame.height;
	})[0]`)
	assert.InDelta(t, 0.5, result, 0.45, "the result is out of the frame")

	assert.Greater(t, b.measure("Math.min(..."+shown("svg text")+".map(e => e.getBoundingClientRect().height))"), 10.0)
	assert.Positive(t, b.measure(shown(product+".drawing")+".map(e => (e.scrollLeft = 100, e.scrollLeft))[0]"))
	assert.Zero(t, b.measure("document.documentElement.scrollWidth - document.documentElement.clientWidth"))
}

func checkLoop(t *testing.T, b browser) {
	assert.Contains(t, b.visible("svg text"), "(phi %start %next)")
	// Graphviz titles an edge by its ends, and a box by its class.
	assert.Equal(t, 2.0, b.measure(`(() => {
		const phi = `+shown("svg text")+`.find(e => e.textContent === "(phi %start %next)");
		const from = phi.closest(".node").querySelector("title").textContent + ":n0-";
		const edges = [...phi.closest("svg").querySelectorAll(".edge > title")];
		return edges.filter(e => e.textContent.startsWith(from)).length;
	})()`))

	assert.Equal(t, []string{"@least", "@" + longName}, b.visible("#overview .name"))
	assert.Equal(t, "1, unchanged", b.visible("#overview .current")[2])
	assert.Less(t, b.measure(shown("#overview .name code")+"[1].getBoundingClientRect().right"), 1280.0)
}

func checkRules(t *testing.T, b browser) {
	assert.Empty(t, b.visible(".rule"))
	b.click(`#rules a[href="#rule=factor-lshr"]`)
	b.open(b.fragment())
	assert.Equal(t, []string{"factor-lshr"}, b.visible(".rule h2"))
	assert.Contains(t, b.visible(".rule .undoes + td a"), "spread-lshr")
	b.click(`#overview svg a[*|href="#rule=spread-lshr"]`)
	assert.Equal(t, []string{"spread-lshr"}, b.visible(".rule h2"))

	b.filter("spread-lshr")
	assert.Equal(t, []string{"spread-lshr"}, b.visible("#rules .name"))
}

func checkSteps(t *testing.T, b browser) {
	b.filter("not-phi")
	b.click("#rules .name a")
	assert.Equal(t, []string{"not-phi"}, b.visible(".rule h2"))
	assert.Contains(t, b.visible(".rule .feeds + td a"), "mine")
}

func checkComparison(t *testing.T, b browser) {
	assert.Subset(t, b.visible("#side-by-side tr:first-child a"), []string{"all", "x86-64", "amdgpu"})
	assert.Contains(t, b.visible("#meanings th"), "depth limit")
	b.click(target("x86-64"))
	differing := []string{"@two_uses", "@" + markupName, "@one_use", "@product", "@maximum"}
	assert.ElementsMatch(t, differing, b.visible(".name code"))
	assert.Empty(t, b.visible("b"))

	b.click(`.causes a[title="depth limit"]`)
	assert.ElementsMatch(t, []string{"@product", "@maximum"}, b.visible(".name code"))
	assert.InDelta(t, 8, b.top("#functions"), 1)
	assert.Empty(t, b.visible(".diff"))

	b.click(`[data-name="product"] .name a`)
	b.open(b.fragment())
	assert.Equal(t, []string{"greedy changes nothing", "extraction"}, b.visible(".code h3"))
	assert.Contains(t, b.visible(".changed td:first-child"), "  %r = fneg float %v8")

	b.click(`a[data-view="only=greedy+saves+0%2C+extraction+1"] circle`)
	assert.Contains(t, b.visible(".name code"), "@two_uses")
	assert.NotContains(t, b.visible(".name code"), "@one_use")
	b.filter("two")
	assert.Equal(t, []string{"@two_uses"}, b.visible(".name code"))
}
