package saturate

import (
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/rules"
)

// everything names all the rules at once.
const everything = "all"

// Choose returns the rules and steps that a configuration's names leave in force. A name that a user
// has given to a rule means that rule: a built-in one of that name is called FAMILY/NAME instead.
func Choose(all []*rules.Rule, config Config) ([]*rules.Rule, error) {
	own := map[string]bool{}
	for _, rule := range all {
		if rule.Builtin {
			continue
		}
		if own[rule.Name] {
			return nil, rule.Errorf("there is already a rule named %s", rule.Name)
		}
		own[rule.Name] = true
	}
	all = slices.Clone(all)
	for i, rule := range all {
		if rule.Builtin && own[rule.Name] {
			qualified := *rule
			qualified.Name = rule.Family + "/" + rule.Name
			all[i] = &qualified
		}
	}
	if err := checkNames(all, slices.Concat(config.Only, config.Disabled)); err != nil {
		return nil, err
	}
	isNamed := func(names []string, rule *rules.Rule) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return name == everything || name == rule.Name || name == rule.Family && !own[name]
		})
	}
	return slices.DeleteFunc(all, func(rule *rules.Rule) bool {
		if len(config.Only) > 0 {
			return !isNamed(config.Only, rule) || isNamed(config.Disabled, rule)
		}
		return rule.Builtin && isNamed(config.OffByDefault, rule) || isNamed(config.Disabled, rule)
	}), nil
}

func checkNames(all []*rules.Rule, names []string) error {
	if len(names) == 0 {
		return nil
	}
	known := []string{everything}
	for _, rule := range all {
		known = append(known, rule.Name, rule.Family)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return diag.Unknown("rule or family", name, known)
		}
	}
	return nil
}
