// Package hostcpu finds out what -mcpu=native means on this machine.
//
// It asks only when called. The libraries for this job all probe the processor when a program
// starts, which every compile of a build would pay for.
package hostcpu

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// Architecture returns the first part of this machine's triple.
func Architecture() string {
	names := map[string]string{"amd64": "x86_64", "arm64": "aarch64", "ppc64le": "powerpc64le"}
	return cmp.Or(names[runtime.GOARCH], runtime.GOARCH)
}

// Features returns LLVM's names for the processor's features, or for the processor itself. Linux
// lists them, and elsewhere llc knows.
var Features = sync.OnceValues(func() ([]string, error) {
	info, _ := os.ReadFile("/proc/cpuinfo")
	features := parseInfo(string(info))
	if features != nil {
		return features, nil
	}
	return askLLC()
})

// llvmNames are those that differ from Linux's.
var llvmNames = map[string]string{
	"pni": "sse3", "sse4_1": "sse4.1", "sse4_2": "sse4.2", "bmi1": "bmi", "abm": "lzcnt", "fphp": "fullfp16",
}

// parseInfo reads the first processor of /proc/cpuinfo, which each architecture writes in its own way.
func parseInfo(info string) (features []string) {
	for line := range strings.Lines(info) {
		key, value, _ := strings.Cut(line, ":")
		words := strings.Fields(strings.ToLower(strings.ReplaceAll(value, ",", " ")))
		if len(words) == 0 {
			continue
		}
		switch strings.TrimSpace(key) {
		case "flags", "Features": // x86 and Arm
			for _, word := range words {
				features = append(features, cmp.Or(llvmNames[word], word))
			}
			return features
		case "isa": // RISC-V: rv64imafdc_zba_zbb
			extensions := strings.Split(strings.TrimPrefix(words[0], "rv64"), "_")
			return append(strings.Split(extensions[0], ""), extensions[1:]...)
		case "cpu": // POWER9, altivec supported
			return []string{strings.Replace(words[0], "power", "pwr", 1)}
		}
	}
	return nil
}

func askLLC() ([]string, error) {
	llc, err := llvmtool.Find("llc")
	if err != nil {
		return nil, fmt.Errorf("on this system, -mcpu=native needs %w", err)
	}
	ctx, cancel := llvmtool.WithPatience(context.Background(), 0)
	defer cancel()
	banner, err := llc.Run(ctx, nil, "--version")
	if err != nil {
		return nil, err
	}
	_, rest, _ := strings.Cut(string(banner), "Host CPU:")
	words := strings.Fields(rest)
	if len(words) == 0 {
		return nil, fmt.Errorf("%s does not name this machine's CPU; give that instead of native", llc.Name())
	}
	return words[:1], nil
}
