package eqsat

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/rules"
)

// Each file of an archive in testdata/cases is a module. Its comments set options (target, triple,
// disable, llvm, ignore-fast-math) and say what must come out: "has" and "lacks" take a regular
// expression, "count" a number and one, and "unchanged" nothing. Every result is also verified.
var directive = regexp.MustCompile(`(?m)^; ([a-z-]+):? ?(.*)\n`)

func eachCase(t *testing.T, run func(t *testing.T, module string, options Options, checks [][]string)) {
	t.Helper()
	paths, err := filepath.Glob("testdata/cases/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		for _, file := range archive.Files {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+file.Name, func(t *testing.T) {
				options, checks := readDirectives(t, string(file.Data))
				run(t, directive.ReplaceAllString(string(file.Data), ""), options, checks)
			})
		}
	}
}

func readDirectives(t *testing.T, text string) (options Options, checks [][]string) {
	t.Helper()
	for _, d := range directive.FindAllStringSubmatch(text, -1) {
		switch d[1] {
		case "target":
			options.Target = d[2]
		case "triple":
			options.Triple = d[2]
		case "disable":
			options.Disable = strings.Fields(d[2])
		case "llvm":
			options.LLVMVersion = number(t, d[2])
		case "ignore-fast-math":
			options.IgnoreFastMath = true
		default:
			checks = append(checks, d[1:])
		}
	}
	require.NotEmpty(t, checks, "the case checks nothing")
	return options, checks
}

func number(t *testing.T, text string) int {
	t.Helper()
	n, err := strconv.Atoi(text)
	require.NoError(t, err)
	return n
}

func optimized(t *testing.T, module string, options Options) string {
	t.Helper()
	result, err := Optimize(t.Context(), []byte(module), options)
	require.NoError(t, err)
	return string(result.Bytes())
}

func TestCases(t *testing.T) {
	eachCase(t, func(t *testing.T, module string, options Options, checks [][]string) {
		options.Verify = true
		got := optimized(t, module, options)
		for _, check := range checks {
			assert.True(t, passes(t, check, module, got), "%s\n%s", check, got)
		}
	})
}

func passes(t *testing.T, check []string, module, got string) bool {
	t.Helper()
	switch kind, argument := check[0], check[1]; kind {
	case "has", "lacks":
		return regexp.MustCompile(argument).MatchString(got) == (kind == "has")
	case "count":
		want, expression, _ := strings.Cut(argument, " ")
		return len(regexp.MustCompile(expression).FindAllString(got, -1)) == number(t, want)
	default:
		require.Equal(t, "unchanged", kind, "unknown directive")
		return module == got
	}
}

func rulesUsed(t *testing.T, module string, options Options) (names []string) {
	t.Helper()
	result, err := Optimize(t.Context(), []byte(module), options)
	require.NoError(t, err)
	for _, f := range result.Functions {
		for _, rewrite := range f.Rewrites {
			names = append(names, rewrite.Rules...)
		}
	}
	return names
}

func TestEveryFileOfRulesHasACaseThatNeedsIt(t *testing.T) {
	unneeded := map[string][]string{}
	for _, rule := range rules.Builtin() {
		unneeded[rule.File.Name] = append(unneeded[rule.File.Name], rule.Name)
	}
	eachCase(t, func(t *testing.T, module string, options Options, checks [][]string) {
		used := rulesUsed(t, module, options)
		maps.DeleteFunc(unneeded, func(_ string, names []string) bool {
			if !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(used, name) }) {
				return false
			}
			without := options
			without.Disable = slices.Concat(options.Disable, names)
			got := optimized(t, module, without)
			return slices.ContainsFunc(checks, func(check []string) bool { return !passes(t, check, module, got) })
		})
	})
	assert.Empty(t, slices.Sorted(maps.Keys(unneeded)))
}

func TestEveryKindOfStepIsNamedInSomeResult(t *testing.T) {
	unnamed := map[rules.Action]bool{}
	actions := map[string]rules.Action{}
	for _, rule := range rules.Builtin() {
		if rule.Step != nil {
			unnamed[rule.Step.Action], actions[rule.Name] = true, rule.Step.Action
		}
	}
	eachCase(t, func(t *testing.T, module string, options Options, _ [][]string) {
		for _, name := range rulesUsed(t, module, options) {
			delete(unnamed, actions[name])
		}
	})
	assert.Empty(t, unnamed)
}

func TestDisablingEverythingCopiesTheInput(t *testing.T) {
	eachCase(t, func(t *testing.T, module string, options Options, _ [][]string) {
		options.Disable = []string{"all"}
		assert.Equal(t, module, optimized(t, module, options))
	})
}

func TestSavedFormsGiveTheSameResult(t *testing.T) {
	eachCase(t, func(t *testing.T, module string, options Options, _ [][]string) {
		asSaved := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
		assert.Equal(t, asSaved(optimized(t, module, options)), optimized(t, "\uFEFF"+asSaved(module), options))
	})
}
