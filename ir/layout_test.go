package ir

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAModuleIsLittleEndianOnlyIfThatIsKnown(t *testing.T) {
	for _, tc := range []struct {
		layout, triple, compiledFor string
		little                      bool
	}{
		{little: true},
		{triple: "riscv64-linux-gnu", little: true},
		{layout: "e-p:32:32", triple: "riscv32", little: true},
		{layout: "E-p:64:64"},
		{layout: "p:64:64-E"},
		{triple: "s390x-ibm-linux"},
		{triple: "mips64-linux-gnu"},
		{layout: "e-p:64:64", triple: "x86_64", compiledFor: "powerpc64"},
		{layout: "E-p:64:64", triple: "powerpc64", compiledFor: "riscv64"},
	} {
		m := &Module{DataLayout: tc.layout, Triple: tc.triple}
		m.setLayout(parseLayout(tc.layout, tc.triple))
		assert.Equal(t, tc.little, m.ForTriple(tc.compiledFor).IsLittleEndian(), "%+v", tc)
	}
}
