package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it.
var ballast []byte //nolint:unused // only the collector reads it

// delayCollection lets most modules be optimized before the collector's first cycle, which would
// cost them an eighth of their time. It must come before they are read.
func delayCollection() { ballast = make([]byte, 32<<20) }

// restrainHeap makes the collector work harder rather than let a large heap double. The aim is soft,
// and stays above what a module needs even if every function of it changes.
func restrainHeap(moduleSize int) {
	const leastAim, bytesPerByte = 1536 << 20, 7
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(leastAim, bytesPerByte*int64(moduleSize)))
	}
}
