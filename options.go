package eqsat

import (
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

// Options adjust [Optimize]. The zero value uses every built-in rule, and prices code for the
// module's triple and each function's attributes.
type Options struct {
	// Name is the input's name in messages.
	Name string

	// Target names a built-in machine, such as "x86-64-v3"; see [targets.Names].
	Target string
	// CustomTarget, from [targets.Parse], is used instead of a built-in one, as its first machine.
	CustomTarget *targets.Target
	// Triple, CPU and Features are llc's -mtriple, -mcpu and -mattr.
	Triple, CPU, Features string

	// Rules, from [rules.Parse], are added to the built-in ones. One that a quick check refutes is an
	// error. The others are applied only where they are proved, which for wide types takes z3 in PATH;
	// [Result.Notices] says where one was skipped. Proofs are kept in the user's cache folder.
	Rules []*rules.Rule
	// AssumeRules applies Rules also where they were only tested, at the risk of a wrong result.
	AssumeRules bool
	// OnProof, if set, is told as each proof starts, and returns what to call when it ends.
	// Several goroutines may call it at once.
	OnProof func(what string) (done func())
	// Only, if set, lists the families and rules to use, and Disable those to leave out, or "all".
	Only, Disable []string
	// Effort is "default", or "max", which skips no work for speed and has larger budgets.
	Effort string
	// IgnoreFastMath makes no use of fast-math flags, and keeps them in the output.
	IgnoreFastMath bool
	// LLVMVersion is the major version of the LLVM that will read the output. By default it is that
	// which wrote the input, or 22 if nothing tells.
	LLVMVersion int

	// Greedy, if set, replaces saturation and extraction by a greedy combiner, for comparison.
	Greedy *Greedy

	// Verify checks each changed function against the original, without the rules or the e-graph,
	// and fails if one is refuted.
	Verify bool
	// OmitRules saves the time that it takes to fill in [Rewrite.Rules].
	OmitRules bool
	// BisectLimit, if set, is how many changes to make before leaving the rest of the module alone.
	BisectLimit *int
	// Threads is the most functions to optimize, or rules to check, at once; by default, one for each processor.
	// It never changes the result.
	Threads int
}

func (o Options) settings() (pipeline.Settings, error) {
	chosen, err := effort.Named(o.Effort)
	return pipeline.Settings{
		Machine: pipeline.Machine{
			Name: o.Target, Custom: o.CustomTarget, Triple: o.Triple, CPU: o.CPU, Attributes: o.Features,
		},
		Added: o.Rules,
		Config: saturate.Config{
			Only: o.Only, Disabled: o.Disable, IgnoreFastMath: o.IgnoreFastMath, LLVMVersion: o.LLVMVersion,
		},
		Effort:  chosen,
		Threads: o.Threads,
	}, err
}
