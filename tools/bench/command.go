//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

type command struct {
	dir  string
	args []string
	env  []string
	// stdin names a file in dir, if it is not empty.
	stdin string
}

// usage covers a process and the descendants that it waited for.
type usage struct {
	cpu time.Duration
	// rss is the peak of the largest process, in bytes. Linux starts a child's count at its
	// parent's, so this program never holds a log or a list of dump files in memory.
	rss int64
}

// run takes a writer and not /dev/null, where GNU grep would stop at the first match.
func (c command) run(stdout io.Writer) (usage, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, stdout, &stderr
	cmd.Env = append(slices.DeleteFunc(os.Environ(), isTerraformSetting), c.env...)
	if c.stdin != "" {
		input, err := os.Open(filepath.Join(c.dir, c.stdin))
		if err != nil {
			return usage{}, err
		}
		defer input.Close()
		cmd.Stdin = input
	}
	if err := cmd.Run(); err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", strings.Join(c.args, " "), err, &stderr)
	}
	state := cmd.ProcessState
	return usage{cpu: state.UserTime() + state.SystemTime(), rss: peakRSS(state)}, nil
}

func isTerraformSetting(variable string) bool { return strings.HasPrefix(variable, "TF_") }

func peakRSS(state *os.ProcessState) int64 {
	unit := 1024
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return int64(int(state.SysUsage().(*syscall.Rusage).Maxrss) * unit)
}
