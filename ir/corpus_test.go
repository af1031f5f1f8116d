package ir

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

// readModules returns the IR files under a folder.
func readModules(tb testing.TB, folder string) []diag.File {
	tb.Helper()
	var files []diag.File
	require.NoError(tb, filepath.WalkDir(folder+"/", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".ll" {
			return err
		}
		text, err := os.ReadFile(path)
		files = append(files, diag.File{Name: path, Text: text})
		return err
	}))
	require.NotEmpty(tb, files)
	return files
}

func corpus(tb testing.TB) []diag.File {
	tb.Helper()
	return readModules(tb, tooltest.Corpus(tb))
}

func llvmTests(tb testing.TB) []diag.File {
	tb.Helper()
	return readModules(tb, tooltest.Data(tb, "corpus/llvm-tests"))
}

func ownCases(tb testing.TB) []diag.File {
	tb.Helper()
	return readModules(tb, "../testdata")
}

// parseAll parses a module and all its functions.
func parseAll(file diag.File, f *Function) error {
	m, err := Parse(file)
	for i := 0; err == nil && i < len(m.Definitions); i++ {
		err = m.ParseFunction(i, f)
	}
	return err
}

func thorough() bool { return os.Getenv("EQSAT_THOROUGH") != "" }

// forRealModules runs a test on one in every so many modules of the corpus, LLVM's tests and our cases.
func forRealModules(t *testing.T, every int, test func(*testing.T, diag.File)) {
	t.Helper()
	sources := map[string]func(testing.TB) []diag.File{"corpus": corpus, "llvm": llvmTests, "cases": ownCases}
	for name, files := range sources {
		t.Run(name, func(t *testing.T) {
			for i, file := range files(t) {
				if i%every == 0 || thorough() {
					t.Run(filepath.Base(file.Name), func(t *testing.T) { test(t, file) })
				}
			}
		})
	}
}

func BenchmarkParseCorpus(b *testing.B) {
	files, size := corpus(b), 0
	for _, file := range files {
		size += len(file.Text)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	var f Function
	for b.Loop() {
		for _, file := range files {
			require.NoError(b, parseAll(file, &f))
		}
	}
}
