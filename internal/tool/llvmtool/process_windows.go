package llvmtool

import (
	"os/exec"
	"syscall"
)

func processAttributes(bool) *syscall.SysProcAttr { return nil }

// terminate kills: Windows has no gentler way to stop one process.
func terminate(cmd *exec.Cmd) { kill(cmd) }

func kill(cmd *exec.Cmd) { _ = cmd.Process.Kill() } // it may have ended already
