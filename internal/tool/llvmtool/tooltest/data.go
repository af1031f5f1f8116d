package tooltest

import (
	"os"
	"path/filepath"
	"testing"
)

// Data returns the path of other people's files, which the repository does not hold: LLVM's tests and
// extraction-gym's e-graphs. They lie under the folder that EQSAT_DATA names; without them the test is skipped.
func Data(t testing.TB, name string) string {
	t.Helper()
	return under(t, "EQSAT_DATA", name)
}

// Corpus returns the numerical corpus that bench/corpus/make wrote. Unless EQSAT_CORPUS names it,
// the test is skipped.
func Corpus(t testing.TB) string {
	t.Helper()
	return under(t, "EQSAT_CORPUS", ".")
}

func under(t testing.TB, variable, name string) string {
	t.Helper()
	folder := os.Getenv(variable)
	if folder == "" {
		t.Skipf("this test needs the data that %s names", variable)
	}
	path := filepath.Join(folder, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("%s lacks this test's data: %v", variable, err)
	}
	return path
}
