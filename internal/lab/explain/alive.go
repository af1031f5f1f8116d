package explain

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// addAlivePairs gives each function a module of its own, with the old form as @src and the new as @tgt.
func addAlivePairs(module *ir.Module, outcomes []pipeline.Outcome, functions []Function) error {
	text := pipeline.Print(module, outcomes)
	// Copies are appended to the new module, which declares all that either form needs.
	for i, f := range functions {
		src, tgt := renamed(f.Before, copyName("src", i)), renamed(f.After, copyName("tgt", i))
		text = fmt.Appendf(text, "\n%s\n\n%s\n", src, tgt)
	}
	both, err := ir.Parse(diag.File{Name: "<pairs>", Text: text})
	for i := 0; i < len(functions) && err == nil; i++ {
		var pair []byte
		pair, err = both.Extract(len(outcomes)+2*i, len(outcomes)+2*i+1)
		names := strings.NewReplacer(copyName("src", i), "@src", copyName("tgt", i), "@tgt")
		functions[i].Alive = names.Replace(string(pair))
	}
	return err
}

func copyName(side string, index int) string { return fmt.Sprintf("@eqsat.%s.%d.copy", side, index) }

var (
	definedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@("[^"]*"|[-\w$.]+)`) })
	// Two functions may share neither a debug scope nor a comdat that is named after one of them.
	unshareable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(#dbg_|(tail )?call void @llvm\.dbg\.).*\n` +
			`|,? !(dbg|DIAssignID|llvm\.loop) !\d+| comdat\b(\([^)]*\))?`)
	})
)

func renamed(definition, name string) string {
	at := definedName().FindStringIndex(definition)
	return unshareable().ReplaceAllString(definition[:at[0]]+name+definition[at[1]:], "")
}
