// Package terraform runs the Terraform or OpenTofu CLI, and knows its working directory, its own configuration and
// its providers.
package terraform

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/fspath"
)

// Invocation is all that a plan depends on, apart from files. To vary a plan, copy it and set its fields.
type Invocation struct {
	// Binary is the program. Empty means terraform or tofu, on the PATH of Env.
	Binary string
	// Cwd is the absolute directory in which the program is started.
	Cwd  string
	Env  Env
	Args Args
	// Terragrunt is set if the plan goes through it. Unit is the unit's directory, once Cwd is the one in its cache.
	Terragrunt *Terragrunt
	Unit       string

	// piped holds what was read from the pipes that are no var files, by their names as given.
	piped map[string][]byte
}

// NewInvocation describes `BINARY plan WORDS`, started in cwd under env. It reads the inputs that are pipes, so it
// must be called once. A program that is missing is left for Open to report.
func NewInvocation(binary, cwd string, env Env, words []string) (i Invocation, err error) {
	i = Invocation{Binary: binary, Cwd: cwd, Env: env}
	if i.Args, err = ParseArgs(words, env); err != nil {
		return i, err
	}
	if program, err := i.findBinary(); err == nil {
		i.Binary = program
		i = i.withoutMiseShim()
	}
	// mise may set TF_CLI_ARGS.
	if !slices.Equal(i.Env, env) {
		if i.Args, err = ParseArgs(words, i.Env); err != nil {
			return i, err
		}
	}
	err = i.readPipes()
	return i, err
}

// Dir returns the root module's absolute path.
func (i Invocation) Dir() string { return absolute(i.Cwd, i.Args.Chdir) }

// absolute is fspath.From as a process in dir sees it.
func absolute(dir, path string) string {
	// To the system, .. is the parent of where a link leads, and a shell's directory may be a link.
	if strings.HasPrefix(filepath.Clean(path), "..") {
		if target, err := filepath.EvalSymlinks(dir); err == nil {
			dir = target
		}
	}
	return fspath.From(dir, path)
}

// logVariables would put a log where an error is read from, or secrets on the disk.
var logVariables = []string{
	"TF_LOG", "TF_LOG_CORE", "TF_LOG_PROVIDER", "TF_LOG_PATH", "TF_LOG_SDK_PROTO_DATA_DIR", ExtraLogVariable,
}

// WithoutLogs makes the program log nothing, whatever the user has set.
func (i Invocation) WithoutLogs() Invocation {
	i.Env = i.Env.Without(logVariables...)
	return i
}

// ownCall is the invocation for a subcommand that tftrace runs for itself.
func (i Invocation) ownCall(subcommand string) Invocation {
	// Arguments meant for every command, such as -input=false, are errors to `show`.
	i.Env = i.Env.Without(allArgsVariable, allArgsVariable+"_"+subcommand).With("CHECKPOINT_DISABLE=1")
	return i.WithoutLogs().WithoutStepOutputs()
}

func (i Invocation) process(ctx context.Context, pipes *pipeServer, subcommand string, args []string) *Process {
	words := slices.Concat([]string{subcommand}, args)
	if i.Args.Chdir != "" {
		words = slices.Insert(words, 0, "-chdir="+i.Args.Chdir)
	}
	process := newProcess(ctx, pipes, i.Binary, words)
	// os/exec sets PWD only for a command that inherits the environment. Go programs take their directory from it.
	process.Dir, process.Env = i.Cwd, i.Env.With("PWD="+i.Cwd)
	return process
}

// PlanCommand prepares the plan, with options of the caller's before Args. The caller must start it.
func (i Invocation) PlanCommand(ctx context.Context, options ...string) *Process {
	pipes := &pipeServer{}
	i = i.servedBy(pipes)
	var words []string
	words, i.Env = i.Args.commandLine(i.Env)
	return i.process(ctx, pipes, "plan", slices.Concat(options, words))
}

// AsPlanned returns the invocation with the variables and the plan file that a plan has logged, to which a wrapper may
// have added. A var file that cannot be read again, such as a pipe of the wrapper's, is left out.
func (i Invocation) AsPlanned(plan *Process, logged []string) Invocation {
	ran, _ := ParseArgs(logged, nil)
	i.Args.Out, i.Args.Vars = ran.Out, nil
	for _, variable := range ran.Vars {
		path := absolute(i.Dir(), variable.File)
		_, missing := os.Stat(path)
		variable.Piped = plan.pipes.served[variable.File]
		if variable.File == "" || variable.Piped != nil || missing == nil && !isPipe(path) {
			i.Args.Vars = append(i.Args.Vars, variable)
		}
	}
	return i
}

// Run runs a subcommand for tftrace's own use, and returns its output. It gets these arguments, -chdir and no others.
// If it fails, the error is a *RunError.
func (i Invocation) Run(ctx context.Context, subcommand string, args ...string) ([]byte, error) {
	i.Args = Args{Chdir: i.Args.Chdir}
	return i.runWithVars(ctx, subcommand, args...)
}

// runWithVars is Run with each -var and -var-file too. They go by the environment, which other users cannot read.
func (i Invocation) runWithVars(ctx context.Context, subcommand string, args ...string) ([]byte, error) {
	pipes := &pipeServer{}
	i = i.ownCall(subcommand).servedBy(pipes)
	if len(i.Args.Vars) > 0 {
		i.Env = i.Env.With(allArgsVariable + "_" + subcommand + "=" + quoted(i.Args.Vars))
	}
	// Recent versions read the var files for any subcommand that loads modules.
	defer releaseReaders(i.autoPipes())()
	var stdout, stderr bytes.Buffer
	process := i.process(ctx, pipes, subcommand, args)
	process.Stdout, process.Stderr = &stdout, &stderr
	if err := process.Run(); err != nil {
		return nil, &RunError{Stderr: stderr.String(), Exit: err}
	}
	return stdout.Bytes(), nil
}

// ShowPlan returns the JSON of a saved plan. It passes on Args.Vars, which only recent versions accept.
func (i Invocation) ShowPlan(ctx context.Context, planFile string) ([]byte, error) {
	output, err := i.runWithVars(ctx, "show", "-json", "-no-color", planFile)
	// A wrapper may print lines of its own before and after the plan, which is one line.
	for line := range bytes.Lines(output) {
		if bytes.HasPrefix(line, []byte(`{"format_version"`)) {
			return line, nil
		}
	}
	return output, err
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
