package gym

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/extract"
)

const sample = `{
	"root_eclasses": ["top"],
	"nodes": {
		"pair": {"op": "+", "eclass": "top", "children": ["dear", "dear"], "cost": -0.5},
		"dear": {"op": "x", "eclass": "leaf", "children": [], "cost": 2e1},
		"gone": {"op": "y", "eclass": "leaf", "cost": 0, "subsumed": true},
		"unit": {"op": "z", "eclass": "leaf"}
	},
	"class_data": {"top": {"type": "int"}}
}`

func gzipped(t testing.TB, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}

func parse(text string) (*Graph, error) { return Parse(diag.File{Name: "g.json", Text: []byte(text)}) }

func TestEveryWayToSaveAFileGivesTheSameChoice(t *testing.T) {
	for name, text := range map[string]string{
		"plain":           sample,
		"gzip":            gzipped(t, sample),
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + sample,
	} {
		t.Run(name, func(t *testing.T) {
			g, err := parse(text)
			require.NoError(t, err)
			r := new(extract.Solver).Solve(&g.Problem, extract.Options{})
			assert.InDelta(t, 0.5, r.Cost, 0)
			choice, err := g.FormatChoice(r.Choice)
			require.NoError(t, err)
			assert.JSONEq(t, `{"top": "pair", "leaf": "unit"}`, string(choice))
		})
	}
}

func TestFaults(t *testing.T) {
	const notFinite = `g.json:5:3: error: the cost of node "dear" is not a finite number`
	for _, tc := range []struct{ name, old, new, want string }{
		{"empty file", sample, "", "g.json:1:1: error: unexpected end of JSON input"},
		{"not an object", sample, " []", "g.json:1:2: error: an e-graph must be an object"},
		{"trailing text", sample, "{} x", "g.json:1:4: error: invalid character 'x' after top-level value"},
		{"deep nesting", `"int"`, strings.Repeat("[", 20_000), "exceeded max depth"},
		{"truncated gzip", sample, gzipped(t, sample)[:40], "cannot decompress g.json: unexpected EOF"},
		{"no roots", `["top"]`, "[]", "g.json:1:1: error: the e-graph has no roots"},
		{"roots not an array", `["top"]`, `"top"`, `g.json:2:19: error: "root_eclasses" must be an array`},
		{"numeric root", `["top"]`, `[1]`, "g.json:2:20: error: an ID must be a string"},
		{"dangling root", `["top"]`, `["top", "pair"]`, `g.json:2:27: error: root "pair" is the class of no node`},
		{"dangling child", `"dear"]`, `"lost"]`,
			`g.json:4:3: error: node "pair" has the child "lost", but no node has that ID`},
		{"class as child", `"dear"]`, `"leaf"]`, "help: children are node IDs, not class IDs"},
		{"numeric child", `"dear"]`, `7]`, `g.json:4:3: error: "children" of node "pair" must be an array of strings`},
		{"node twice", `"unit"`, `"dear"`, `g.json:7:3: error: node "dear" is defined twice`},
		{"node not an object", `{"op": "z", "eclass": "leaf"}`, "3",
			`g.json:7:3: error: node "unit" must be an object`},
		{"no class", `"z", "eclass": "leaf"`, `"z"`, `g.json:7:3: error: node "unit" has no "eclass"`},
		{"NaN", "2e1", "NaN", "g.json:5:65: error: NaN is not a finite number"},
		{"minus infinity", "2e1", "-Infinity", "g.json:5:66: error: Infinity is not a finite number"},
		{"overflowing cost", "2e1", "1e999", notFinite},
		{"cost whose sums may overflow", "2e1", "-1e300", notFinite},
		{"null cost", "2e1", "null", notFinite},
		{"quoted cost", "2e1", `"inf"`, notFinite},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := parse(strings.Replace(sample, tc.old, tc.new, 1))
			assert.ErrorContains(t, err, tc.want)
		})
	}
}

func TestGunzipStopsAtItsLimit(t *testing.T) {
	packed := []byte(gzipped(t, strings.Repeat(" ", 2<<20)))
	_, err := gunzip(packed, 2<<20)
	require.NoError(t, err)
	_, err = gunzip(packed, 1<<20)
	assert.EqualError(t, err, "it is larger than the limit of 1 MiB")
}

// Whatever parses either has a choice or a root to blame.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add(gzipped(f, sample))
	f.Add(`{"nodes": {"a": {"eclass": "A", "children": ["a"]}}, "root_eclasses": ["A"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		g, err := parse(text)
		if err != nil {
			require.NotEmpty(t, err.Error())
			return
		}
		r := new(extract.Solver).Solve(&g.Problem, extract.Options{Steps: 10_000})
		if !r.Found {
			require.ErrorContains(t, g.Unextractable(r.Blocked), "cannot be extracted")
			return
		}
		require.LessOrEqual(t, r.Bound, r.Cost)
		_, err = g.FormatChoice(r.Choice)
		require.NoError(t, err)
	})
}
