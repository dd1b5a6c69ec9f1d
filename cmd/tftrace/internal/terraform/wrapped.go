package terraform

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// StopSignals are those on which tftrace lets Terraform release its state lock, and cleans up, before it ends.
var StopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}

// RunWrapped runs a command of the user's under env, with its output on standard error. It may be applying, so it is never
// killed: it gets the signals that tftrace gets, and is waited for.
func RunWrapped(words, env []string) (status int, interrupted bool, err error) {
	command := exec.Command(words[0], words[1:]...)
	if shim := shimFor(words[0], env); shim != "" {
		command = exec.Command(shim, words[1:]...)
	}
	command.Env = env
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stderr, os.Stderr
	if !hasTerminal() {
		isolate(command)
	}
	DieWithParent(command)
	signals := make(chan os.Signal, len(StopSignals))
	signal.Notify(signals, StopSignals...)
	defer signal.Stop(signals)
	if err := command.Start(); err != nil {
		return 0, false, fmt.Errorf("cannot run the command: %w", err)
	}
	ended := make(chan struct{})
	go func() {
		// The status says how it ended.
		_ = command.Wait()
		close(ended)
	}()
	for {
		select {
		case received := <-signals:
			interrupted = true
			// The command may have ended meanwhile.
			_ = relay(command.Process, received)
		case <-ended:
			return ExitStatus(command.ProcessState), interrupted || len(signals) > 0, nil
		}
	}
}

// shimFor finds a command that is itself terraform or tofu on the PATH of env, since exec looks on this process's own.
func shimFor(name string, env []string) string {
	if !slices.Contains(programNames, name) {
		return ""
	}
	for dir := range strings.SplitSeq(Env(env).Get("PATH"), string(os.PathListSeparator)) {
		if shim, err := exec.LookPath(dir + string(os.PathSeparator) + name); err == nil && isShimFolder(dir) {
			return shim
		}
	}
	return ""
}
