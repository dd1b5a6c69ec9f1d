// Package terraform runs the Terraform or OpenTofu CLI, and knows its working directory, its own configuration and
// its providers.
package terraform

import (
	"bytes"
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Invocation is all that a plan depends on, apart from files. To vary a plan, copy it and set its fields.
type Invocation struct {
	// Binary is the program. Empty means terraform or tofu, on the PATH of Env.
	Binary string
	// Cwd is the absolute directory in which the program is started.
	Cwd  string
	Env  Env
	Args Args
}

// NewInvocation describes `BINARY plan WORDS`, started in cwd under env.
func NewInvocation(binary, cwd string, env Env, words []string) (Invocation, error) {
	args, err := ParseArgs(words, env)
	return Invocation{Binary: binary, Cwd: cwd, Env: env, Args: args}, err
}

// Dir returns the root module's absolute path.
func (i Invocation) Dir() string { return absolute(i.Cwd, i.Args.Chdir) }

// absolute resolves a path that may start at dir.
func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// logVariables would put a log where an error is read from, or secrets on the disk.
var logVariables = []string{"TF_LOG", "TF_LOG_CORE", "TF_LOG_PROVIDER", "TF_LOG_PATH", "TF_LOG_SDK_PROTO_DATA_DIR"}

// command prepares a subcommand that logs nothing, whatever the user has set.
func (i Invocation) command(ctx context.Context, subcommand string, args []string) *exec.Cmd {
	words := slices.Concat([]string{subcommand}, args)
	if i.Args.Chdir != "" {
		words = slices.Insert(words, 0, "-chdir="+i.Args.Chdir)
	}
	command := interruptibleCommand(ctx, i.Binary, words...)
	command.Dir, command.Env = i.Cwd, i.Env.Without(logVariables...)
	// os/exec does this only for a command that inherits the environment. Go programs take their directory from it.
	command.Env = append(command.Env, "PWD="+i.Cwd)
	return command
}

// PlanCommand prepares the plan, with options of the caller's before Args.
func (i Invocation) PlanCommand(ctx context.Context, options ...string) *exec.Cmd {
	var words []string
	words, i.Env = i.Args.commandLine(i.Env)
	return i.command(ctx, "plan", slices.Concat(options, words))
}

// Run runs a subcommand for tftrace's own use, and returns its output. It gets these arguments, -chdir and no others.
// If it fails, the error is a *RunError.
func (i Invocation) Run(ctx context.Context, subcommand string, args ...string) ([]byte, error) {
	// Arguments meant for every command, such as -input=false, are errors to `show`.
	i.Env = i.Env.Without(allArgsVariable, allArgsVariable+"_"+subcommand).With("CHECKPOINT_DISABLE=1")
	var stdout, stderr bytes.Buffer
	command := i.command(ctx, subcommand, args)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		return nil, &RunError{Stderr: stderr.String(), Exit: err}
	}
	return stdout.Bytes(), nil
}

// RunError is the failure of a subcommand.
type RunError struct {
	Stderr string
	Exit   error
}

// Error returns the summary and the cause of the first error, on one line. Later paragraphs are advice.
func (e *RunError) Error() string { return e.paragraphs(2) }

// Summary leaves out the cause, which may quote the configuration.
func (e *RunError) Summary() string { return e.paragraphs(1) }

func (e *RunError) paragraphs(count int) string {
	_, said, _ := strings.Cut(e.Stderr, "Error: ")
	paragraphs := strings.Split(strings.TrimSpace(said), "\n\n")
	kept := strings.Join(paragraphs[:min(len(paragraphs), count)], ": ")
	return cmp.Or(strings.Join(strings.Fields(kept), " "), e.Exit.Error())
}
