package terraform

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// This file starts programs so that they stop cleanly, and do not outlive tftrace.

// grace is how long an interrupted Terraform gets to stop its providers and release the state lock.
const grace = time.Minute

// interruptibleCommand returns a command that is interrupted exactly once when ctx ends. It runs in a process group of its own:
// were Ctrl-C to reach it as well, Terraform would take the second signal as the order to quit with the state locked.
func interruptibleCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	isolate(command)
	DieWithParent(command)
	command.Cancel = func() error { return interrupt(command.Process) }
	command.WaitDelay = grace
	return command
}

// EnvWithout returns the environment less the named variables.
func EnvWithout(names ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}
