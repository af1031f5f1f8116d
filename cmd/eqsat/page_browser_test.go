package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

func newTab(t *testing.T) context.Context {
	// The defaults already turn off the first-run dialog, syncing and background networking.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(string(tooltest.Need(t, "chromium"))), chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(2*time.Minute),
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
	url string
}

// openPage has eqsat write a page, and opens that as a file.
func openPage(tab context.Context, t *testing.T, env []string, args ...string) browser {
	page := filepath.Join(t.TempDir(), "page.html")
	command := exec.CommandContext(t.Context(), "eqsat", append(args, "-html", page)...)
	command.Env = append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	b := browser{t, tab, (&url.URL{Scheme: "file", Path: filepath.ToSlash(page)}).String()}
	b.open("")
	assert.Zero(t, b.measure(`document.querySelectorAll("[src], link").length`), "the page needs another file")
	return b
}

// open loads the page afresh, with a fragment such as "#function=f".
func (b browser) open(fragment string) {
	require.NoError(b.t, chromedp.Run(b.tab, chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+fragment)))
}

func (b browser) evaluate(script string) (texts []string) {
	require.NoError(b.t, chromedp.Run(b.tab, chromedp.Evaluate(script, &texts)))
	return texts
}

func (b browser) measure(script string) (figure float64) {
	require.NoError(b.t, chromedp.Run(b.tab, chromedp.Evaluate(script, &figure)))
	return figure
}

func (b browser) fragment() string { return b.evaluate("[location.hash]")[0] }

// shown is a script for the elements that a selector matches and that are not hidden.
func shown(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.getClientRects().length)", selector)
}

// visible returns the text of each element that a selector matches and a reader can see.
func (b browser) visible(selector string) []string {
	return b.evaluate(shown(selector) + ".map(e => e.textContent)")
}

// top returns how far below the page's header the first such element starts.
func (b browser) top(selector string) float64 {
	return b.measure(shown(selector)+"[0].getBoundingClientRect().top") - b.measure(shown("header")+"[0].offsetHeight")
}

// click uses the mouse, as a reader would, and waits for the page to follow its address.
func (b browser) click(selector string) {
	require.NotEmpty(b.t, b.visible(selector), selector)
	var at [2]float64
	middle := `(e => {
		if (!e.closest("header")) e.scrollIntoView({block: "center", inline: "center"});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(` + shown(selector) + "[0])"
	require.NoError(b.t, chromedp.Run(b.tab, chromedp.Evaluate(middle, &at)))
	awaited := func(p *runtime.EvaluateParams) *runtime.EvaluateParams { return p.WithAwaitPromise(true) }
	const script = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
	twoFrames := chromedp.Evaluate(script, nil, awaited)
	require.NoError(b.t, chromedp.Run(b.tab, chromedp.MouseClickXY(at[0], at[1]), twoFrames))
}

func (b browser) filter(text string) {
	require.NoError(b.t, chromedp.Run(b.tab, chromedp.SendKeys("#filter", text, chromedp.ByQuery)))
}
