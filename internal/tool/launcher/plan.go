package launcher

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// bypassCache keeps ccache out of the launcher's own calls of the driver, whether the compiler's name
// is ccache, a link to it or a script that runs it. It would take them for compiles, and replay the
// plan of another file, or IR whose headers it never saw.
const bypassCache = "CCACHE_DISABLE=1"

// plan asks the driver what it would run, and keeps its warnings.
func (s *session) plan(ctx context.Context) ([]job, error) {
	var printed bytes.Buffer
	err := s.compiler.Call(ctx, llvmtool.Call{
		Args: s.driverArgs("-###"), Stderr: &printed,
		// The driver then names its intermediate files in our folder.
		Env: []string{"TMPDIR=" + s.scratch, "TMP=" + s.scratch, bypassCache},
	})
	jobs, remarks := parseJobs(printed.String())
	if !slices.ContainsFunc(jobs, job.splits) {
		return nil, firstObstacle(jobs)
	}
	if err != nil {
		return nil, stepFailed
	}
	for _, line := range remarks {
		switch {
		case strings.Contains(line, "error: "): // before LLVM 17, -### succeeds in spite of one
			return nil, stepFailed
		case strings.Contains(line, "warning: ") || strings.Contains(line, "note: "):
			s.stderr.WriteString(line + "\n")
		}
	}
	for _, j := range jobs {
		j.unrecord(slices.Concat(s.colorFlags(), []string{"-###"}))
	}
	return jobs, nil
}

func firstObstacle(jobs []job) straight {
	at := slices.IndexFunc(jobs, job.isCompile)
	if at < 0 {
		return notClang
	}
	return jobs[at].obstacle()
}

// driverArgs returns the arguments with more flags, which come last but for what follows "--".
func (s *session) driverArgs(flags ...string) []string {
	end := slices.Index(s.args, "--")
	if end < 0 {
		end = len(s.args)
	}
	return slices.Concat(s.args[:end], s.colorFlags(), flags, s.args[end:])
}

func (s *session) colorFlags() []string {
	if !s.Color || s.hints.hasPrefix(colorFlags...) {
		return nil
	}
	return []string{"-fcolor-diagnostics"}
}

// parseJobs divides what the driver printed into jobs and other lines. A job is a line of quoted
// words, each after a space; it may hold a newline inside one.
func parseJobs(text string) (jobs []job, others []string) {
	for text != "" {
		var j job
		for strings.HasPrefix(text, ` "`) {
			var word string
			word, text = cutQuoted(text[2:])
			j = append(j, word)
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if j != nil {
			jobs = append(jobs, j)
		} else {
			others = append(others, line)
		}
	}
	return jobs, others
}

// cutQuoted reads up to a closing quote. A backslash makes the next byte plain.
func cutQuoted(text string) (word, rest string) {
	var plain []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			return string(plain), text[i+1:]
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain), ""
}
