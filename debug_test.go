package eqsat

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

var (
	definition    = regexp.MustCompile(`(?ms)^define .*?^}`)
	debugInfo     = regexp.MustCompile(`(?m)^ +#dbg_.*\n|,? !(dbg|DIAssignID) !\d+`)
	nodeNumber    = regexp.MustCompile(`!\d+`)
	debugRecord   = regexp.MustCompile(`#dbg_.*`)
	optimizedAway = regexp.MustCompile(`#dbg_.*(poison|undef).*`)
)

// codeOf returns a module's definitions, without their debug information.
func codeOf(module string) []string {
	return definition.FindAllString(nodeNumber.ReplaceAllString(debugInfo.ReplaceAllString(module, ""), "!N"), -1)
}

func TestDebugInformationChangesNoCodeAndKeepsItsVariables(t *testing.T) {
	clang, opt := tooltest.Need(t, "clang"), tooltest.Need(t, "opt")
	for _, architecture := range []string{"x86_64", "aarch64", "riscv64", "powerpc64le"} {
		t.Run(architecture, func(t *testing.T) {
			compile := func(level string) string {
				text, err := clang.Run(t.Context(), nil, "--target="+architecture+"-linux-gnu", "-O2", level,
					"-S", "-emit-llvm", "-o", "-", filepath.Join("testdata", "debug.c"))
				require.NoError(t, err)
				return string(text)
			}
			plain, debug := compile("-g0"), compile("-g")
			got := optimized(t, debug, Options{})
			assert.Equal(t, codeOf(optimized(t, plain, Options{})), codeOf(got))
			assert.NotEqual(t, debugRecord.FindAllString(debug, -1), debugRecord.FindAllString(got, -1))
			for _, record := range optimizedAway.FindAllString(got, -1) {
				// PowerPC may hold a float as a double, so DWARF cannot find its sign.
				if architecture != "powerpc64le" || !strings.HasPrefix(record, "#dbg_value(float ") {
					assert.Contains(t, debug, record)
				}
			}

			_, versions := searched(t, debug, Options{}, 8, keepAll)
			_, plainVersions := searched(t, plain, Options{}, 8, keepAll)
			assert.Equal(t, codeOf(plainVersions[7]), codeOf(versions[7]))
			for _, module := range []string{got, versions[7]} {
				_, err := opt.Run(t.Context(), []byte(module), "-passes=verify", "-disable-output", "-disable-upgrade-debug-info")
				require.NoError(t, err)
			}
		})
	}
}
