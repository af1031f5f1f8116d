package main

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/explain"
	"github.com/eqsat-go/eqsat/internal/lab/matches"
	"github.com/eqsat-go/eqsat/internal/lab/report"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

const aboutExplain = `For each function that optimize changes, prints a diff, the rules behind each change, and its cost
before and after, by machine instruction. If none changes, says what came of the rules' matches.
With -why-not, says instead why optimize did not choose the forms in another file.`

func runExplain(ctx context.Context, args []string) error {
	flags := newFlags("explain [flags] FILE", aboutExplain)
	optionFlags := addOptionFlags(flags)
	var options explain.Options
	flags.StringVar(&options.Function, "func", "", "explain only the function with this `name`")
	flags.BoolVar(&options.Alive, "alive", false, "print a src and tgt pair for Alive2 instead")
	whyNot := flags.String("why-not", "", "say why the functions in `file` were not chosen")
	asJSON := flags.Bool("json", false, "print JSON")
	page := addPageFlag(flags, "json", "alive", "why-not")
	operands, err := flags.parse(args, 1, 1)
	if err := cmp.Or(err, page.check(), flags.atMostOne("why-not", "alive")); err != nil {
		return err
	}
	options.Function = strings.TrimPrefix(options.Function, "@")
	defer optionFlags.noteSkippedRules()
	settings, err := optionFlags.settings(ctx)
	if err != nil {
		return err
	}
	module, err := parseModule(ctx, operands[0])
	if err != nil {
		return err
	}
	if page.wanted() {
		return page.write(explanationPage(ctx, module, settings, options.Function))
	}
	if flags.isSet("why-not") {
		if optionFlags.Effort == "" {
			settings.Effort = nil
		}
		return explainWhyNot(ctx, module, *whyNot, settings, options.Function, *asJSON)
	}
	functions, notice, err := explain.Module(ctx, module, settings, options)
	printNotes(notice)
	switch {
	case err != nil:
		return err
	case *asJSON:
		return printJSON(functions)
	case options.Alive:
		return report.AlivePairs(os.Stdout, functions)
	case len(functions) == 0:
		return explainUnchanged(ctx, module, settings, options.Function)
	default:
		return report.Explanation(os.Stdout, functions)
	}
}

// explainUnchanged says what came of the matches of the added rules, or of all if there are none.
func explainUnchanged(ctx context.Context, module *ir.Module, settings pipeline.Settings, function string) error {
	watched, err := watchedRules(settings, nil)
	if err != nil {
		return err
	}
	census := matches.New(watched, matches.Options{Function: function})
	if err := census.Add(ctx, module, settings); err != nil {
		return err
	}
	return report.Unchanged(os.Stdout, census.Result())
}

func explainWhyNot(
	ctx context.Context, module *ir.Module, path string, settings pipeline.Settings, function string, asJSON bool,
) error {
	other, err := parseModule(ctx, path)
	if err != nil {
		return err
	}
	answers, err := explain.WhyNot(ctx, module, other, settings, function)
	if err != nil {
		return err
	}
	return printResult(answers, asJSON, report.WhyNot)
}
