package ir

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
)

// readModules returns the IR files under a folder, and skips the test if there is none.
func readModules(tb testing.TB, folder, why string) []diag.File {
	tb.Helper()
	if _, err := os.Stat(folder); err != nil {
		tb.Skip(why)
	}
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
	return readModules(tb, os.Getenv("EQSAT_CORPUS"), "EQSAT_CORPUS does not name a folder of IR")
}

func sharedModules(tb testing.TB) []diag.File {
	tb.Helper()
	return readModules(tb, "../../shared", "../shared is absent")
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

// forRealModules runs a test on one in every so many modules of the corpus and of ../shared.
func forRealModules(t *testing.T, every int, test func(*testing.T, diag.File)) {
	t.Helper()
	for name, files := range map[string]func(testing.TB) []diag.File{"corpus": corpus, "shared": sharedModules} {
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
