package terraform

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/internal/config"
)

// This file answers Terragrunt's other questions of Terraform. Each plan of a command gets the same outputs from a
// dependency, and no revision gets to initialise a backend.

// answerKey is a program for its version, and a unit or a backend block for its outputs.
type answerKey struct{ program, unit, backend string }

func (c handedCall) asksForOutputs() bool {
	return c.subcommand() == "output" && slices.Contains(c.Words, "-json") &&
		!slices.ContainsFunc(c.Words[1:], func(word string) bool { return word == "" || word[0] != '-' })
}

// outputsKey tells a dependency's working directory from a temporary one, which holds only its backend block.
func outputsKey(dir, unit string) answerKey {
	if config.SourceDir(unit, dir) != "" {
		return answerKey{unit: unit}
	}
	var key answerKey
	for _, backend := range config.Backends(dir, true) {
		key.backend += string(backend.Text)
	}
	return key
}

// run runs the command as it was asked for, and keeps its output.
func (c handedCall) run(ctx context.Context) handedReply {
	var stdout, stderr bytes.Buffer
	process := newProcess(ctx, &pipeServer{}, c.Program, c.Words)
	process.Dir, process.Env, process.Stdout, process.Stderr = c.Cwd, c.Env.With("PWD="+c.Cwd), &stdout, &stderr
	if err := process.Run(); process.ProcessState == nil {
		return failedReply(err)
	}
	return handedReply{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), Status: ExitStatus(process.ProcessState)}
}

func (t *Terragrunt) readOutputs(ctx context.Context, call handedCall, key answerKey) handedReply {
	reply := call.run(ctx)
	if reply.Status == 0 && key != (answerKey{}) {
		t.answers.Store(key, handedReply{Stdout: reply.Stdout})
	}
	return reply
}

// readVersion asks in the user's unit, where a version manager knows which one to run.
func (t *Terragrunt) readVersion(ctx context.Context, call handedCall, unit string) handedReply {
	program := Invocation{Binary: call.Program, Cwd: unit, Env: call.Env}.ownCall("version")
	key := answerKey{program: call.Program}
	if program.identity().executable != call.Program {
		key.unit = unit
	}
	if known, isKnown := t.answers.Load(key); isKnown {
		return known.(handedReply)
	}
	call.Cwd, call.Env = unit, program.Env
	reply := call.run(ctx)
	t.answers.Store(key, reply)
	return reply
}

// dependencyOutputs answers `output` in a copy. It prefers what an earlier plan got, and then the user's own working
// directory of the dependency.
func (t *Terragrunt) dependencyOutputs(ctx context.Context, call handedCall, e Evaluation) (handedReply, error) {
	inCopy := UnitOf(call.Cwd, e.Dir)
	unit, key := e.FromCopy(inCopy), outputsKey(call.Cwd, inCopy)
	key.unit, key.backend = e.FromCopy(key.unit), e.FromCopy(key.backend)
	for _, known := range []answerKey{key, {unit: unit}} {
		if reply, isKnown := t.answers.Load(known); isKnown {
			return reply.(handedReply), nil
		}
	}
	call.Env = Invocation{Env: call.Env}.WithoutLogs().Env
	users, err := t.inCacheOf(t.given, unit)
	switch {
	case unit != "" && err == nil && users.isInitialised():
		call.Program, call.Cwd = users.Binary, users.Cwd
	case unit != "" && e.MayInit:
		call.Env = call.Env.Without("TF_DATA_DIR")
		call.initBackend(ctx)
	default:
		return handedReply{}, fmt.Errorf(
			"it depends on the unit %s, which is not initialised; run `terragrunt init` there", unit)
	}
	return t.readOutputs(ctx, call, key), nil
}

// initBackend offers `init` no provider, since outputs need none. So it may fail once it has set up the backend,
// and `output` says if it did not get that far.
func (c handedCall) initBackend(ctx context.Context) {
	noProviders := filepath.Join(c.Cwd, DefaultDataDir, "none")
	_ = os.MkdirAll(noProviders, 0o700)
	_ = os.Remove(filepath.Join(c.Cwd, config.LockFileName))
	c.Words = []string{"init", "-input=false", "-plugin-dir=" + noProviders}
	c.Env = Invocation{Env: c.Env}.ownCall("init").Env
	c.run(ctx)
}

// isInitialised is also true of a directory that needs no `init`, and holds its state.
func (i Invocation) isInitialised() bool {
	work, err := i.Open()
	if err != nil {
		return false
	}
	signs := []string{work.DataDir, filepath.Join(work.Dir, "terraform.tfstate")}
	return slices.ContainsFunc(signs, func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	})
}
