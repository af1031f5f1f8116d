//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// A Shell runs scripts in a folder, with some more variables, each as NAME=VALUE.
type Shell struct {
	Folder    string
	Variables []string
}

// An Output is what a script printed and used.
type Output struct {
	Stdout, Stderr string
	Usage
}

// Run stops a script at the first command that fails. The error then has its messages.
func (s Shell) Run(script string) (Output, error) {
	var stdout, stderr strings.Builder
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = s.Folder, append(os.Environ(), s.Variables...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	out := Output{Stdout: stdout.String(), Stderr: stderr.String()}
	if cmd.ProcessState != nil {
		out.Usage = UsageOf(cmd.ProcessState)
	}
	if err != nil {
		return out, fmt.Errorf("%s: %w\n%s", script, err, out.Stderr)
	}
	return out, nil
}
