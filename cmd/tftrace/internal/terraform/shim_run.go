package terraform

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
)

// Run runs the command, with its output on standard error. It may be applying, so it is never killed: it gets the
// signals that tftrace gets, and is waited for. After a signal, the error is context.Canceled.
func (s *Shims) Run() (status int, err error) {
	command := exec.Command(s.words[0], s.words[1:]...)
	command.Dir, command.Env = s.cwd, s.env
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stderr, os.Stderr
	if !hasTerminal() {
		isolate(command)
	}
	DieWithParent(command)
	signals := make(chan os.Signal, len(StopSignals))
	signal.Notify(signals, StopSignals...)
	defer signal.Stop(signals)
	if err := command.Start(); err != nil {
		return 0, fmt.Errorf("cannot run the command: %w", err)
	}
	interrupted := false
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
			if interrupted || len(signals) > 0 {
				return 0, context.Canceled
			}
			return ExitStatus(command.ProcessState), nil
		}
	}
}
