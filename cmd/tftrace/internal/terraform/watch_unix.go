//go:build unix

package terraform

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// This file runs the user's apply as a child of the shim, which can then read the state that it left.
//
// Terraform takes a second interrupt as the order to quit at once, so each signal must reach it exactly once. It stays
// in the caller's process group, and the shim leaves that group. What the terminal or `kill -PGID` sends then reaches
// Terraform alone, and the shim passes on only what is sent to its own process id.

// relayedSignals are those that a caller may send to the process which it takes for Terraform.
var relayedSignals = []os.Signal{
	syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGALRM,
	syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGTSTP, syscall.SIGCONT,
}

// Watch runs the real program on this process's streams, and calls ended with its status before the caller learns it.
// Where the shim cannot leave its group, it is PassThrough, and ended is not called.
func (s *Shim) Watch(args []string, ended func(status int)) (status int, err error) {
	callers := syscall.Getpgrp()
	other, release, err := otherGroup()
	if err != nil {
		return s.PassThrough(args)
	}
	command := exec.Command(s.Program, args...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	DieWithParent(command)
	if err := command.Start(); err != nil {
		release()
		return 0, err
	}
	// otherGroup has ruled out the ways in which this fails.
	_ = syscall.Setpgid(0, other)
	signals := make(chan os.Signal, len(relayedSignals))
	signal.Notify(signals, relayedSignals...)
	release()
	go func() {
		for received := range signals {
			// The program may have ended meanwhile.
			_ = command.Process.Signal(received)
		}
	}()
	if err := command.Wait(); command.ProcessState == nil {
		return 0, err
	}
	// Back in the foreground, a wrapper can ask on the terminal again. The group may be gone.
	_ = syscall.Setpgid(0, callers)
	endBySameSignal(command.ProcessState)
	status = ExitStatus(command.ProcessState)
	ended(status)
	return status, nil
}

// otherGroup returns a process group that the shim can join until it calls release. 0 stands for a new one.
func otherGroup() (group int, release func(), err error) {
	if syscall.Getpgrp() != os.Getpid() {
		return 0, func() {}, nil
	}
	// On a terminal, a group's leader is a shell's job, and the shell would wait in vain for it to stop on Ctrl-Z.
	if session, err := unix.Getsid(0); err != nil || session == os.Getpid() || hasTerminal() {
		return 0, nil, errors.New("the shim leads a session or a job")
	}
	// A new group would have the id of the one that the shim leads, so another process has to start one.
	// tftrace without arguments waits for its input.
	self, err := os.Executable()
	if err != nil {
		return 0, nil, err
	}
	placeholder := &exec.Cmd{Path: self, Args: []string{"tftrace"}, Env: []string{}}
	isolate(placeholder)
	input, err := placeholder.StdinPipe()
	if err != nil {
		return 0, nil, err
	}
	if err := placeholder.Start(); err != nil {
		return 0, nil, err
	}
	return placeholder.Process.Pid, func() {
		input.Close()
		// It fails, having read no log.
		_ = placeholder.Wait()
	}, nil
}

// endBySameSignal lets the caller see that a signal ended the program. It returns if none did, or for one on which the
// Go runtime would print its stacks.
func endBySameSignal(state *os.ProcessState) {
	switch received := state.Sys().(syscall.WaitStatus).Signal(); received {
	case syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP:
		signal.Reset(received)
		_ = syscall.Kill(os.Getpid(), received)
		// Another thread may be the one that takes the signal.
		time.Sleep(time.Second)
	}
}
