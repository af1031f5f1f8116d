package machine

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/targets"
)

// Flags returns the flags of llc and opt for a user's choice: a custom target or else a built-in
// machine, if there is one, and then -mtriple, -mcpu and -mattr where they are not empty.
func Flags(name string, custom *targets.Target, triple, cpu, features string) (flags []string, err error) {
	var named targets.Machine
	if custom != nil {
		named = custom.Machines[0]
	} else if name != "" {
		_, named, err = targets.Named(name)
	}
	flags = slices.Clone(named.LLC)
	for _, given := range []string{"-mtriple=" + triple, "-mcpu=" + cpu, "-mattr=" + features} {
		if !strings.HasSuffix(given, "=") {
			flags = append(flags, given)
		}
	}
	return flags, err
}
