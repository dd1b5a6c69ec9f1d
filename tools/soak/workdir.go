package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A core is the path of Terraform or OpenTofu below the tools directory.
type core string

const (
	oldTerraform core = "terraform-1.9.8/bin/terraform"
	newTerraform core = "terraform-1.15.5/bin/terraform"
	openTofu     core = "opentofu-1.11.5/bin/tofu"
)

// release is a name such as terraform-1.9.8.
func (c core) release() string { return filepath.Dir(filepath.Dir(string(c))) }

// The files that the runs leave in an evidence directory.
const (
	applyLog      = "apply.log"
	traceLog      = "trace.log"
	recordingFile = "recording.log"
	planJSON      = "plan.json"
	savedPlan     = "tfplan"
	lockFile      = ".terraform.lock.hcl"
)

// A workdir is the directory in which a check's commands run.
type workdir struct {
	options
	dir, tempDir      string
	core              core
	environmentRegion region
}

// initialise installs the providers that the configuration asks for, from the tools directory alone.
func (w workdir) initialise() error {
	args := []string{"init", "-no-color", "-upgrade", "-reconfigure"}
	random := "terraform-provider-random-"
	for _, tool := range []string{"quirk", random + oldReleases.random, random + newReleases.random} {
		args = append(args, "-plugin-dir="+filepath.Join(w.tools, tool, "plugins"))
	}
	_, err := w.run(w.terraform(args...))
	return err
}

func (w workdir) apply(args ...string) error {
	_, err := w.run(w.terraform(append([]string{"apply", "-no-color", "-auto-approve"}, args...)...))
	return err
}

func (w workdir) traceApply(evidence string) error {
	return trace(w.terraform("apply", "-no-color", "-auto-approve"), filepath.Join(evidence, applyLog))
}

func (w workdir) tracePlan(evidence string) error {
	plan := w.terraform("plan", "-no-color", "-out="+filepath.Join(evidence, savedPlan))
	return trace(plan, filepath.Join(evidence, traceLog))
}

func (w workdir) recordPlan(evidence string) error {
	save := []string{"--save", filepath.Join(evidence, recordingFile)}
	_, err := w.report(w.planArgs(save, "-out="+filepath.Join(evidence, savedPlan))...)
	return err
}

// keepPlan adds the last plan's JSON, lock file and configuration to its evidence, and returns what it planned.
func (w workdir) keepPlan(evidence string) (plan, error) {
	shown, err := w.run(w.terraform("show", "-json", filepath.Join(evidence, savedPlan)))
	if err != nil {
		return nil, err
	}
	// tftrace would take the saved plan that a log names, and so test nothing of the dump files alone.
	if err := os.Remove(filepath.Join(evidence, savedPlan)); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(evidence, planJSON), shown, 0o600); err != nil {
		return nil, err
	}
	for _, name := range []string{lockFile, "main.tf"} {
		content, err := os.ReadFile(filepath.Join(w.dir, name))
		if err != nil {
			return nil, err
		}
		if err := os.WriteFile(filepath.Join(evidence, name), content, 0o600); err != nil {
			return nil, err
		}
	}
	return parsePlan(shown)
}

func (w workdir) corePath() string { return filepath.Join(w.tools, string(w.core)) }

func (w workdir) terraform(args ...string) *exec.Cmd { return w.command(w.corePath(), args...) }

// command keeps the caller's settings and credentials out of the run.
func (w workdir) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = w.dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + w.output, "TMPDIR=" + cmp.Or(w.tempDir, os.TempDir()),
		"CHECKPOINT_DISABLE=1", "QUIRK_REGION=" + string(w.environmentRegion),
		// These processes are short, and would spend much of their time collecting garbage.
		"GOGC=400",
	}
	return command
}

// trace runs a command as under `TF_LOG=trace … > log 2>&1`, with its dump files beside the log.
func trace(command *exec.Cmd, log string) error {
	// tftrace looks for the directory by its name, so no two may share one.
	dumps := strings.TrimSuffix(log, ".log") + "-dumps-" + filepath.Base(filepath.Dir(log))
	if err := os.Mkdir(dumps, 0o700); err != nil {
		return err
	}
	file, err := os.Create(log)
	if err != nil {
		return err
	}
	defer file.Close()
	command.Env = append(command.Env, "TF_LOG=trace", "TF_LOG_SDK_PROTO_DATA_DIR="+dumps)
	command.Stdout, command.Stderr = file, file
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w; see %s", command, err, log)
	}
	return nil
}

// run returns a command's standard output. It interrupts a command that hangs.
func (w workdir) run(command *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	command.Stdout = &stdout
	command.Stderr = io.MultiWriter(&stderr, cmp.Or(command.Stderr, io.Discard))
	command.WaitDelay = gracePeriod
	if err := command.Start(); err != nil {
		return nil, err
	}
	interrupt := time.AfterFunc(w.timeout, func() { _ = command.Process.Signal(os.Interrupt) })
	kill := time.AfterFunc(w.timeout+gracePeriod, func() { _ = command.Process.Kill() })
	err := command.Wait()
	kill.Stop()
	if hasHung := !interrupt.Stop(); hasHung {
		err = fmt.Errorf("still running after %s", w.timeout)
	}
	if err != nil {
		return nil, fmt.Errorf("%.300s: %w\n%s", command, err, lastOutput(&stdout, &stderr))
	}
	return stdout.Bytes(), nil
}

// lastOutput is the end of what a command printed, where its error is. Under -json that is standard output.
func lastOutput(stdout, stderr *bytes.Buffer) string {
	text := cmp.Or(stderr.String(), stdout.String())
	return text[max(0, len(text)-2000):]
}

const gracePeriod = 10 * time.Second
