//go:build unix

package terraform

import (
	"os"
	"syscall"
)

const executableSuffix = ""

func linkProgram(program, link string) error { return os.Symlink(program, link) }

// PassThrough makes this process the real program, with its id, streams and signals. It returns only if that fails.
func (s *Shim) PassThrough(args []string) (status int, err error) {
	return 0, syscall.Exec(s.Program, append([]string{s.Program}, args...), os.Environ())
}
