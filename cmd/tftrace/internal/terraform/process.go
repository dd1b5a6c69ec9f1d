package terraform

import (
	"context"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// This file starts programs so that they stop cleanly, and do not outlive tftrace.

// grace is how long an interrupted Terraform gets to stop its providers and release the state lock.
const grace = time.Minute

// keyboardDelay is how long a program that shares the terminal gets to show that Ctrl-C has reached it too.
const keyboardDelay = 2 * time.Second

// interruptibleCommand returns a command that is interrupted when ctx ends.
func interruptibleCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	if !hasTerminal() {
		isolate(command)
	}
	DieWithParent(command)
	InterruptOnce(command, func() bool { return false })
	command.WaitDelay = grace
	return command
}

// InterruptOnce keeps a second signal from Terraform, which would take it as the order to quit with the state locked.
// Without a terminal, Terraform has a process group of its own, and hears only what tftrace passes on. With one, it must
// stay in tftrace's group, or it could not ask for a code; Ctrl-C then reaches both, and stopping says whether it has.
func InterruptOnce(command *exec.Cmd, stopping func() bool) {
	command.Cancel = func() error {
		if !hasTerminal() {
			return interrupt(command.Process)
		}
		time.AfterFunc(keyboardDelay, func() {
			if !stopping() {
				// It may have ended meanwhile.
				_ = interrupt(command.Process)
			}
		})
		return nil
	}
}

// ExitStatus is the status that a shell would give, which for a program that a signal ended is 128 more than the signal.
func ExitStatus(state *os.ProcessState) int {
	if status, known := state.Sys().(syscall.WaitStatus); known && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
