package terraform

import (
	"os"
	"os/exec"
	"os/signal"
)

const executableSuffix = ".exe"

// linkProgram copies, since a symbolic link takes a privilege here.
func linkProgram(program, link string) error {
	content, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	return os.WriteFile(link, content, 0o700)
}

// PassThrough runs the real program on this process's streams. Windows cannot put one program in another's place.
func (s *Shim) PassThrough(args []string) (status int, err error) {
	// Ctrl-C reaches every process of the console, and the real program decides what comes of it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	command := exec.Command(s.Program, args...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); command.ProcessState == nil {
		return 0, err
	}
	return command.ProcessState.ExitCode(), nil
}
