package main

import (
	"syscall"
	"time"
)

// cpuTime returns the processor time that all threads of this process have used.
func cpuTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user) // it fails only on bad arguments
	var ticks int64
	for _, t := range []syscall.Filetime{kernel, user} {
		ticks += int64(t.HighDateTime)<<32 | int64(t.LowDateTime)
	}
	return time.Duration(ticks) * 100 * time.Nanosecond
}
