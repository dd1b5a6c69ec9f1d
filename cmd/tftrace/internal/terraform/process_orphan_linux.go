package terraform

import (
	"os/exec"
	"syscall"
)

// DieWithParent has the kernel end the command should tftrace be killed.
func DieWithParent(command *exec.Cmd) {
	if command.SysProcAttr == nil {
		command.SysProcAttr = &syscall.SysProcAttr{}
	}
	command.SysProcAttr.Pdeathsig = syscall.SIGTERM
}
