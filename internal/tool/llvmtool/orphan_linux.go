package llvmtool

import "syscall"

// endWithParent covers the case in which this program is killed outright, and can stop nothing itself.
func endWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGTERM }
