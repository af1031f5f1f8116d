package diag

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestErrorShowsThePlace(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		offset     int
		want       string
	}{
		{"second line", "a\nb c\n", 4, "f:2:3: error: bad\nb c\n  ^"},
		{"tabs and CRLF", "a\r\n\tb\r\n", 4, "f:2:2: error: bad\n\tb\n\t^"},
		{"end of file", "a\n", 9, "f:2:1: error: bad"},
		{"escape codes", "\x1b[2J", 0, "f:1:1: error: bad\n\uFFFD[2J\n^"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.EqualError(t, File{"f", []byte(tc.text)}.Errorf(tc.offset, "bad"), tc.want)
		})
	}
}

func TestLongLinesAreCut(t *testing.T) {
	err := File{"f", []byte(strings.Repeat("x", 1<<20))}.Errorf(1<<19, "bad")
	assert.Less(t, len(err.Error()), 4*excerptReach)
}

func TestUnknownSuggestsOnlyNearNames(t *testing.T) {
	known := []string{"optimize", "verify"}
	assert.EqualError(t, Unknown("command", "optimise", known), `unknown command "optimise"; did you mean optimize?`)
	assert.EqualError(t, Unknown("command", "x", known), `unknown command "x"`)
}
