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

// mayImport lists, for each package, the packages of this module that it may import besides diag.
// The command and the benchmarks may import any, and nothing imports them.
var mayImport = map[string]string{
	"diag": "",

	"egraph":                   "",
	"internal/engine/workload": "egraph",
	"examples/calculus":        "egraph",
	"examples/lambda":          "egraph",

	"extract/internal/maxsat": "",
	"extract":                 "egraph extract/internal/maxsat",
	"internal/engine/gym":     "extract",

	"ir": "",

	"internal/check/sem":              "ir",
	"internal/check/irtext":           "ir",
	"internal/check/axiom":            "ir internal/check/sem",
	"internal/tool/llvmtool":          "",
	"internal/tool/llvmtool/tooltest": "internal/tool/llvmtool",
	"internal/check/verify":           "ir internal/check/axiom internal/check/sem internal/tool/llvmtool",
	"internal/check/fuzz/irgen":       "ir internal/check/instance internal/check/sem internal/opt/pattern",
	"internal/check/fuzz":             "ir targets internal/check/fuzz/irgen internal/tool/llvmtool internal/check/verify",

	"internal/opt/facts":   "ir",
	"internal/opt/pattern": "ir",
	"internal/opt/code":    "egraph ir internal/check/sem internal/opt/pattern",
	"rules":                "internal/opt/code egraph ir internal/opt/pattern",

	"targets": "ir internal/opt/pattern",
	"cost":    "internal/opt/code egraph extract ir internal/opt/pattern targets",

	"internal/opt/lift":     "internal/opt/code cost ir internal/opt/pattern rules targets",
	"internal/opt/lower":    "internal/opt/code egraph ir",
	"internal/opt/pipeline": "internal/opt/code cost ir rules targets internal/opt/lift internal/opt/lower internal/tool/hostcpu",

	"internal/lab/greedy":  "internal/opt/code egraph ir internal/opt/pattern rules internal/opt/pipeline",
	"internal/lab/compare": "internal/opt/code ir rules targets internal/lab/greedy internal/opt/lift internal/tool/llvmtool internal/tool/machine internal/opt/pipeline",
	"examples/reviews":     "",
	"internal/lab/loops":   "internal/opt/code ir internal/opt/pattern rules targets internal/lab/greedy internal/opt/pipeline",
	"internal/lab/report":  "internal/lab/scan internal/lab/study internal/lab/explain internal/lab/loops internal/lab/compare internal/tool/llvmtool",

	"internal/lab/explain": "internal/opt/code cost egraph ir rules internal/opt/lift internal/opt/pipeline internal/check/verify",
	"internal/lab/study":   "internal/opt/code egraph ir internal/check/sem internal/opt/pattern rules internal/lab/explain internal/opt/pipeline internal/check/prove",
	"internal/lab/pairs":   "ir rules internal/check/prove internal/opt/pattern",
	"internal/lab/scan":    "internal/opt/code ir internal/lab/explain internal/tool/llvmtool internal/tool/machine internal/opt/pipeline",

	"internal/check/prove": "ir internal/check/axiom internal/check/instance internal/check/irtext internal/check/sem internal/opt/pattern rules internal/tool/llvmtool internal/tool/outfile",

	"internal/tool/outfile":   "",
	"internal/tool/bitcode":   "internal/tool/llvmtool",
	"internal/tool/hostcpu":   "internal/tool/llvmtool",
	"internal/tool/infile":    "",
	"internal/tool/account":   "internal/tool/infile internal/tool/llccheck internal/tool/outfile",
	"internal/tool/launcher":  "internal/tool/infile internal/tool/llvmtool",
	"internal/check/instance": "internal/check/irtext internal/opt/code ir internal/opt/pattern",
	"internal/tool/machine":   "targets internal/tool/llvmtool",
	"internal/tool/llccheck":  "ir internal/tool/llvmtool internal/tool/machine",
	"internal/tool/remarks":   "internal/tool/llccheck",

	".": "ir rules targets internal/lab/greedy internal/opt/lift internal/opt/pipeline internal/check/prove internal/check/verify",
}

// It reads imports with go/build: the test cache does not see what a go list process reads.
func TestImportsFollowTheLayers(t *testing.T) {
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if slices.Contains([]string{".git", "testdata", "cmd", "bench"}, entry.Name()) {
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

func checkImports(t *testing.T, pkg string, imports []string) {
	t.Helper()
	allowed, listed := mayImport[pkg]
	assert.True(t, listed, "%s has no row in mayImport", pkg)
	for _, path := range imports {
		if path == modulePath {
			path += "/."
		}
		if ours, ok := strings.CutPrefix(path, modulePath+"/"); ok && ours != "diag" {
			assert.Contains(t, strings.Fields(allowed), ours, "%s imports %s", pkg, ours)
		}
		if path == "os/exec" {
			assert.Equal(t, "internal/tool/llvmtool", pkg, "only llvmtool runs other programs")
		}
	}
}
