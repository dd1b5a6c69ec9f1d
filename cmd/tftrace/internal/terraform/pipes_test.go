//go:build unix

package terraform

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// script writes a program that runs these lines of sh.
func script(t *testing.T, name, lines string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+lines+"\n"), 0o700))
	return path
}

// writtenOnce makes a named pipe whose writer goes after the first reader.
func writtenOnce(t *testing.T, path, content string) string {
	t.Helper()
	must(t, makePipe(path))
	go func() { _ = os.WriteFile(path, []byte(content), 0o600) }()
	return path
}

func TestEveryReaderOfEveryProcessGetsAPipeWhole(t *testing.T) {
	temp, content := t.TempDir(), strings.Repeat("more than a pipe holds\n", 10_000)
	t.Setenv("TMPDIR", temp)
	readsTwice := script(t, "terraform", `cat "${2#*=}" "${2#*=}"; printf %s "${2##*.}"`)
	for _, option := range []string{"-var-file=", "-target-file="} {
		plan := invocationOf(t, readsTwice, option+writtenOnce(t, filepath.Join(t.TempDir(), "v.json"), content))
		for range 3 {
			var output strings.Builder
			process := plan.PlanCommand(t.Context())
			process.Stdout = &output
			must(t, process.Run())
			if output.String() != content+content+"json" {
				t.Fatalf("%s: got %d bytes, want %d", option, output.Len(), 2*len(content)+len("json"))
			}
		}
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAPipeThatTerraformReadsUnaskedServesOnePlan(t *testing.T) {
	plan := invocationOf(t, script(t, "terraform", "cat a.auto.tfvars; echo shown"))
	must(t, os.WriteFile(filepath.Join(plan.Cwd, "terraform.tfvars"), nil, 0o600), plan.CheckRepeatable())
	must(t, makePipe(filepath.Join(plan.Cwd, "a.auto.tfvars")))
	if plan.CheckRepeatable() == nil {
		t.Error("a second plan is allowed")
	}
	if output, err := plan.Run(t.Context(), "show"); string(output) != "shown\n" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestAnInterruptReachesTheProgramBehindAWrapper(t *testing.T) {
	if hasTerminal() {
		t.Skip("on a terminal, the keyboard reaches both")
	}
	// Like tenv, the wrapper passes no signal on.
	program := script(t, "real", `trap 'exit 7' INT; echo ready; while :; do sleep 1; done`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	process := invocationOf(t, script(t, "terraform", "trap : INT; "+program+"; exit $?")).PlanCommand(ctx)
	output, err := process.StdoutPipe()
	must(t, err, process.Start())
	_, err = output.Read(make([]byte, 1))
	must(t, err)
	cancel()
	if err := process.Wait(); ExitStatus(process.ProcessState) != 7 {
		t.Errorf("it ended with %v", err)
	}
}
