package pipeline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/hostcpu"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// nativeCPU stands for this machine's processor.
const nativeCPU = "native"

// resolveCPU refuses a CPU that the target lacks. For native it does as llc does, and gives every
// function this machine's features.
func resolveCPU(machine Machine, target *targets.Target) (Machine, error) {
	switch {
	case machine.CPU == nativeCPU:
		return withHostFeatures(machine, target)
	case !target.HasCPU(machine.CPU):
		return machine, diag.Unknown("CPU", machine.CPU, target.CPUs)
	}
	return machine, nil
}

func withHostFeatures(machine Machine, target *targets.Target) (Machine, error) {
	host := hostcpu.Architecture()
	if len(target.Architectures) > 0 && !slices.Contains(target.Architectures, host) {
		const format = "-mcpu=native names this %s machine, but the code is for %s"
		return machine, fmt.Errorf(format, host, target.Architectures[0])
	}
	features, err := hostcpu.Features()
	machine.CPU = ""
	machine.Attributes = strings.Join(features, ",") + "," + machine.Attributes
	return machine, err
}

// unknownCPUNotice is about the first function that names a CPU which the target lacks. That is no
// error, since a later LLVM knows more of them and clang lists the features too.
func unknownCPUNotice(module *ir.Module, target *targets.Target) string {
	known := ""
	for _, definition := range module.Definitions {
		cpu := definition.Attributes.CPU
		if cpu != known && !target.HasCPU(cpu) {
			return fmt.Sprintf("@%s is priced by its features alone, since it names an %v",
				definition.Name, diag.Unknown("CPU", cpu, target.CPUs))
		}
		known = cpu
	}
	return ""
}

// unknownFeatureNotice is about the features in -mattr that the target never mentions. That is no error,
// since llc has many on which no price depends.
func unknownFeatureNotice(attributes string, target *targets.Target) string {
	if attributes == "" {
		return ""
	}
	var unknown []string
	known := target.KnownFeatures()
	for word := range strings.SplitSeq(attributes, ",") {
		name := strings.TrimLeft(word, "+-")
		if name == "" || slices.Contains(known, name) {
			continue
		}
		entry := strconv.Quote(name)
		if hint := diag.Suggest(name, known); hint != "" {
			entry += " (" + hint + ")"
		}
		unknown = append(unknown, entry)
	}
	if unknown == nil {
		return ""
	}
	return "-mattr: the target's prices do not depend on " + strings.Join(unknown, ", ")
}
