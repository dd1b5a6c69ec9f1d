//go:build unix

package terraform

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

var hasTerminal = sync.OnceValue(func() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	terminal.Close()
	return true
})

func isolate(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func interrupt(process *os.Process) error { return process.Signal(os.Interrupt) }
