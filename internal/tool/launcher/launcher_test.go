package launcher

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

const mainSource = `static int unused;
float scale(float *p, float x) { return *p = -x * x; }
int main(void) { return 4242; }
`

var project = fstest.MapFS{
	"main.c":      {Data: []byte(mainSource)},
	"frame.c":     {Data: []byte("int frame(int i) { volatile int a[999]; a[i] = 1; return a[3]; }\n")},
	"bad.c":       {Data: []byte("int f(void) { return x; }\n")},
	"asm.c":       {Data: []byte(`void f(void) { __asm__("bogus"); }`)},
	"hidden.c":    {Data: []byte(`__attribute__((visibility("hidden"))) int next(_Atomic int *p) { return ++*p; }`)},
	"empty.s":     {},
	"$a\"b\\.c":   {Data: []byte(mainSource)},
	"flags.rsp":   {Data: []byte(`-O2 -c "main.c" -o 'out/a b.o'`)},
	"out/stale.o": {Data: []byte("stale")},
}

// An outcome is all that a user can see of a command.
type outcome struct {
	Files          map[string]string
	Stdout, Stderr string
	Status         int
}

// observe runs a command in a fresh copy of the project, whose path is the same each time.
func observe(t *testing.T, folder string, run func(llvmtool.Call) error) outcome {
	t.Helper()
	require.NoError(t, os.RemoveAll(folder))
	require.NoError(t, os.CopyFS(folder, project))
	t.Chdir(folder)
	var stdout, stderr bytes.Buffer
	err := run(llvmtool.Call{Stdin: strings.NewReader(mainSource), Stdout: &stdout, Stderr: &stderr})
	if failure, ok := errors.AsType[*CompilerError](err); ok {
		err = failure.Cause
	}
	status, exited := llvmtool.ExitStatus(err)
	require.True(t, err == nil || exited, "%v", err)
	seen := outcome{map[string]string{}, stdout.String(), stderr.String(), status}
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		seen.Files[path] = string(content)
		return err
	}))
	return seen
}

func launch(t *testing.T, compiler llvmtool.Tool, args string, rewrite func([]byte) ([]byte, error)) func(llvmtool.Call) error {
	return func(call llvmtool.Call) error {
		l := Launcher{Stdin: call.Stdin, Stdout: call.Stdout, Stderr: call.Stderr}
		l.Rewrite = func(_ context.Context, module Module) ([]byte, error) { return rewrite(module.Text) }
		_, err := l.Run(t.Context(), string(compiler), strings.Fields(args))
		return err
	}
}

func TestSplittingChangesNothingByItself(t *testing.T) {
	for _, tc := range []struct {
		name, compiler, args string
		rewrites             int
	}{
		{name: "as CMake runs it", args: "-O2 -g -Wall -fPIC -MD -MT x -MF out/x.d -o out/x.o -c main.c", rewrites: 1},
		{name: "default dependency names", args: "-O2 -MMD -MP -c main.c -o out/x.y.o -Wno-such-warning", rewrites: 1},
		{name: "dependencies as Linux asks", args: "-O2 -Wp,-MMD,out/x.d -c main.c -o out/x.o", rewrites: 1},
		{name: "default outputs and an unused flag", args: "-Os -c -MD main.c frame.c empty.s -lm", rewrites: 2},
		{name: "assembly to standard output", args: "-O2 -S main.c -o -", rewrites: 1},
		{name: "compile and link", args: "-O2 -g main.c frame.c -o out/program", rewrites: 2},
		{name: "standard input as C++", args: "-O2 -x c++ - -c -o out/x.o", rewrites: 1},
		{name: "response file", args: "@flags.rsp", rewrites: 1},
		{name: "a name that needs quoting", args: `-O2 -c -- $a"b\.c`, rewrites: 1},
		{name: "split DWARF and the command line", args: "-O2 -g -gsplit-dwarf -grecord-command-line -c main.c -o out/x.o", rewrites: 1},
		{name: "sanitizers and coverage", args: "-O1 -fsanitize=address,undefined -fprofile-instr-generate -ftest-coverage -c main.c -o out/x.o", rewrites: 1},
		{name: "code generation flags", args: "-O3 --target=aarch64 -ffunction-sections -mcmodel=large -c main.c -o out/x.o", rewrites: 1},
		{name: "saved diagnostics", args: "-O2 -Wall --serialize-diagnostics out/x.dia -c main.c -o out/x.o", rewrites: 1},
		{name: "a shortcut that turns out wrong", args: "-O2 --write-dependencies -c main.c -o out/x.o", rewrites: 1},
		{name: "clang-cl's runtime library", args: "--driver-mode=cl -Brepro -O2 -MD -c main.c -o out/x.obj", rewrites: 1},
		{name: "clang-cl's spelling", args: "--driver-mode=cl /Brepro /O2 /showIncludes /c main.c /Foout/", rewrites: 1},
		{name: "visibility on AIX", args: "-O2 --target=powerpc64-ibm-aix -S hidden.c", rewrites: 1},

		{name: "an error in the source", args: "-O2 -MD -c bad.c -o out/stale.o"},
		{name: "an error in one of two", args: "-O2 -c bad.c main.c"},
		{name: "an unused flag as an error", args: "-O2 -Werror -c main.c -o out/x.o -lm"},
		{name: "an error in code generation", args: "-O2 -c asm.c -o out/stale.o", rewrites: 1},
		{name: "a warning in code generation", args: "-O2 -Wframe-larger-than=99 -x c - frame.c -c", rewrites: 2},
		{name: "an error in linking", args: "-O2 frame.c", rewrites: 1},

		{name: "not optimized", args: "-O2 -O0 -c main.c"},
		{name: "preprocessing", args: "-O2 -E main.c"},
		{name: "link-time optimization", args: "-O2 -flto=thin -c main.c"},
		{name: "IR", args: "-O2 -S -emit-llvm main.c"},
		{name: "a precompiled header", args: "-O2 -x c-header main.c -Xclang -fno-pch-timestamp -o out/x.pch"},
		{name: "a report on both halves", args: "-O2 -fsave-optimization-record -c main.c"},
		{name: "ignored visibility", args: "-O2 --target=powerpc64-ibm-aix -mignore-xcoff-visibility -S hidden.c -o x.s"},
		{name: "AIX's other vector ABI", args: "-O2 --target=powerpc64-ibm-aix -mabi=vec-extabi -S hidden.c"},
		{name: "a single thread", args: "-O2 --target=armv7a-none-eabi -mthread-model single -S hidden.c -o x.s"},
		{name: "another compiler", compiler: "gcc", args: "-O2 -Wall -c main.c -o out/x.o"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			compiler, folder := tooltest.Need(t, cmp.Or(tc.compiler, "clang")), filepath.Join(t.TempDir(), "project")
			temporary := t.TempDir()
			t.Setenv("TMPDIR", temporary)
			want := observe(t, folder, func(call llvmtool.Call) error {
				call.Args = strings.Fields(tc.args)
				return compiler.Call(t.Context(), call)
			})
			rewrites := 0
			got := observe(t, folder, launch(t, compiler, tc.args, func(text []byte) ([]byte, error) {
				rewrites++
				return text, nil
			}))
			assert.Equal(t, want, got)
			assert.Equal(t, tc.rewrites, rewrites)
			left, err := os.ReadDir(temporary)
			require.NoError(t, err)
			assert.Empty(t, left)
		})
	}
}

func TestTheRewriteIsCompiledAndNotOptimizedAgain(t *testing.T) {
	// An optimizer would inline the call, and drop the function.
	const module = "define internal i32 @kept() { ret i32 7 }\ndefine i32 @main() { %r = call i32 @kept()\n ret i32 %r }"
	for name, args := range map[string]string{"by the shortcut": "-O2 -S main.c -o main.s", "by a plan": "-O2 -S main.c"} {
		t.Run(name, func(t *testing.T) {
			got := observe(t, t.TempDir(), launch(t, tooltest.Need(t, "clang"), args, func(text []byte) ([]byte, error) {
				assert.Contains(t, string(text), "ret i32 4242")
				return append(tripleLine.Find(text), module...), nil
			}))
			assert.Contains(t, got.Files["main.s"], "kept:")
			assert.Empty(t, got.Stderr)
		})
	}
}

var tripleLine = regexp.MustCompile(`target triple.*\n`)

func TestABrokenRewriteIsReportedAndLeftOut(t *testing.T) {
	got := observe(t, t.TempDir(), launch(t, tooltest.Need(t, "clang"), "-O2 -S main.c", func([]byte) ([]byte, error) {
		return []byte("nonsense"), nil
	}))
	assert.Contains(t, got.Stderr, "eqsat: warning: compiled without eqsat, because on the rewritten IR of main.c")
	assert.Contains(t, got.Files["main.s"], "4242")
}

func TestAFailedRewriteFailsTheCompile(t *testing.T) {
	refuted := errors.New("refuted")
	run := launch(t, tooltest.Need(t, "clang"), "-O2 -c main.c", func([]byte) ([]byte, error) { return nil, refuted })
	got := observe(t, t.TempDir(), func(call llvmtool.Call) error {
		assert.ErrorIs(t, run(call), refuted)
		return nil
	})
	assert.NotContains(t, got.Files, "main.o")
}

func TestColorFollowsTheTerminalUnlessAFlagSays(t *testing.T) {
	clang := tooltest.Need(t, "clang")
	for flags, colored := range map[string]bool{"-o x.o": true, "-frecord-command-line": true, "-fno-color-diagnostics": false} {
		t.Run(flags, func(t *testing.T) {
			got := observe(t, t.TempDir(), func(call llvmtool.Call) error {
				l := Launcher{Stdout: call.Stdout, Stderr: call.Stderr, Color: true}
				l.Rewrite = func(_ context.Context, module Module) ([]byte, error) { return module.Text, nil }
				_, err := l.Run(t.Context(), string(clang), strings.Fields("-O2 -Wall -c main.c "+flags))
				return err
			})
			assert.Equal(t, colored, strings.Contains(got.Stderr, "\x1b["))
			assert.NotContains(t, got.Files["main.o"], "-fcolor-diagnostics")
		})
	}
}

func FuzzParseJobs(f *testing.F) {
	f.Add("clang", `a"b\$c`, "two\nlines")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		parseJobs(a + b + c)
		escape := strings.NewReplacer(`"`, `\"`, `\`, `\\`, `$`, `\$`).Replace
		jobs, others := parseJobs("banner\n \"" + escape(a) + `" "` + escape(b) + "\"\n \"" + escape(c) + "\"\n")
		assert.Equal(t, []job{{a, b}, {c}}, jobs)
		assert.Equal(t, []string{"banner"}, others)
	})
}
