package main

import (
	"context"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/rules"
)

func ruleCommands() []command {
	return []command{
		{"list", "list the rules with their conditions", runList},
		{"import", "turn Alive2's pairs of functions into rules", runImport},
		{"prove", "prove each rule, or give a counterexample", runProve},
		{"matches", "say where rules match in some modules, and what comes of it", runMatches},
		{"graph", "show which rule feeds, undoes or overlaps which", runGraph},
		{"loops", "find rules that undo each other in a greedy combiner", runLoops},
		{"ablate", "measure what each rule is worth on some modules", runAblate},
		{"discover", "find true identities that the rules cannot derive", runDiscover},
	}
}

func runRules(ctx context.Context, args []string) error {
	return dispatch(ctx, "eqsat rules", ruleCommands(), args)
}

// rulesOrBuiltin reads the file of rules that a command was given, or without one returns the built-in rules.
func rulesOrBuiltin(operands []string) ([]*rules.Rule, error) {
	if len(operands) == 0 {
		return rules.Builtin(), nil
	}
	return readRules(operands[0])
}

func readRules(path string) ([]*rules.Rule, error) {
	file, err := readInput(path, pattern.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return rules.Parse(file)
}
