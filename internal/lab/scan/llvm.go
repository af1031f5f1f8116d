package scan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/llc"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
)

// Evidence is how LLVM shows a miss on its example.
type Evidence struct {
	Version string `json:"version"`
	Triple  string `json:"triple"`
	// Before is the code for the source after opt -O2, and After that for the target.
	Before Listing `json:"before"`
	After  Listing `json:"after"`
}

// A Listing is the code that a command prints for a function.
type Listing struct {
	Command      string `json:"command"`  // for a shell, on src.ll or tgt.ll
	Assembly     string `json:"assembly"` // the function's lines, as they are printed
	Instructions int    `json:"instructions"`
}

// LLVM is the tools that confirm a miss.
type LLVM struct {
	opt           llvmtool.Tool
	llc           machine.Compiler
	version       string
	defaultTriple string
}

// FindLLVM looks for opt and llc. If one is not installed, the error is [llvmtool.ErrMissing].
func FindLLVM(ctx context.Context, m pipeline.Machine) (*LLVM, error) {
	flags, err := llc.Flags(m)
	if err != nil {
		return nil, err
	}
	opt, optErr := llvmtool.Find("opt")
	compiler, llcErr := machine.New(flags...)
	if err := cmp.Or(optErr, llcErr); err != nil {
		return nil, err
	}
	tools := &LLVM{opt: opt, llc: compiler, version: "LLVM"}
	ctx, cancel := llvmtool.WithPatience(ctx, 0)
	defer cancel()
	banner, err := compiler.LLC.Run(ctx, nil, "--version")
	for line := range strings.Lines(string(banner)) {
		line = strings.TrimSpace(line)
		if strings.Contains(line, "LLVM version") {
			tools.version = line
		}
		if triple, found := strings.CutPrefix(line, "Default target: "); found {
			tools.defaultTriple = triple
		}
	}
	return tools, err
}

// A trial is an example before LLVM.
type trial struct {
	Example
	llc       machine.Compiler // with the triple among its flags
	optimized []byte           // what opt -O2 makes of the source
	length    int              // of the source's code, without opt
}

// screen returns a trial if llc emits fewer instructions for the target, and opt -O2 leaves the miss.
// Otherwise it says which of the two failed.
func (l *LLVM) screen(ctx context.Context, o optimizer, e Example, triple string) (*trial, Verdict, error) {
	ctx, cancel := llvmtool.WithPatience(ctx, len(e.Pair))
	defer cancel()
	t := &trial{Example: e, llc: l.llc}
	if t.llc.Flag("-mtriple") == "" {
		t.llc.Flags = append([]string{"-mtriple=" + cmp.Or(triple, l.defaultTriple)}, t.llc.Flags...)
	}
	counts, err := t.llc.Count(ctx, []byte(e.Pair))
	t.length = counts[sourceName]
	if err != nil || counts[targetName] >= t.length {
		return nil, NoShorter, err
	}
	t.optimized, err = l.opt.Run(ctx, []byte(e.Source), append([]string{"-O2", "-S"}, t.llc.Flags...)...)
	if err != nil {
		return nil, Refused, err
	}
	if isLeft, err := leavesMiss(ctx, o, t.optimized, e.Rules); !isLeft {
		return nil, Folded, err
	}
	return t, "", nil
}

// confirm runs the very commands that a report quotes. It returns nil unless the source is as long with
// opt as without: the difference could otherwise be opt's doing, such as an unrolled loop.
func (l *LLVM) confirm(ctx context.Context, t *trial) (*Evidence, error) {
	ctx, cancel := llvmtool.WithPatience(ctx, len(t.Pair))
	defer cancel()
	before, err := list(ctx, t.llc, t.optimized, sourceName)
	if err != nil || before.Instructions != t.length {
		return nil, err
	}
	after, err := list(ctx, t.llc, []byte(t.Target), targetName)
	if err != nil || after.Instructions >= before.Instructions {
		return nil, err
	}
	compile := command(t.llc.LLC, []string{"-O2"}, t.llc.Flags)
	before.Command = command(l.opt, []string{"-O2", "-S"}, t.llc.Flags) + " < " + sourceName + ".ll | " + compile
	after.Command = compile + " < " + targetName + ".ll"
	return &Evidence{l.version, t.llc.Flag("-mtriple"), before, after}, nil
}

// leavesMiss reports whether some rules still shorten what opt printed.
func leavesMiss(ctx context.Context, o optimizer, optimized []byte, rules []string) (bool, error) {
	module, err := parse(optimized)
	if err != nil {
		return false, err
	}
	result, err := o.rewrite(ctx, module, within(rules))
	return err == nil && result.changed, err
}

func list(ctx context.Context, compiler machine.Compiler, module []byte, function string) (Listing, error) {
	assembly, err := compiler.Assemble(ctx, module)
	code := machine.Parse(assembly)[function]
	return Listing{Assembly: string(assembly[code.Start:code.End]), Instructions: len(code.Instructions)}, err
}

func command(tool llvmtool.Tool, level, flags []string) string {
	words := slices.Concat([]string{tool.Name()}, level, flags)
	for i, word := range words {
		if strings.ContainsFunc(word, isSpecialToShell) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func isSpecialToShell(r rune) bool {
	isAlphanumeric := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
	return !isAlphanumeric && !strings.ContainsRune("-+=_.,", r)
}
