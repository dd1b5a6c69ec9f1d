//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// onTerminal gives a command a terminal of its own, and returns the user's end of it.
func (p *project) onTerminal(command *exec.Cmd) *os.File {
	p.Helper()
	user, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	p.must(err)
	p.Cleanup(func() { user.Close() })
	p.must(unix.IoctlSetPointerInt(int(user.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(user.Fd()), unix.TIOCGPTN)
	p.must(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	p.must(err)
	p.Cleanup(func() { terminal.Close() })
	command.Stdin = terminal
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	// The limit is only there so that a broken run fails rather than hangs.
	limit := time.AfterFunc(3*time.Minute, func() { _ = command.Process.Kill() })
	p.Cleanup(func() { limit.Stop() })
	return user
}

const askForACode = `echo "MFA code?" >/dev/tty; read code </dev/tty; [ "$code" = 123456 ] || exit 1`

func answerEachPrompt(user io.ReadWriter) {
	for lines := bufio.NewScanner(user); lines.Scan(); {
		if strings.Contains(lines.Text(), "MFA code?") {
			fmt.Fprintln(user, "123456")
		}
	}
}

func TestAProviderAndAWrapperCanAskOnTheTerminal(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).withShell()
	own := t.TempDir()
	for provider, lines := range map[string]string{"quirk": askForACode, "quirk6": ""} {
		place := filepath.Join("example.com/tftrace", provider, "1.0.0", "linux_"+runtime.GOARCH, "terraform-provider-"+provider+"_v1.0.0")
		p.must(os.MkdirAll(filepath.Dir(filepath.Join(own, place)), 0o700))
		script := fmt.Appendf(nil, "#!/bin/sh\n%s\nexec %q\n", lines, filepath.Join(mirror, place))
		p.must(os.WriteFile(filepath.Join(own, place), script, 0o700))
	}
	p.terraform("init", "-plugin-dir="+own)
	asking := p.wrapper(askForACode)
	for _, args := range [][]string{{"plan", "--binary", asking}, {"run", "--binary", asking, "--", "terraform", "plan"}} {
		command := p.command(tftrace, append([]string{"--format", "json"}, args...)...)
		go answerEachPrompt(p.onTerminal(command))
		equal(t, 2, len(p.changesIn(p.succeeded(p.start(command)()))))
	}
}

func TestOnATerminalTerraformIsInterruptedOnce(t *testing.T) {
	pressCtrlC := func(user *os.File, _ *os.Process) error { _, err := user.WriteString("\x03"); return err }
	signalAlone := func(_ *os.File, process *os.Process) error { return process.Signal(os.Interrupt) }
	for name, test := range map[string]struct {
		args      []string
		interrupt func(*os.File, *os.Process) error
	}{
		"plan, Ctrl-C": {[]string{"plan"}, pressCtrlC},
		"plan, kill":   {[]string{"plan"}, signalAlone},
		"run, Ctrl-C":  {[]string{"run", "--", "terraform", "plan"}, pressCtrlC},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied()
			p.write("main.tf", quirks("1.0.0", `read_delay = "1h"`)+twoThings)
			command := p.command(tftrace, test.args...)
			user := p.onTerminal(command)
			wait := p.start(command)
			p.awaitBothReads()
			p.must(test.interrupt(user, command.Process))
			if r := wait(); r.status != 130 || strings.Contains(r.stderr, "Two interrupts") {
				t.Errorf("want status 130 after one interrupt, got %v", r)
			}
			p.expectUnlocked()
			p.expectNothingLeft()
		})
	}
}
