package main

import (
	"runtime/debug"
	"testing"
)

func TestTheUsersMemoryLimitStands(t *testing.T) {
	const users, unchanged = 3 << 30, -1
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(unchanged))
	for setting, want := range map[string]int64{"3GiB": users, "": memoryLimit} {
		t.Setenv("GOMEMLIMIT", setting)
		// The runtime does this when it starts.
		debug.SetMemoryLimit(users)
		limitMemory()
		if got := debug.SetMemoryLimit(unchanged); got != want {
			t.Errorf("with GOMEMLIMIT=%s the limit is %d, want %d", setting, got, want)
		}
	}
}

func TestOnlyASmallHeapGrowsFreely(t *testing.T) {
	for live, want := range map[uint64]int{0: 800, 10 << 20: 800, 100 << 20: 85, 500 << 20: 20} {
		if got := growthPercent(live); got != want {
			t.Errorf("a heap of %d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
