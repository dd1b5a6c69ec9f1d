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
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/evidence"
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
	*planProcess
}

func (s *session) recordPlan(ctx context.Context) error {
	form := asJSON
	s.dir.Args = s.dir.Args.Without("json")
	var options []string
	if s.dir.MayRunRemotely() {
		// With -out, such a backend would keep a run that someone could apply.
		form = asText
		s.journal.notice("This backend can run plans remotely, so the plan was read from its text, " +
			"and calls carry no exact address.")
	} else if s.dir.Args.Out == "" {
		options = []string{"-out=" + filepath.Join(s.scratch, "plan")}
	}
	result, err := s.runPlan(ctx, form, options)
	if err == nil && slices.ContainsFunc(result.errors, lacksJSON) {
		form = asText
		s.journal.notice("This Terraform cannot print a plan as JSON, which came with 0.15.3, " +
			"so calls carry no exact address.")
		result, err = s.runPlan(ctx, form, options)
	}
	if err != nil {
		return err
	}
	for _, warning := range result.warnings {
		fmt.Fprintf(s.Stderr, "%s warns: %q\n", s.dir.Command(), s.policy.Error(warning))
	}
	s.recordDeprecations(result.deprecations)
	var failures []string
	for _, text := range result.errors {
		failures = append(failures, s.policy.Error(text))
	}
	if !result.core.walked && slices.ContainsFunc(result.errors, asksForInit) {
		if s.dir.NeedsOpenTofu() {
			// Terraform's own advice would rewrite the lock file.
			return errors.New("this directory is for OpenTofu, and the program is Terraform; name tofu with --binary")
		}
		return fmt.Errorf("%w: %s", ErrUninitialised, strings.Join(failures, "\n"))
	}
	for _, text := range failures {
		s.journal.failure(text)
	}
	if len(result.errors) > 0 {
		return nil
	}
	if form == asJSON && !result.core.walked {
		return fmt.Errorf("`%s plan` ended without planning; check --binary and the arguments after --",
			s.dir.Command())
	}
	for _, swap := range s.Swaps {
		if !swap.MayGoUnused && !s.proxies[swap.Provider].Configured() {
			return fmt.Errorf("the plan never called %s through tftrace, so no other version can replace it: "+
				"the plan runs remotely, or none of its resources belongs to that provider", swap.Provider.Short())
		}
	}
	s.recordOutcome(ctx, result.planProcess, form == asText)
	return nil
}

// recordOutcome adds what there is to know of a plan that has succeeded.
func (s *session) recordOutcome(ctx context.Context, ended *planProcess, fromText bool) {
	callsWereDue := len(s.proxies) > 0 && ended.core.planned > 0
	if s.calls.count.Load() == 0 && (fromText || callsWereDue) {
		s.journal.notice("The recorder saw no provider call: the plan ran remotely, " +
			"this Terraform ignores the proxy, or no resource needed one. " +
			"The report rests on the log and the plan alone.")
	}
	// `show` asks only for the schemas, which the proxies have kept.
	for _, proxy := range s.proxies {
		proxy.StopProcesses()
	}
	if ran := s.proxied().AsPlanned(ended.process, ended.core.args); ran.Args.Out != "" {
		s.recordPlanJSON(ctx, ran, ended.core.tool)
	}
}

// lacksJSON also knows the oldest versions, which answer an unknown flag with their usage alone.
func lacksJSON(text string) bool {
	usageLacksIt := strings.HasPrefix(text, "Usage: terraform plan") && !strings.Contains(text, "-json")
	return usageLacksIt || strings.Contains(text, "flag provided but not defined: -json")
}

func asksForInit(text string) bool {
	return strings.Contains(text, "terraform init") || strings.Contains(text, "tofu init")
}

// proxied returns the invocation under which Terraform reaches the providers through the proxies.
func (s *session) proxied() terraform.Invocation {
	invocation := s.dir.Invocation
	if len(s.proxies) > 0 {
		invocation.Env = invocation.Env.With(reattachVariable + "=" + s.reattach)
	}
	return invocation
}

// runPlan runs a plan whose output is for tftrace alone.
func (s *session) runPlan(ctx context.Context, form outputForm, options []string) (*attempt, error) {
	var text, stderr bytes.Buffer
	events, eventWriter := io.Pipe()
	result := &attempt{}
	var reading sync.WaitGroup
	reading.Go(func() { result.read(events, s.journal) })
	s.calls.tagger.Store(nil)
	if form == asJSON {
		s.calls.tagger.Store(newTagger(largestFile(s.dir)))
	}
	options = slices.Concat([]string{"-input=false", "-no-color", string(form)}, options)
	ended, err := s.runLogged(ctx, options, func(command *exec.Cmd) {
		// A wrapper may ask for a code there, and a var file may be a link to it.
		command.Stdin = os.Stdin
		command.Stdout, command.Stderr = eventWriter, &stderr
		if form == asText {
			command.Stdout = &text
		}
	})
	eventWriter.Close()
	reading.Wait()
	if err != nil {
		return nil, err
	}
	result.planProcess = ended
	if text.Len() > 0 {
		fmt.Fprintln(s.journal, text.String())
	}
	// A panic gives the status for changes too, but is never silent.
	hasChanges := ended.status == statusChanges && !strings.Contains(stderr.String(), "goroutine ")
	if ended.exit != nil && !hasChanges && len(result.errors) == 0 {
		result.errors = []string{explain(ended.exit, stderr.String())}
	}
	return result, nil
}

// statusChanges is how -detailed-exitcode says that there are changes.
const statusChanges = 2

// planProcess is how a process of `plan` ended, with what its log said.
type planProcess struct {
	process *terraform.Process
	core    *coreLog
	exit    error
	status  int
}

// runLogged has core log to a file, which keeps the log apart from the errors on standard error.
// It returns a planProcess, with or without an error, if the plan ran at all.
func (s *session) runLogged(ctx context.Context, args []string, connect func(*exec.Cmd)) (*planProcess, error) {
	logFile, err := os.CreateTemp(s.scratch, "log")
	if err != nil {
		return nil, err
	}
	defer logFile.Close()
	// Failing to write the recording interrupts the plan.
	tasks, ctx := errgroup.WithContext(ctx)
	core := &coreLog{journal: s.journal, policy: s.policy, progress: s.Progress}
	plan := s.proxied()
	if s.callerLog == nil {
		plan = plan.WithoutLogs()
		plan.Env = plan.Env.With("TF_LOG=trace", "TF_LOG_PATH="+logFile.Name())
	} else {
		plan.Env = plan.Env.With(terraform.ExtraLogVariable + "=" + logFile.Name())
	}
	s.Logger.Debug("planning", "program", plan.Binary)
	command := plan.PlanCommand(ctx, args...)
	command.Stopping = core.stopping.Load
	connect(command.Cmd)
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", s.dir.Command(), err)
	}

	finished := make(chan struct{})
	tasks.Go(func() error { return core.copy(logFile, finished) })
	exit := command.Wait()
	close(finished)
	ended := &planProcess{process: command, core: core, exit: exit, status: terraform.ExitStatus(command.ProcessState)}
	return ended, cmp.Or(tasks.Wait(), checkRoom(s.scratch))
}

// explain returns what a failed command said, or else how it ended.
func explain(exit error, stderr string) string {
	return cmp.Or(strings.TrimPrefix(strings.TrimSpace(stderr), "Error: "), exit.Error())
}

// recordPlanJSON adds the saved plan. The recording is of use without it, so a failure is only a notice.
func (s *session) recordPlanJSON(ctx context.Context, ran terraform.Invocation, tool evidence.Tool) {
	if !showTakesVariables(tool) {
		ran.Args.Vars = nil
	}
	s.savedPlan = ran.SavedPlanDigest()
	document, err := ran.ShowPlan(ctx, ran.Args.Out)
	if err == nil {
		document, err = trimPlan(string(document))
	}
	if err != nil {
		s.journal.notice(fmt.Sprintf("The plan's sensitivity marks were not recorded, "+
			"because `%s show -json` failed: %s",
			s.dir.Command(), strings.Join(strings.Fields(s.policy.Error(err.Error())), " ")))
	}
	if err == nil {
		s.planJSON = document
	}
	s.journal.plan(document)
}

// showTakesVariables reports whether `show` has -var. It then needs the variables on which a module's source depends,
// or the encryption of OpenTofu's plan.
func showTakesVariables(tool evidence.Tool) bool {
	if tool.Name == "opentofu" {
		return tool.Since("1.8")
	}
	return tool.Since("1.15")
}
