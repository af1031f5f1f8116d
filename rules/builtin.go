package rules

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	"github.com/eqsat-go/eqsat/diag"
)

//go:embed builtin/*.rules
var builtinFiles embed.FS

var builtin = sync.OnceValue(func() []*Rule {
	var all []*Rule
	for _, path := range must(fs.Glob(builtinFiles, "builtin/*")) {
		all = append(all, must(Parse(diag.File{Name: "rules/" + path, Text: must(builtinFiles.ReadFile(path))}))...)
	}
	for _, rule := range all {
		rule.Builtin = true
	}
	return all
})

// Builtin returns the rules that eqsat comes with. The rules are shared, and must not be changed.
func Builtin() []*Rule { return slices.Clone(builtin()) }

// must is for the embedded files, which a test reads.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// WithoutSteps returns the rules that state an equality, and so have something to prove.
func WithoutSteps(all []*Rule) []*Rule {
	return slices.DeleteFunc(slices.Clone(all), func(r *Rule) bool { return r.Step != nil })
}
