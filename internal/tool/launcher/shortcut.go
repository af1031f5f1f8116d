package launcher

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// plannedFlags begin the flags that are known to defeat the shortcut: the driver derives a name
// from the output's, runs more than one program or one that does not split, or gives the next word
// to another program.
var plannedFlags = []string{
	"@", "--output", "-Wp,-M", "-gsplit-dwarf", "-gcodeview", "--coverage", "-coverage", "-ftest-coverage",
	"-fprofile-arcs", "-fstack-usage", "-ftime-trace", "-fsave-optimization-record", "-frecord-", "-grecord-",
	"-save-", "--save-", "-fno-integrated-as", "-no-integrated-as", "-fembed-", "-fsjlj-", "-fwasm-exceptions",
	"-mthread-model", "-Xpreprocessor", "-Xassembler", "-Xlinker",
}

// takeShortcut handles the usual command of a build system, one source to a named object, without
// starting the driver just to ask for its plan. The driver itself runs the first half, and logs the
// job, which shows afterwards whether that was right. If not, done is false.
func (s *session) takeShortcut(ctx context.Context) (done bool, err error) {
	output, ok := s.soleOutput()
	if !ok {
		return false, nil
	}
	log := filepath.Join(s.scratch, "jobs")
	start := time.Now()
	err = s.compiler.Call(ctx, llvmtool.Call{
		Args:   s.driverArgs(append(s.dependencyFlags(output), "-Xclang", "-emit-llvm", "-o", s.modulePath())...),
		Env:    []string{"CC_PRINT_OPTIONS=1", "CC_PRINT_OPTIONS_FILE=" + log, bypassCache},
		Stdout: &s.stdout, Stderr: &s.stderr,
	})
	s.charge(start)
	j := s.loggedJob(log, output)
	if j == nil {
		return false, nil
	}
	if err == nil {
		return true, s.generate(ctx, j)
	}
	if status, _ := llvmtool.ExitStatus(err); status != 1 || strings.Contains(s.stderr.String(), s.scratch) {
		return true, stepFailed // a crash report should hold the user's command
	}
	if info, statErr := os.Stat(output); statErr == nil && info.Mode().IsRegular() {
		_ = os.Remove(output) // as the driver does with a stale object, where it can
	}
	return true, &CompilerError{err}
}

// soleOutput returns the output of a command that seems to suit the shortcut.
func (s *session) soleOutput() (string, bool) {
	at := slices.Index(s.args, "-o") + 1
	if at == 0 || at == len(s.args) || hints(s.args[at:]).hasPrefix("-o") {
		return "", false
	}
	return s.args[at], s.hints.has("-c", "-S") && !s.hints.has("-") && !s.hints.hasPrefix(plannedFlags...)
}

// dependencyFlags spells out the defaults that the driver would take from the output's name.
func (s *session) dependencyFlags(output string) (flags []string) {
	if !s.hints.has("-MD", "-MMD") {
		return nil
	}
	if !s.hints.hasPrefix("-MT", "-MQ") {
		flags = append(flags, "-MQ", output)
	}
	if !s.hints.hasPrefix("-MF") {
		flags = append(flags, "-MF", strings.TrimSuffix(output, filepath.Ext(output))+".d")
	}
	return flags
}

// loggedJob returns the job that the user's command stands for, or nil unless the driver ran just
// one, which splits, and in which the changed output changed nothing else.
func (s *session) loggedJob(log, output string) job {
	text, _ := os.ReadFile(log) // another compiler writes none
	jobs, _ := parseJobs(string(text))
	if len(jobs) != 1 || !jobs[0].isCompile() {
		return nil
	}
	j := jobs[0]
	j[len(j)-outputPlace] = output
	if added := slices.Index(j, "-emit-llvm"); added >= 0 {
		j = slices.Delete(j, added, added+1)
	}
	// To clang-cl, -MD names a library, and the flags that spell out its defaults are not flags.
	misread := s.hints.has("-MD", "-MMD") && !slices.Contains(j, "-dependency-file")
	if misread || !j.splits() || strings.Contains(strings.Join(j, " "), filepath.Base(s.scratch)) {
		return nil
	}
	return j
}
