package recorder

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tftrace/tftrace/internal/terraform"
)

// outputForm is how the plan is asked to print.
type outputForm string

const (
	// asJSON names the address of each tagged call.
	asJSON outputForm = "-json"
	// asText is for a backend or a version that cannot give JSON. The text goes into the recording.
	asText outputForm = "-no-color"
)

// attempt is how one run of `plan` ended.
type attempt struct {
	diagnostics
	core coreLog
}

func (s *session) recordPlan(ctx context.Context) error {
	form := asJSON
	args := slices.DeleteFunc(slices.Clone(s.folder.Args), func(arg string) bool { return arg == string(asJSON) })
	if s.folder.MayRunRemotely() {
		// With -out, such a backend would keep a run that someone could apply.
		form = asText
		s.journal.notice("This backend can run plans remotely, so the plan was read from its text, " +
			"and calls carry no exact address.")
	} else if !terraform.HasOption(args, "out") {
		args = append([]string{"-out=" + filepath.Join(s.scratch, "plan")}, args...)
	}
	result, err := s.runPlan(ctx, form, args)
	if err == nil && slices.ContainsFunc(result.errors, lacksJSON) {
		form = asText
		s.journal.notice("This Terraform cannot print a plan as JSON, which came with 0.15.3, so calls carry no exact address.")
		result, err = s.runPlan(ctx, form, args)
	}
	if err != nil {
		return err
	}
	for _, warning := range result.warnings {
		fmt.Fprintf(s.Stderr, "%s warns: %q\n", s.folder.Command(), s.policy.Error(warning))
	}
	var failures []string
	for _, text := range result.errors {
		failures = append(failures, s.policy.Error(text))
	}
	if !result.core.walked && slices.ContainsFunc(result.errors, asksForInit) {
		return fmt.Errorf("%w: %s", ErrUninitialised, strings.Join(failures, "\n"))
	}
	for _, text := range failures {
		s.journal.failure(text)
	}
	if len(result.errors) > 0 {
		return nil
	}
	if form == asJSON && !result.core.walked {
		return fmt.Errorf("`%s plan` ended without planning; check --binary and the arguments after --", s.folder.Command())
	}
	if s.Swap != nil && !s.proxies[s.Swap.Provider].Configured() {
		return fmt.Errorf("the plan never called %s through tftrace, so no other version can stand in for it: "+
			"the plan runs remotely, or none of its resources belongs to that provider", s.Swap.Provider.Short())
	}
	callsWereDue := len(s.proxies) > 0 && result.core.planned > 0
	if s.calls.count.Load() == 0 && (form == asText || callsWereDue) {
		s.journal.notice("The recorder saw no provider call: the plan ran remotely, this Terraform ignores the proxy, " +
			"or no resource needed one. The report rests on the log and the plan alone.")
	}
	if planFile, _ := terraform.CutOption(result.core.args, "out"); planFile != "" {
		s.recordPlanJSON(ctx, planFile, result.core)
	}
	return nil
}

// lacksJSON also knows the oldest versions, which answer an unknown flag with their usage alone.
func lacksJSON(text string) bool {
	usageLacksIt := strings.HasPrefix(text, "Usage: terraform plan") && !strings.Contains(text, "-json")
	return usageLacksIt || strings.Contains(text, "flag provided but not defined: -json")
}

func asksForInit(text string) bool {
	return strings.Contains(text, "terraform init") || strings.Contains(text, "tofu init")
}

// command prepares a subcommand that reaches the providers through the proxies, and logs nothing.
func (s *session) command(ctx context.Context, args ...string) *exec.Cmd {
	command := s.folder.Subcommand(ctx, args...)
	if len(s.proxies) > 0 {
		command.Env = append(command.Env, reattachVariable+"="+s.reattach)
	}
	s.Logger.Debug("running", "program", s.folder.Binary, "command", args[0])
	return command
}

// runPlan has core log to a file, which keeps the log apart from the errors on standard error.
func (s *session) runPlan(ctx context.Context, form outputForm, args []string) (*attempt, error) {
	logFile, err := os.CreateTemp(s.scratch, "log")
	if err != nil {
		return nil, err
	}
	defer logFile.Close()
	// Failing to write the recording interrupts the plan.
	tasks, ctx := errgroup.WithContext(ctx)
	command := s.command(ctx, slices.Concat([]string{"plan", "-input=false", "-no-color", string(form)}, args)...)
	command.Env = append(command.Env, "TF_LOG=trace", "TF_LOG_PATH="+logFile.Name())
	var text, stderr bytes.Buffer
	events, eventWriter := io.Pipe()
	command.Stdout, command.Stderr = eventWriter, &stderr
	if form == asText {
		command.Stdout = &text
	}
	s.calls.tagging.Store(form == asJSON)
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", s.folder.Command(), err)
	}

	result := &attempt{core: coreLog{journal: s.journal, policy: s.policy, progress: s.Progress}}
	finished := make(chan struct{})
	tasks.Go(func() error { return result.core.copy(logFile, finished) })
	tasks.Go(func() error { result.read(events, s.journal); return nil })
	exit := command.Wait()
	eventWriter.Close()
	close(finished)
	if err := tasks.Wait(); err != nil {
		return nil, err
	}
	if err := checkRoom(s.scratch); err != nil {
		return nil, err
	}
	if text.Len() > 0 {
		fmt.Fprintln(s.journal, text.String())
	}
	// Status 2 is how -detailed-exitcode says that there are changes. A panic gives it too, but is never silent.
	hasChanges := command.ProcessState.ExitCode() == 2 && !strings.Contains(stderr.String(), "goroutine ")
	if exit != nil && !hasChanges && len(result.errors) == 0 {
		result.errors = []string{explain(exit, stderr.String())}
	}
	return result, nil
}

// explain returns what a failed command said, or else how it ended.
func explain(exit error, stderr string) string {
	return cmp.Or(strings.TrimPrefix(strings.TrimSpace(stderr), "Error: "), exit.Error())
}

// recordPlanJSON adds the saved plan. The recording is of use without it, so a failure is only a notice.
func (s *session) recordPlanJSON(ctx context.Context, planFile string, core coreLog) {
	args := []string{"show", "-json", "-no-color"}
	if core.openTofu {
		args = append(args, variableArguments(core.args)...)
	}
	command := s.command(ctx, append(args, planFile)...)
	// Arguments meant for every command, such as -input=false, are errors to `show`.
	command.Env = append(command.Env, "TF_CLI_ARGS=", "TF_CLI_ARGS_show=")
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	var document []byte
	err := command.Run()
	if err != nil {
		err = errors.New(explain(err, stderr.String()))
	} else {
		document, err = trimPlan(stdout.String())
	}
	if err != nil {
		s.journal.notice(fmt.Sprintf("The plan's sensitivity marks were not recorded, because `%s show -json` failed: %s",
			s.folder.Command(), strings.Join(strings.Fields(s.policy.Error(err.Error())), " ")))
	}
	s.journal.plan(document)
}

// variableArguments picks -var and -var-file. OpenTofu needs them to open a plan whose encryption or modules depend on them.
func variableArguments(args []string) []string {
	var picked []string
	for i := range args {
		for _, name := range []string{"var", "var-file"} {
			if value, width := terraform.Option(args[i:], name); width > 0 {
				picked = append(picked, "-"+name+"="+value)
			}
		}
	}
	return picked
}
