package main

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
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

func TestPagesInABrowser(t *testing.T) {
	tooltest.Need(t, "dot")
	tab := newTab(t)
	module := filepath.Join(t.TempDir(), "in.ll")
	require.NoError(t, os.WriteFile(module, []byte(markupModule), 0o600))

	t.Run("explain", func(t *testing.T) {
		b := openPage(tab, t, nil, "explain", "-target", "x86-64", module)
		assert.Equal(t, []string{"@" + markupName}, b.visible("#function-0 h2"))
		assert.Equal(t, []string{"E-graph"}, b.visible("b"))
		assert.Contains(t, b.visible(".changed td:first-child"), "  %n = fneg float %x")
		assert.Contains(t, b.visible(".changed td:last-child"), "  %r = fsub float %z, %eq.0")
		assert.Contains(t, b.visible("svg text"), markupValue)
		assert.Contains(t, b.visible("svg text"), "✓ (fmul %x %y)")

		b.click(".growth label")
		assert.Contains(t, b.visible("svg text"), "(fneg %x)")
		assert.NotContains(t, b.visible("svg text"), "✓ (fmul %x %y)")

		b.click("#targets label:nth-child(3)") // AMDGPU negates an operand for nothing
		assert.Equal(t, []string{"amdgpu", "unchanged"}, b.visible(".current"))
		assert.Empty(t, b.visible(".diff"))
	})

	t.Run("explain without Graphviz", func(t *testing.T) {
		b := openPage(tab, t, []string{"PATH="}, "explain", "-target", "x86-64", module)
		assert.Contains(t, b.visible(".notice")[0], "install Graphviz")
		assert.Empty(t, b.visible("svg"))
		assert.Contains(t, b.visible(".classes .chosen"), "✓ (fmul %x %y)")
		b.click(".snapshot:not([hidden]) .classes a")
		assert.Len(t, b.visible("tr:target"), 1)
	})

	t.Run("rules graph", func(t *testing.T) {
		b := openPage(tab, t, nil, "rules", "graph", "../../examples/tutorial/folds.rules")
		assert.Empty(t, b.visible(".rule"))
		b.click(`#overview svg a[*|href="#rule-factor-lshr"]`)
		assert.Equal(t, []string{"factor-lshr"}, b.visible(".rule h2"))
		assert.Contains(t, b.visible(".rule svg text"), "spread-lshr")
		assert.Equal(t, []string{"spread-lshr", "spread-lshr"}, b.visible(".rule .undoes + td a"))
	})

	t.Run("compare", func(t *testing.T) {
		b := openPage(tab, t, nil, "compare", "-no-llvm", "-target", "all", module, "../../examples/reviews/extra-use.ll")
		b.click("#targets label:nth-child(6)") // x86-64
		assert.Equal(t, []string{"@two_uses", "@" + markupName, "@one_use"}, b.visible(".functions code"))
		assert.Empty(t, b.visible("b"))
		assert.Equal(t, []string{"greedy", "2", "extraction", "3"}, b.visible(".bars span")[:4])
		assert.Equal(t, []string{"greedy saves 0, extraction 1; functions: 1"}, b.visible("circle.extraction"))
	})
}

func newTab(t *testing.T) context.Context {
	// The defaults already turn off the first-run dialog, syncing and background networking.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(string(tooltest.Need(t, "chromium"))), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WindowSize(1280, 900))
	ctx, stopWaiting := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stopWaiting)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(closeBrowser)
	tab, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	require.NoError(t, chromedp.Run(tab))
	return tab
}

type browser struct {
	t   *testing.T
	tab context.Context
}

// openPage has eqsat write a page, and opens that as a file.
func openPage(tab context.Context, t *testing.T, env []string, args ...string) browser {
	page := filepath.Join(t.TempDir(), "page.html")
	command := exec.CommandContext(t.Context(), "eqsat", append(args, "-html", page)...)
	command.Env = append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NoError(t, chromedp.Run(tab, chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(page)}).String())))
	b := browser{t, tab}
	assert.Empty(t, b.evaluate(`[...document.querySelectorAll("[src], link")].map(e => e.outerHTML)`), "the page needs another file")
	return b
}

func (b browser) evaluate(script string) (texts []string) {
	require.NoError(b.t, chromedp.Run(b.tab, chromedp.Evaluate(script, &texts)))
	return texts
}

// visible returns the text of each element that a selector matches and a reader can see.
func (b browser) visible(selector string) []string {
	return b.evaluate("[...document.querySelectorAll('" + selector + "')].filter(e => e.getClientRects().length).map(e => e.textContent)")
}

func (b browser) click(selector string) {
	require.NotEmpty(b.t, b.visible(selector), selector)
	require.NoError(b.t, chromedp.Run(b.tab, chromedp.Click(selector, chromedp.ByQuery)))
}
