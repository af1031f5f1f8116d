//go:build unix

package llvmtool

import (
	"os/exec"
	"syscall"
)

// processAttributes gives a tool a process group of its own, so that one signal reaches its children too.
func processAttributes(foreground bool) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: !foreground}
	endWithParent(attributes)
	return attributes
}

func terminate(cmd *exec.Cmd) { send(cmd, syscall.SIGTERM) }

func kill(cmd *exec.Cmd) { send(cmd, syscall.SIGKILL) }

// send ignores errors, which mean that the processes have ended already.
func send(cmd *exec.Cmd, signal syscall.Signal) {
	if cmd.SysProcAttr.Setpgid {
		_ = syscall.Kill(-cmd.Process.Pid, signal)
	} else {
		_ = cmd.Process.Signal(signal)
	}
}
