package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it.
var ballast []byte //nolint:unused // only the collector reads it

// delayCollection lets a short job end before the collector's next cycle. The cycles of a small heap
// that grows fast would cost it from an eighth to half of its time.
func delayCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The ballast would itself start a cycle. Until the first one, the goal is 4 MiB for each 100 percent.
	usual := debug.SetGCPercent(2000)
	ballast = make([]byte, 32<<20)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// restrainHeap makes the collector work harder rather than let a large heap double. The aim is soft,
// and stays above what a module needs even if every function of it changes.
func restrainHeap(moduleSize int) {
	const leastAim, bytesPerByte = 1536 << 20, 7
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(leastAim, bytesPerByte*int64(moduleSize)))
	}
}
