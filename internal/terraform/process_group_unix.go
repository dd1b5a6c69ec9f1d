//go:build unix

package terraform

import (
	"os"
	"os/exec"
	"syscall"
)

func isolate(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func interrupt(process *os.Process) error { return process.Signal(os.Interrupt) }
