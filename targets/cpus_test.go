package targets

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

// A family says how to ask LLVM about the CPUs of a target file.
type family struct {
	// always are the features without which LLVM refuses some CPU for the triple.
	always string
	// spare are features to list although no condition tests them, for those who edit the file.
	spare string
	// foreign matches the features that LLVM refuses for the triple.
	foreign string
	// inlinesEqualsOnly is set if the inliner wants a callee to have all of its caller's features too.
	inlinesEqualsOnly bool
}

var families = map[string]family{
	"x86.target":     {always: "+64bit", spare: "sse3 lzcnt f16c avx512bw avx512dq"},
	"aarch64.target": {spare: "sve sve2"},
	"amdgpu.target":  {spare: "gfx11-insts gfx12-insts"},
	"riscv.target": {
		always: "-32bit,+64bit", spare: "zbs zbkb zicond v",
		foreign: ".*u32|xqc.*|xwchc|xsfvfbfexp16e|zcf|zilsd.*|zclsd|zvl.*",
	},
	"ppc64le.target": {
		always: "-spe", spare: "vsx power8-vector power10-vector isa-v30-instructions",
		foreign: "aix-.*", inlinesEqualsOnly: true,
	},
}

// With EQSAT_UPDATE set, it writes the tables instead.
func TestCPUTablesHoldToLLVM(t *testing.T) {
	for _, b := range builtins() {
		name := path.Base(b.File.Name)
		if len(b.Machines[0].LLC) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			target, err := b.load()
			require.NoError(t, err)
			want := newSurvey(t, target, families[name]).table()
			if os.Getenv("EQSAT_UPDATE") != "" {
				require.NoError(t, os.WriteFile(cpuTablePath(name), want, 0o666))
				return
			}
			got, _ := builtinFiles.ReadFile(cpuTablePath(name))
			assert.Equal(t, string(want), string(got), "run this test with EQSAT_UPDATE=1")
		})
	}
}

// A survey is what LLVM knows of one architecture.
type survey struct {
	t      *testing.T
	triple string // as a flag
	family
	cpus, features []string
	listed         []string // the features that the table gives
}

func newSurvey(t *testing.T, target *Target, f family) *survey {
	s := &survey{t: t, triple: target.Machines[0].LLC[0], family: f}
	var help bytes.Buffer
	call := llvmtool.Call{Args: []string{s.triple, "-mcpu=help"}, Stderr: &help}
	require.NoError(t, tooltest.Need(t, "llc-22").Call(t.Context(), call))
	cpus, features, _ := strings.Cut(help.String(), "Available features")
	s.cpus = namesIn(cpus)
	s.features = slices.DeleteFunc(namesIn(features), regexp.MustCompile("^("+f.foreign+")$").MatchString)

	wanted := strings.Fields(f.spare)
	for _, legal := range target.Legal {
		wanted = append(wanted, legal.When...)
	}
	for _, in := range target.Instructions {
		wanted = append(wanted, in.When...)
	}
	for _, sizes := range target.Sizes {
		for _, size := range sizes {
			wanted = append(wanted, size.When...)
		}
	}
	s.listed = slices.DeleteFunc(slices.Clone(s.features), func(feature string) bool {
		return !slices.Contains(wanted, feature) && !slices.Contains(wanted, "!"+feature)
	})
	return s
}

func namesIn(help string) (names []string) {
	for _, match := range regexp.MustCompile(`(?m)^  (\S+) +- `).FindAllStringSubmatch(help, -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A subtarget is a CPU with more features, each after a plus and before a comma.
type subtarget struct{ cpu, features string }

// bare has no features, since LLVM does not know its CPU.
var bare = subtarget{cpu: "none"}

func (sub subtarget) with(feature string) subtarget {
	return subtarget{sub.cpu, sub.features + "+" + feature + ","}
}

func (s *survey) attributes(sub subtarget) string {
	features := strings.TrimSuffix(sub.features+s.always, ",")
	return fmt.Sprintf(`"target-cpu"=%q "tune-cpu"=%[1]q "target-features"=%q`, sub.cpu, features)
}

// featuresOf returns which of the listed features each subtarget has. No tool prints that, but the
// inliner shows it: it keeps a call just if the callee has a feature that the caller lacks.
func (s *survey) featuresOf(subtargets []subtarget) [][]string {
	var callers, callees []byte
	for i, caller := range subtargets {
		base := bare
		if s.inlinesEqualsOnly {
			base = caller
		}
		callers = fmt.Appendf(callers, "define void @has%d() %s {\n", i, s.attributes(caller))
		for _, feature := range s.listed {
			name := fmt.Sprintf(`@"%d needs %s"`, i, feature)
			callers = fmt.Appendf(callers, "call void %s()\n", name)
			callees = fmt.Appendf(callees, "define void %s() %s { ret void }\n", name, s.attributes(base.with(feature)))
		}
		callers = append(callers, "ret void\n}\n"...)
	}
	opt := tooltest.Need(s.t, "opt-22")
	inlined, err := opt.Run(s.t.Context(), append(callees, callers...), s.triple, "-passes=inline", "-S")
	require.NoError(s.t, err, "tell this file's table of families how to avoid what LLVM refuses: %v", err)
	bodies := strings.Split(string(inlined), "define void @has")[1:]
	require.Len(s.t, bodies, len(subtargets))
	has := make([][]string, len(subtargets))
	for i, body := range bodies {
		has[i] = slices.DeleteFunc(slices.Clone(s.listed), func(feature string) bool {
			return strings.Contains(body, " needs "+feature+`"`)
		})
	}
	return has
}

const heading = "; LLVM 22's features and CPUs, as far as they bear on prices. TestCPUTablesHoldToLLVM writes this.\n"

// table returns the lines that give what each feature and CPU implies, without what follows in turn.
func (s *survey) table() []byte {
	var subtargets []subtarget
	for _, feature := range s.features {
		subtargets = append(subtargets, bare.with(feature))
	}
	for _, cpu := range s.cpus {
		subtargets = append(subtargets, subtarget{cpu: cpu})
	}
	has := s.featuresOf(subtargets)
	implied, ofCPU := map[string][]string{}, map[string][]string{}
	for i, feature := range s.features {
		others := slices.DeleteFunc(has[i], func(other string) bool { return other == feature })
		if len(others) > 0 {
			implied[feature] = others
		}
	}
	for i, cpu := range s.cpus {
		ofCPU[cpu] = has[len(s.features)+i]
	}
	return slices.Concat([]byte(heading), tableLines("implies", implied, implied), tableLines("cpus", ofCPU, implied))
}

// tableLines lists together the names that have the same features.
func tableLines(directive string, features, implied map[string][]string) (text []byte) {
	const namesToALine = 5
	groups := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(features)) {
		direct := slices.DeleteFunc(slices.Clone(features[name]), func(feature string) bool {
			impliesIt := func(other string) bool { return slices.Contains(implied[other], feature) }
			return slices.ContainsFunc(features[name], impliesIt)
		})
		key := strings.Join(direct, " ")
		groups[key] = append(groups[key], name)
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		for names := range slices.Chunk(groups[key], namesToALine) {
			text = fmt.Appendln(text, strings.TrimSpace(directive+" "+strings.Join(names, ",")+" "+key))
		}
	}
	return text
}
