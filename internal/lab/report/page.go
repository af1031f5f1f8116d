package report

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

//go:embed page
var pageFiles embed.FS

// A Page is one HTML file that needs no other.
type Page struct {
	HTML []byte
	// Notice says so if the page has tables in place of graphs.
	Notice string
}

// A frame is what every page has around its own content.
type frame struct {
	Title, Subject string
	Targets        []string // to switch between
	Filter         string   // what can be filtered by name
	Notices        []string
}

// render lays out the drawings, which content points to, and then fills in a template.
func render[Content any](
	ctx context.Context, name string, f frame, content Content, drawings []*drawing,
) (page Page, err error) {
	if err := layOut(ctx, drawings); errors.Is(err, llvmtool.ErrMissing) {
		page.Notice = "the page has tables in place of graphs; to draw them, " +
			"install Graphviz (Debian's package graphviz)"
		f.Notices = append(f.Notices, page.Notice)
	} else if err != nil {
		return page, err
	}
	// Parsing here, not at start-up, costs the other commands nothing.
	functions := template.FuncMap{"number": number, "printable": printable, "shortened": shortened, "view": address}
	files := []string{"page/frame.html", "page/page.*", "page/" + name}
	t, err := template.New("frame.html").Funcs(functions).ParseFS(pageFiles, files...)
	if err != nil {
		return page, err
	}
	var html bytes.Buffer
	err = t.Execute(&html, struct {
		frame
		Content Content
	}{f, content})
	page.HTML = html.Bytes()
	return page, err
}

// address spells some keys, each before its value, as page.js reads them after the #.
func address(words ...string) string {
	var pairs []string
	for pair := range slices.Chunk(words, 2) {
		pairs = append(pairs, pair[0]+"="+url.QueryEscape(pair[1]))
	}
	return strings.Join(pairs, "&")
}

// A drawing is a graph in DOT, and its picture once Graphviz has laid it out.
type drawing struct {
	dot string
	SVG template.HTML
}

// layOut draws every graph in one run of dot.
func layOut(ctx context.Context, drawings []*drawing) error {
	if len(drawings) == 0 {
		return nil
	}
	dot, err := llvmtool.Find("dot")
	if err != nil {
		return err
	}
	var graphs []byte
	for _, d := range drawings {
		graphs = append(graphs, d.dot...)
	}
	ctx, cancel := llvmtool.WithPatience(ctx, len(graphs))
	defer cancel()
	output, err := dot.Run(ctx, graphs, "-Tsvg")
	if err != nil {
		return err
	}
	// Graphviz escapes the text of labels, so these tags are its own and the markup can be trusted.
	documents := strings.Split(string(output), "<svg")[1:]
	if len(documents) != len(drawings) {
		return fmt.Errorf("%s drew %d of %d graphs", dot.Name(), len(documents), len(drawings))
	}
	for i, document := range documents {
		inside, _, _ := strings.Cut(document, "</svg>")
		drawings[i].SVG = template.HTML("<svg" + inside + "</svg>")
	}
	return nil
}
