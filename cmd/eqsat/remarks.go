package main

import (
	"context"
	"io"

	"github.com/eqsat-go/eqsat/internal/tool/remarks"
)

func writeRemarks(ctx context.Context, path string, done outcome) error {
	functions := make([]remarks.Function, len(done.Functions))
	for i, f := range done.Functions {
		r := &functions[i]
		*r = remarks.Function{Name: f.Name, Changes: f.Changes, Before: f.Before, After: f.After, Bound: f.Bound}
		r.File, r.Line = done.Source(i)
		r.Unsaturated = f.Pieces > 0 && !f.Saturated
		r.Unproved = f.Pieces > 0 && !f.Optimal
		if done.verdicts != nil {
			r.Verdict = done.verdicts[i]
		}
	}
	if err := checkReportPath(path); err != nil {
		return err
	}
	return streamOutput(ctx, path, func(w io.Writer) error { return remarks.Write(w, functions) })
}
