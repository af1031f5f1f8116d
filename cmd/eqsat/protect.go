package main

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/eqsat-go/eqsat/ir"
)

// usedFiles are those that this command has read or written. A report may replace none of them.
var usedFiles fileSet

// A fileSet knows its files by any name. Goroutines may share it.
type fileSet struct {
	lock  sync.Mutex
	files []usedFile
}

type usedFile struct {
	info fs.FileInfo
	role string
}

// The roles of a used file.
const (
	anInput  = "an input of this command"
	anOutput = "another output of this command"
)

func (s *fileSet) add(info fs.FileInfo, role string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.files = append(s.files, usedFile{info, role})
}

// role returns "" for a file that is not in the set.
func (s *fileSet) role(info fs.FileInfo) string {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, file := range s.files {
		if os.SameFile(file.info, info) {
			return file.role
		}
	}
	return ""
}

// A sourceKind is a kind of file that people write, known by its name or by its first statement.
type sourceKind struct {
	what       string
	extensions []string
	opening    string // a regular expression
}

const llvmIR = "LLVM IR"

var sourceKinds = []sourceKind{
	{llvmIR, []string{".ll", ".bc"}, `^((define|declare|target|module asm|attributes|source_filename)\s|[@%$!].*=)`},
	{"a target", []string{".target"}, `^(machine|architectures)\s`},
	{"a file of rules", []string{".rules"}, `^(family\s|[^\s"]+:.*=>)`},
	{"a workload", []string{".eqs"}, `^(rule|let|term)\s`},
}

// sniffedBytes is enough to get past a licence at the top of a file.
const sniffedBytes = 64 << 10

// kindOf says what a file plainly is, or "".
func kindOf(path string, head []byte) string {
	if ir.IsBitcode(head) {
		return llvmIR
	}
	statement := firstStatement(head)
	for _, kind := range sourceKinds {
		if regexp.MustCompile(kind.opening).Match(statement) {
			return kind.what
		}
	}
	for _, kind := range sourceKinds {
		if slices.Contains(kind.extensions, filepath.Ext(path)) {
			return kind.what
		}
	}
	return ""
}

func firstStatement(text []byte) []byte {
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != ';' {
			return line
		}
	}
	return nil
}

// occupant says why the file at a path is precious, or "" if it is not, and returns its first bytes.
func occupant(path string) (what string, head []byte) {
	info, err := os.Stat(path)
	if path == "-" || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return "", nil
	}
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		head, _ = io.ReadAll(io.LimitReader(file, sniffedBytes)) // failing that, its name must do
	}
	role := usedFiles.role(info)
	if role != "" {
		return role, head
	}
	return kindOf(path, head), head
}

// checkReportPath refuses to let a report replace a file of this command, or one that a person wrote.
func checkReportPath(path string) error {
	what, _ := occupant(path)
	return refuseToReplace(path, what)
}

// checkModulePath is like checkReportPath, but lets a module replace IR, and the input that it came from.
func checkModulePath(path, input string) error {
	what, head := occupant(path)
	if what != anOutput && (kindOf(path, head) == llvmIR || sameFile(path, input)) {
		return nil
	}
	return refuseToReplace(path, what)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// checkExportPath is like checkReportPath, but lets a rule's export replace an earlier one. That
// opens with a comment which quotes the rule.
func checkExportPath(path, rule string) error {
	what, head := occupant(path)
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	if what == llvmIR && bytes.HasPrefix(firstLine, []byte("; "+rule+": ")) && bytes.Contains(firstLine, []byte("=>")) {
		return nil
	}
	return refuseToReplace(path, what)
}

func refuseToReplace(path, what string) error {
	if what == "" {
		return nil
	}
	const help = "help: name another file for the output, or delete this one first"
	return usagef("will not overwrite %s, which is %s\n%s", path, what, help)
}
