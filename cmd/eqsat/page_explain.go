package main

import (
	"context"

	"github.com/eqsat-go/eqsat/internal/lab/explain"
	"github.com/eqsat-go/eqsat/internal/lab/report"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// explanationPage explains a module for the machine that was asked for, and then for each real one.
func explanationPage(
	ctx context.Context, module *ir.Module, settings pipeline.Settings, function string,
) (report.Page, error) {
	machines := []pipeline.Machine{settings.Machine}
	for _, name := range targets.RealNames() {
		if name != settings.Machine.Name {
			machines = append(machines, pipeline.Machine{Name: name})
		}
	}
	survey := explain.NewSurvey(module, function)
	var names, notices []string
	err := withProgress("explaining", len(machines), func(i int) error {
		settings.Machine = machines[i]
		names = append(names, machineName(machines[i], module))
		notice, err := survey.Add(ctx, settings)
		if notice != "" {
			notices = append(notices, notice)
		}
		return err
	})
	if err != nil {
		return report.Page{}, err
	}
	spreads, err := survey.Spreads()
	if err != nil {
		return report.Page{}, err
	}
	return report.ExplanationPage(ctx, module.File.Name, names, spreads, notices)
}

func machineName(m pipeline.Machine, module *ir.Module) string {
	switch {
	case m.Name != "":
		return m.Name
	case m.Triple == "" && module.Triple == "":
		return targets.Generic
	default:
		return "as given"
	}
}
