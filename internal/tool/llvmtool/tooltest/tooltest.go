// Package tooltest finds the outside tools and data that a test needs.
package tooltest

import (
	"os"
	"testing"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// Need returns a tool. If it is missing the test is skipped, or under CI=true fails.
func Need(t testing.TB, name string) llvmtool.Tool {
	t.Helper()
	tool, err := llvmtool.Find(name)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("CI must install every tool: %v", err)
	}
	if err != nil {
		t.Skipf("this test needs %v", err)
	}
	return tool
}
