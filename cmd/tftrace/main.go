// Command tftrace says which changes of a Terraform plan are spurious, and which provider version made them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
)

const (
	exitReported = 0
	exitFailed   = 1
	exitMatched  = 2
	// exitInterrupted is what a shell gives a program that Ctrl-C ends.
	exitInterrupted = 130
)

// errMatched is wrapped by the error for changes that --fail-on names.
var errMatched = errors.New("--fail-on matched")

func main() {
	limitMemory()
	// A write to a closed pipe then fails, and what is deferred still removes the temporary files.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	call := &invocation{logger: newLogger()}
	os.Exit(call.start(os.Args[0], os.Args[1:]))
}

// start runs tftrace, or acts as a shim for Terraform if it was started under that name. It returns the exit status.
func (call *invocation) start(name string, args []string) int {
	shim, err := terraform.EnterShim(name)
	if err != nil {
		return call.exitStatus(err)
	}
	if shim == nil {
		return call.exitStatus(call.run(args))
	}
	answer := runShim
	if shim.HandsOver() {
		answer = (*terraform.Shim).HandOver
	}
	status, err := answer(shim, args)
	if err != nil {
		return call.exitStatus(fmt.Errorf("cannot run %s: %w", shim.Program, err))
	}
	return status
}

// exitStatus prints the error, if it is news to the user.
func (call *invocation) exitStatus(err error) int {
	switch {
	case err == nil:
		return exitReported
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, syscall.EPIPE):
		return exitFailed
	}
	message := redact.Knowing(call.secrets).Message(err.Error())
	// An error may quote a log. Indenting its later lines keeps them from passing for a message of their own.
	fmt.Fprintln(os.Stderr, "tftrace:", strings.Join(text.Lines(message), "\n  "))
	if errors.Is(err, errMatched) {
		return exitMatched
	}
	return exitFailed
}
