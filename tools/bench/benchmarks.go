//go:build unix

package main

const megabyte = 1_000_000

type benchmark struct {
	// name may have parts, as in "large/map/json", and each start of it selects the benchmark.
	name string
	runs int
	// maxRatio bounds the subject's CPU time, as a multiple of the baseline's.
	maxRatio float64
	// maxRSS bounds the subject's peak memory in bytes, unless it is zero.
	maxRSS  int64
	prepare func(workspace) (pairing, error)
}

// pairing is a tftrace command and the command that it is measured against.
type pairing struct {
	input        string
	subject      command
	baseline     command
	baselineName string
	// changes is how many the subject must report: a quick wrong answer is no result.
	changes int
}

var benchmarks []benchmark

// register adds benchmarks. Each family of them has a file, which calls it from init.
func register(more ...benchmark) { benchmarks = append(benchmarks, more...) }
