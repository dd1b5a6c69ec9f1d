//go:build !linux

package terraform

import "os/exec"

// DieWithParent does nothing here: only Linux ties a process's life to its parent's.
func DieWithParent(*exec.Cmd) {}
