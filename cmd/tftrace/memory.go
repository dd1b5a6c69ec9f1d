package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// This file sets the pace of the garbage collector.

// memoryLimit is the heap size from which the collector trades time for memory, so that input near the limits fits in 2
// GB.
const memoryLimit = 900 << 20

// limitMemory leaves the limit alone when the user has set one, which the runtime has read already.
func limitMemory() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryLimit)
	}
}

// collectLessOften suits a report of files, which ends within seconds and would spend a fifth of them collecting.
// A command that plans keeps the usual pace, since it shares the memory with Terraform and its providers.
func collectLessOften() {
	if os.Getenv("GOGC") == "" {
		setPace(struct{}{})
	}
}

// setPace runs again after each collection, which frees the object that it leaves behind.
func setPace(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), setPace, struct{}{})
}

// growthPercent lets a small heap grow freely up to roomyHeap, and a larger one only a little between collections.
func growthPercent(live uint64) int {
	const roomyHeap, least, most = 185 << 20, 20, 800
	return min(max(int(100*roomyHeap/max(live, 1<<20))-100, least), most)
}
