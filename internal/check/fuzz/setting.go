package fuzz

import (
	"cmp"
	"fmt"

	"github.com/eqsat-go/eqsat/targets"
)

// A Setting is how a batch is optimized.
type Setting struct {
	Target         string // a built-in one, or "" for MadeUpTarget
	MadeUpTarget   *targets.Target
	LLVMVersion    int
	Effort         string
	IgnoreFastMath bool
	NameRules      bool // work out the rules behind each change, which does not bear on the output
}

// maxEffortPeriod is odd, so that the greatest effort meets each of the other settings in turn.
const maxEffortPeriod = 97

// SettingFor returns how the function of a seed is optimized. Batches take the targets in turn, and
// one in four has a made-up one. Few get the greatest effort, which takes ten times as long.
func SettingFor(seed uint64) Setting {
	names, batch := targets.Names(), seed/BatchSize
	setting := Setting{Target: names[batch%uint64(len(names))], LLVMVersion: 22, Effort: "default"}
	round := batch / uint64(len(names))
	if round%maxEffortPeriod == 1 {
		setting.Effort = "max"
	}
	switch round % 8 {
	case 3:
		setting.LLVMVersion = 23
	case 4:
		setting.NameRules = true
	case 2, 5:
		setting.Target, setting.MadeUpTarget = "", oddTarget(batch)
	case 7:
		setting.IgnoreFastMath = true
	}
	return setting
}

// String spells the setting as the command's flags.
func (s Setting) String() string {
	return fmt.Sprintf("-target %s -llvm-version %d -effort %s -ignore-fast-math=%v",
		cmp.Or(s.Target, "(made up)"), s.LLVMVersion, s.Effort, s.IgnoreFastMath)
}
