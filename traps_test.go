package eqsat

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/targets"
)

// trapProperties are those that no comparison of values can judge, by function.
var trapProperties = map[string]struct{ has, lacks string }{
	"volatile_order":       {has: `(?s)volatile i8, ptr %p.*volatile i8, ptr %q`},
	"musttail_result":      {has: `musttail call .*\n  ret i8 %t`},
	"branch_weights":       {has: `label %hot, label %cold, !prof !0|label %cold, label %hot, !prof ![^0]`},
	"select_weights":       {has: `i8 %hot, i8 %cold, !prof !0|i8 %cold, i8 %hot, !prof ![^0]`},
	"convergent_twins":     {has: `(?s)@lane_op.*arm:.*@lane_op`},
	"nofpclass_negated":    {lacks: `nofpclass\(ninf\).*half %x\)`},
	"invoke_result_in_phi": {has: `(?s)phi i8 \[ %v, %try \].*xor`},
	"fpmath_twins":         {has: `%b = fdiv half [^!]*\n`},
	"contract_twins":       {has: `fmul half`},
	"x86_fp80_constant":    {has: `fneg|0xKC000C000000000000000`},
	"ppc_fp128_constant":   {has: `fneg|0xMBFF0000000000000BC30000000000000`},
}

func TestNoTargetFallsIntoATrap(t *testing.T) {
	traps := readText(t, filepath.Join("testdata", "soundness", "traps.ll"))
	general := readText(t, filepath.Join("testdata", "soundness", "general-traps.ll"))
	for _, target := range targets.Names() {
		t.Run(target, func(t *testing.T) {
			optimized(t, general, Options{Target: target, Verify: true, Effort: "max"})
			got := optimized(t, traps, Options{Target: target, Verify: true})
			for name, property := range trapProperties {
				body := regexp.MustCompile(`(?s)@` + name + `\(.*?\n}`).FindString(got)
				require.True(t, strings.HasSuffix(body, "}"), name)
				assert.Regexp(t, property.has, body)
				if property.lacks != "" {
					assert.NotRegexp(t, property.lacks, body)
				}
			}
		})
	}
}
