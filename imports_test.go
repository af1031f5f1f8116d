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

	"egraph":            "",
	"internal/workload": "egraph",

	"extract":      "egraph",
	"internal/gym": "extract",

	"ir": "",

	"ir/sem":                     "ir",
	"internal/llvmtool":          "",
	"internal/llvmtool/tooltest": "internal/llvmtool",
	"internal/verify":            "ir ir/sem internal/llvmtool",
	"internal/fuzz/irgen":        "ir ir/sem",
	"internal/fuzz":              ". ir targets internal/fuzz/irgen internal/llvmtool internal/verify",

	"pattern": "ir",
	"code":    "egraph ir ir/sem pattern",
	"rules":   "code egraph ir pattern",

	"targets": "ir pattern",
	"cost":    "code egraph extract ir pattern targets",

	"internal/lift":     "code cost ir pattern rules targets",
	"internal/lower":    "code egraph ir",
	"internal/pipeline": "code cost ir rules targets internal/lift internal/lower",

	"internal/greedy":  "code egraph ir pattern rules internal/pipeline",
	"internal/compare": "code ir rules targets internal/greedy internal/lift internal/llvmtool internal/machine internal/pipeline",
	"examples/reviews": "",
	"internal/loops":   "code ir pattern rules targets internal/greedy internal/pipeline",
	"internal/report":  "internal/scan internal/study internal/explain internal/loops internal/compare internal/llvmtool",

	"internal/explain": "code cost egraph ir rules internal/lift internal/pipeline internal/verify",
	"internal/study":   "code egraph ir ir/sem pattern rules internal/explain internal/pipeline internal/prove",
	"internal/scan":    "code ir internal/explain internal/llvmtool internal/machine internal/pipeline",

	"internal/prove": "ir ir/sem pattern rules internal/llvmtool",

	"internal/outfile":  "",
	"internal/bitcode":  "internal/llvmtool",
	"internal/launcher": "internal/llvmtool",
	"internal/instance": "code ir pattern",
	"internal/machine":  "targets internal/llvmtool",
	"internal/llccheck": ". internal/llvmtool internal/machine",
	"internal/remarks":  ". internal/llccheck",

	".": "ir rules targets internal/greedy internal/lift internal/pipeline internal/prove internal/verify",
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
			assert.Equal(t, "internal/llvmtool", pkg, "only llvmtool runs other programs")
		}
	}
}
