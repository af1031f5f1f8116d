package hostcpu

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachArchitecturesInfoIsRead(t *testing.T) {
	for info, want := range map[string][]string{
		"cpu family\t: 26\nflags\t\t: sse4_1 avx2 bmi1\nflags\t: other\n": {"sse4.1", "avx2", "bmi"},
		"processor\t: 0\nFeatures\t: fp fphp cssc\n":                      {"fp", "fullfp16", "cssc"},
		"hart\t: 0\nisa\t\t: rv64imc_zba_zbb\n":                           {"i", "m", "c", "zba", "zbb"},
		"cpu\t\t: POWER9, altivec supported\n":                            {"pwr9"},
		"":                                                                nil,
	} {
		assert.Equal(t, want, parseInfo(info), info)
	}
}
