package eqsat

import (
	"context"
	"errors"
	"fmt"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// verify reads the result's own text back, so that it checks printing too, and compares each changed
// function with the original.
func (r *Result) verify(ctx context.Context, llvmVersion int) error {
	changed := []string{}
	for _, f := range r.Functions {
		if f.Changes > 0 {
			changed = append(changed, f.Name)
		}
	}
	after, err := ir.Parse(diag.File{Name: "<output>", Text: r.Bytes()})
	if err != nil {
		return err
	}
	options := verify.Options{Only: changed, Strict: true, LLVMVersion: llvmVersion}
	verdicts, err := verify.Modules(ctx, r.module, after, options)
	for _, v := range verdicts {
		if v.Verdict == verify.Refuted {
			err = errors.Join(err, &pipeline.Fault{Function: v.Function, Cause: fmt.Errorf("miscompiled: %v", v)})
		}
		if v.Verdict == verify.Unsupported {
			r.Notices = append(r.Notices, fmt.Sprintf("could not verify %q: %s", v.Function, v.Detail))
		}
	}
	r.Notices = append(r.Notices, "verify: "+verify.Count(verdicts).String())
	return err
}
