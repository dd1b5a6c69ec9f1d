package terraform

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

// This file starts programs so that they stop cleanly, and do not outlive tftrace.

// StopSignals are those on which tftrace lets Terraform release its state lock, and cleans up, before it ends.
var StopSignals = slices.DeleteFunc(
	[]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT},
	// Listening for it would undo nohup, for Terraform too.
	func(s os.Signal) bool { return s == syscall.SIGHUP && signal.Ignored(s) },
)

// keyboardDelay is how long a program that shares the terminal gets to show that Ctrl-C has reached it too.
// Signals that come closer together than this are one request, as `timeout` sends them.
const keyboardDelay = 2 * time.Second

// outputDelay is how long the output is still read once the program has ended. A daemon that it started may hold it
// open.
const outputDelay = 10 * time.Second

// Process is one run of Terraform. It is interrupted when its context ends, and never killed: that would leave the
// state locked.
type Process struct {
	*exec.Cmd
	// Stopping, if set, reports whether the program is known to have been interrupted.
	Stopping func() bool

	ctx   context.Context
	pipes *pipeServer
	ended chan struct{}
}

func newProcess(ctx context.Context, pipes *pipeServer, program string, args []string) *Process {
	command := exec.Command(program, args...)
	if !hasTerminal() {
		isolate(command)
	}
	DieWithParent(command)
	command.WaitDelay = outputDelay
	return &Process{Cmd: command, ctx: ctx, pipes: pipes, ended: make(chan struct{})}
}

// Start starts the program. If it succeeds, Wait must follow.
func (p *Process) Start() error {
	err := cmp.Or(p.ctx.Err(), p.pipes.err)
	if err == nil {
		err = p.Cmd.Start()
	}
	if err != nil {
		p.pipes.close()
		return err
	}
	go p.interruptWhenDone()
	return nil
}

// Wait waits for the program to end.
func (p *Process) Wait() error {
	defer p.pipes.close()
	defer close(p.ended)
	if err := p.Cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// Run is Start and Wait.
func (p *Process) Run() error {
	if err := p.Start(); err != nil {
		return err
	}
	return p.Wait()
}

// interruptWhenDone interrupts Terraform once for each time that the user asks, since it takes a second interrupt as
// the order to quit at once. Without a terminal, Terraform has a process group of its own, and hears only what tftrace
// passes on. With one, it must stay in tftrace's group, or it could not ask for a code; Ctrl-C then reaches both.
func (p *Process) interruptWhenDone() {
	select {
	case <-p.ended:
		return
	case <-p.ctx.Done():
	}
	// Here and below, the program may have ended meanwhile.
	if !hasTerminal() {
		_ = interrupt(p.Process)
	}
	select {
	case <-p.ended:
		return
	case <-time.After(keyboardDelay):
	}
	if hasTerminal() && (p.Stopping == nil || !p.Stopping()) {
		_ = interrupt(p.Process)
	}
	again := make(chan os.Signal, 1)
	signal.Notify(again, StopSignals...)
	defer signal.Stop(again)
	for {
		select {
		case <-p.ended:
			return
		case received := <-again:
			if !hasTerminal() || received != os.Interrupt {
				_ = interrupt(p.Process)
			}
		}
	}
}

// ExitStatus is the status that a shell would give: for a program that a signal ended, 128 more than the signal.
func ExitStatus(state *os.ProcessState) int {
	if status, known := state.Sys().(syscall.WaitStatus); known && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
