package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The heap may grow by heapGrowth percent between collections, and a small one up to fourfold towards smallHeap. An
// ingest makes much garbage and keeps little, so a percentage alone would collect every few megabytes.
const heapGrowth, smallHeap = 70, 28 << 20

// tuneRuntime yields to GOMAXPROCS and GOGC. The library leaves the runtime to its caller.
func tuneRuntime() {
	if os.Getenv("GOMAXPROCS") == "" {
		// On few cores a commit keeps replies waiting for Go's scheduler, while the system runs a woken thread at once.
		runtime.GOMAXPROCS(max(3, runtime.GOMAXPROCS(0)))
	}
	if os.Getenv("GOGC") == "" {
		paceCollector(struct{}{})
	}
}

// paceCollector sets when the next collection starts, and runs again after it.
func paceCollector(struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), smallHeap/4)
	debug.SetGCPercent(max(heapGrowth, int(100*smallHeap/live)-100))
	runtime.AddCleanup(new([64]byte), paceCollector, struct{}{})
}
