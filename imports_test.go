package eqsat

import (
	"errors"
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const modulePath = "github.com/eqsat-go/eqsat"

// mayImport lists what each package may import of this module, besides diag and scratch. A name also stands for
// the packages below it, and the longest that fits a package is its row.
// The command and the benchmarks may import anything, and nothing imports them.
var mayImport = map[string]string{
	"diag":             "",
	"ir":               "",
	"internal/scratch": "",

	// The engine knows nothing of LLVM.
	"egraph":          "egraph",
	"extract":         "egraph extract",
	"internal/engine": "egraph extract",

	// The two languages know nothing of each other, or of e-graphs.
	"internal/opt/pattern": "ir",
	"rules":                "ir internal/opt/pattern",
	"targets":              "ir internal/opt/pattern",

	// Only cost sees prices, and it never sees rules.
	"internal/opt/effort":     "",
	"internal/opt/errno":      "ir",
	"internal/opt/facts":      "ir",
	"internal/opt/code":       "egraph ir internal/check/sem internal/opt/facts internal/opt/pattern",
	"internal/opt/lift":       "ir internal/opt/code internal/opt/facts",
	"internal/opt/saturate":   "egraph ir rules internal/opt/code internal/opt/effort internal/opt/facts internal/opt/pattern",
	"internal/opt/cost":       "egraph extract ir targets internal/opt/code internal/opt/effort internal/opt/pattern",
	"internal/opt/cost/steer": "egraph ir internal/opt/code internal/opt/cost internal/opt/facts",
	"internal/opt/lower":      "egraph ir internal/opt/code",
	"internal/opt/reorder":    "ir internal/opt/code",
	"internal/opt/pipeline":   "ir rules targets internal/opt internal/tool/hostcpu",

	// The verifier never sees rules or e-graphs.
	"internal/check":        "ir rules targets internal/check internal/opt/code internal/opt/pattern internal/tool",
	"internal/check/sem":    "ir",
	"internal/check/axiom":  "ir internal/check/sem",
	"internal/check/verify": "ir internal/check/axiom internal/check/sem internal/tool/llvmtool",

	"internal/tool": "ir targets internal/tool",
	"internal/lab":  "egraph ir rules targets internal",

	"cost":     "ir targets internal/opt/pipeline",
	"examples": "egraph extract",
	".":        "ir rules targets internal",
}

// It reads imports with go/build: the test cache does not see what a go list process reads.
func TestImportsFollowTheLayers(t *testing.T) {
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		isHidden := path != "." && strings.HasPrefix(entry.Name(), ".")
		if isHidden || slices.Contains([]string{"testdata", "cmd", "bench"}, entry.Name()) {
			return filepath.SkipDir
		}
		pkg, err := build.ImportDir(path, 0)
		if _, empty := errors.AsType[*build.NoGoError](err); empty {
			return nil
		}
		checkImports(t, filepath.ToSlash(path), pkg.Imports)
		return err
	}))
}

func isWithin(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

func checkImports(t *testing.T, pkg string, imports []string) {
	t.Helper()
	row := ""
	for folder := range mayImport {
		if isWithin(pkg, folder) && len(folder) > len(row) {
			row = folder
		}
	}
	require.NotEmpty(t, row, "%s has no row in mayImport", pkg)
	allowed := append(strings.Fields(mayImport[row]), "diag", "internal/scratch")
	for _, path := range imports {
		assert.NotEqual(t, modulePath, path, "%s imports the root package", pkg)
		if ours, ok := strings.CutPrefix(path, modulePath+"/"); ok {
			isAllowed := slices.ContainsFunc(allowed, func(folder string) bool { return isWithin(ours, folder) })
			assert.True(t, isAllowed, "%s imports %s", pkg, ours)
		}
		if path == "os/exec" {
			assert.Equal(t, "internal/tool/llvmtool", pkg, "only llvmtool runs other programs")
		}
	}
}
