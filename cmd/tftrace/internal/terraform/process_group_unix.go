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

// interrupt reaches the whole of a group of the program's own, as Ctrl-C would: tenv, for one, passes no signal on.
func interrupt(process *os.Process) error {
	if hasTerminal() {
		return process.Signal(os.Interrupt)
	}
	return syscall.Kill(-process.Pid, syscall.SIGINT)
}

// relay passes a signal on to a command of the user's. A group of its own gets it whole, as from a terminal,
// since a shell passes nothing on. In tftrace's group, what the keyboard sends has reached it already.
func relay(process *os.Process, received os.Signal) error {
	switch {
	case !hasTerminal():
		return syscall.Kill(-process.Pid, received.(syscall.Signal))
	case received == os.Interrupt || received == syscall.SIGQUIT:
		return nil
	default:
		return process.Signal(received)
	}
}
