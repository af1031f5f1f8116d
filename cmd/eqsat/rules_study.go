package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/eqsat-go/eqsat/internal/lab/report"
	"github.com/eqsat-go/eqsat/internal/lab/study"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

func runList(_ context.Context, args []string) error {
	flags := newFlags("rules list [flags] [FILE]",
		"Lists the built-in rules and steps, or those in FILE, with their families and conditions.")
	asJSON := flags.Bool("json", false, "print JSON")
	operands, err := flags.parse(args, 0, 1)
	if err != nil {
		return err
	}
	listed, err := rulesOrBuiltin(operands)
	if err != nil {
		return err
	}
	return printResult(study.Catalog(listed), *asJSON, report.Catalog)
}

const aboutGraph = `Says which rule feeds, undoes or overlaps which, and lists the groups in which each rule feeds all
the others. With FILE, shows only how its rules relate to the built-in ones and to each other.`

func runGraph(ctx context.Context, args []string) error {
	flags := newFlags("rules graph [flags] [FILE]", aboutGraph)
	asJSON := flags.Bool("json", false, "print JSON")
	asDOT := flags.Bool("dot", false, "print the graph for Graphviz")
	page := addPageFlag(flags, "json", "dot")
	operands, err := flags.parse(args, 0, 1)
	if err := cmp.Or(err, page.check(), flags.atMostOne("json", "dot")); err != nil {
		return err
	}
	added, err := (&optionFlags{ruleFiles: operands}).load()
	if err != nil {
		return err
	}
	all, err := saturate.Choose(slices.Concat(rules.Builtin(), added.Rules), saturate.Config{})
	if err != nil {
		return err
	}
	graph, err := study.Interactions(all, added.Rules)
	switch {
	case err != nil:
		return err
	case page.wanted():
		subject := cmp.Or(append(operands, "the built-in rules")...)
		return page.write(report.InteractionsPage(ctx, subject, graph, study.Catalog(all)))
	case *asDOT:
		return report.InteractionsDOT(os.Stdout, graph)
	default:
		return printResult(graph, *asJSON, report.Interactions)
	}
}

const aboutAblate = `Measures each rule on some modules: its matches, the nodes it adds, how often a chosen
form rests on it, and what is lost without it. Also lists the pairs that pay only together, and the rules
that others make redundant. A directory stands for the .ll and .bc files under it.`

func runAblate(ctx context.Context, args []string) error {
	flags := newFlags("rules ablate [flags] FILE...", aboutAblate)
	optionFlags := addOptionFlags(flags)
	asJSON := flags.Bool("json", false, "print JSON")
	operands, err := flags.parse(args, 1, unlimited)
	if err != nil {
		return err
	}
	defer optionFlags.noteSkippedRules()
	settings, err := optionFlags.settings(ctx)
	if err != nil {
		return err
	}
	inForce, err := saturate.Choose(slices.Concat(rules.Builtin(), settings.Added), settings.Config)
	if err != nil {
		return err
	}
	ablation := study.NewAblation(study.Catalog(inForce))
	err = eachModule(ctx, "ablating", operands, func(module *ir.Module) error {
		return ablation.Add(ctx, module, settings)
	})
	if err != nil {
		return err
	}
	return printResult(ablation.Findings(), *asJSON, report.Ablation)
}

const aboutDiscover = `Enumerates small expressions with signs over the operator table, proves the identities
among them, and prints those that the rules cannot derive, as a rule file.`

func runDiscover(ctx context.Context, args []string) error {
	flags := newFlags("rules discover [flags]", aboutDiscover)
	optionFlags := addRuleFlags(flags)
	flags.StringVar(&optionFlags.Effort, "effort", effort.Max.Name, "`how` hard to try to derive one: default or max")
	asJSON := flags.Bool("json", false, "print JSON")
	if _, err := flags.parse(args, 0, 0); err != nil {
		return err
	}
	settings, err := optionFlags.settings(ctx)
	if err != nil {
		return err
	}
	delayCollection()
	known := slices.Concat(rules.Builtin(), settings.Added)
	discovery, err := study.NewDiscovery(known, settings.Config, settings.Effort)
	if err == nil {
		err = withProgress("discovering", discovery.Groups(), func(group int) error {
			return discovery.Examine(ctx, group)
		})
	}
	switch {
	case err != nil:
		return err
	case *asJSON:
		return printJSON(discovery.Identities)
	default:
		return report.Identities(os.Stdout, discovery.Expressions, discovery.Identities)
	}
}
