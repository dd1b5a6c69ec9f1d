package terraform

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// hasTerminal is false because a group of its own does not keep a Windows program from the console.
func hasTerminal() bool { return false }

func isolate(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

// interrupt sends Ctrl-Break, which Go programs take for Ctrl-C; only it can be aimed at one group.
func interrupt(process *os.Process) error {
	return windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(process.Pid))
}

func relay(process *os.Process, _ os.Signal) error { return interrupt(process) }
