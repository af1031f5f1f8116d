package llvmtool

import (
	"context"
	"fmt"
	"os"
	"time"
)

// timeoutVariable names the environment variable that overrides the time that a tool may take.
const timeoutVariable = "EQSAT_TOOL_TIMEOUT"

// WithPatience returns a context that ends once a tool with so many bytes of input must be hanging.
func WithPatience(ctx context.Context, size int) (context.Context, context.CancelFunc) {
	limit := time.Duration(1+size>>20) * 30 * time.Second
	setting := os.Getenv(timeoutVariable)
	if setting != "" {
		var err error
		limit, err = time.ParseDuration(setting)
		if err != nil {
			cause := fmt.Errorf("%s is %q, not a time such as 90s", timeoutVariable, setting)
			return context.WithTimeoutCause(ctx, 0, cause)
		}
	}
	cause := fmt.Errorf("no answer in %v; set %s to wait longer", limit, timeoutVariable)
	return context.WithTimeoutCause(ctx, limit, cause)
}
