package bitcode

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The first bytes of files from real compilers.
var openings = []struct {
	name, hex string
	release   int
}{
	{"clang 14", "4243c0de3514000005000000620c30244a59be668dfbb4af0b51804c01000000", 14},
	{"clang 22", "4243c0de3514000005000000620c30244a59bea66dfbb5cf0b51804c01000000", 22},
	{"clang 19 for macOS", "dec0170b000000001400000094090000ffffffff4243c0de3514000005000000620c30244a59be66ddfbb5bf0b51804c01000000", 19},
	{"rustc 1.95", "4243c0de351400000e000000620c301c41c70aac600bad200772e00671e00672d006f2500ff3400f", 22},
	{"only the magic", "4243c0de", 0},
	{"a wrapper that points past the end", "dec0170b00000000ffffffff", 0},
	{"nothing", "", 0},
}

func TestRelease(t *testing.T) {
	for _, tc := range openings {
		t.Run(tc.name, func(t *testing.T) {
			code, err := hex.DecodeString(tc.hex)
			require.NoError(t, err)
			assert.Equal(t, tc.release, Release(code))
		})
	}
}

func FuzzRelease(f *testing.F) {
	for _, tc := range openings {
		code, err := hex.DecodeString(tc.hex)
		require.NoError(f, err)
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code []byte) { assert.GreaterOrEqual(t, Release(code), 0) })
}
