package recorder

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/fspath"
)

// Collection is a private directory that gathers the plans of one `tftrace run`. Each plan is recorded by its own shim,
// into files of its own, so that nothing of it stays in memory or keeps running once it has ended.
type Collection string

// The contents of a collection. Each plan has a directory, whose name orders it by its start.
const (
	cwdFile       = "cwd"
	plansDir      = "plans"
	entryFile     = "entry.json"
	recordingFile = "recording.log"
)

// Entry is one plan of a collection.
type Entry struct {
	// Location is its directory and workspace, such as stacks/web@prod.
	Location string
	// State and Inputs are digests of where its state is and of what it was given. Out is its plan file.
	State, Inputs, Out string
	// Clean is set if it is known to have found no change and no drift.
	Clean bool
	// Secrets are the values of its sensitive variables.
	Secrets []string
	// Status is what its caller got.
	Status int
	// Problem says why it has no recording.
	Problem string
	appliable

	unit, recording string
	applied         *applyResult
}

// NewCollection makes an empty collection, whose units are named from cwd. The caller must Remove it, even on an error.
func NewCollection(cwd string) (Collection, error) {
	dir, err := terraform.MakeTempDir()
	if err != nil {
		return "", err
	}
	return Collection(dir), errors.Join(
		os.WriteFile(filepath.Join(dir, cwdFile), []byte(cwd), 0o600),
		os.Mkdir(filepath.Join(dir, plansDir), 0o700),
	)
}

// Remove deletes the collection, with the secrets in it.
func (c Collection) Remove() { _ = os.RemoveAll(string(c)) }

func (c Collection) path(names ...string) string {
	return filepath.Join(string(c), filepath.Join(names...))
}

// Outcome is what a command has planned.
type Outcome struct {
	// Recorded are the plans for Join, by unit and then in the order of their starts.
	Recorded []Entry
	// Secrets are the values of every plan's sensitive variables.
	Secrets []string
	// Failure is set if the command failed, or a report of Recorded would lack a plan.
	Failure error
}

// Run runs a command with shims for Terraform, and gathers its plans. Of where, it takes Cwd, Env and any Binary.
func (c Collection) Run(where terraform.Invocation, command []string) (Outcome, error) {
	shims, err := terraform.InstallShims(string(c), where, command)
	if err != nil {
		return Outcome{}, fmt.Errorf("cannot set up the shims for Terraform: %w", err)
	}
	status, err := shims.Run()
	if err != nil {
		return Outcome{}, err
	}
	entries, err := c.entries()
	unshimmed, logErr := shims.UnshimmedPlans()
	if err := cmp.Or(err, logErr); err != nil {
		return Outcome{}, fmt.Errorf("cannot read the recordings: %w", err)
	}
	recorded, missing := recordedPlans(entries)
	outcome := Outcome{
		Recorded: recorded,
		Failure:  errors.Join(commandFailure(status, entries), missing, unseenPlans(entries, unshimmed)),
	}
	for _, entry := range entries {
		outcome.Secrets = append(outcome.Secrets, entry.Secrets...)
	}
	return outcome, nil
}

// Intercept runs and records a plan on this process's own streams. Whatever keeps it from being recorded
// goes into the collection, and not to the program that asked for the plan.
func (c Collection) Intercept(ctx context.Context, plan terraform.Invocation) (result Intercepted) {
	dir := c.path(plansDir, fmt.Sprintf("%020d-%d", time.Now().UnixNano(), os.Getpid()))
	if os.Mkdir(dir, 0o700) != nil {
		return result
	}
	entry := Entry{Location: c.nameOf(plan.Dir()), Problem: "it did not finish"}
	// A directory without its entry counts as a plan that did not finish.
	save := func() {
		encoded, _ := json.Marshal(entry)
		_ = os.WriteFile(filepath.Join(dir, entryFile), encoded, 0o600)
	}
	record := func() error {
		workingDir, err := plan.Open()
		if err != nil {
			return err
		}
		entry.Location, entry.Modules = c.locationOf(workingDir), workingDir.ModulesDigest()
		entry.State, entry.Inputs, entry.Out = workingDir.StateDigest(), workingDir.InputDigest(), plan.Args.Out
		save()
		log, err := os.OpenFile(filepath.Join(dir, recordingFile), os.O_WRONLY|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		s := newSession(Options{}, workingDir, newJournal(log))
		s.callerLog = openCallerLog(plan)
		defer s.callerLog.close()
		entry.Secrets = s.secrets
		err = s.record(ctx, func(ctx context.Context) error { return s.intercept(ctx, &result) })
		if s.planJSON != nil {
			entry.Clean, entry.SavedPlan, entry.Changed = isClean(s.planJSON), s.savedPlan, changedObjects(s.planJSON)
		}
		return cmp.Or(err, log.Close())
	}
	if err := record(); ctx.Err() != nil {
		entry.Problem = "it was interrupted"
	} else if err != nil {
		entry.Problem = err.Error()
	} else {
		entry.Problem = ""
	}
	entry.Status = result.Status
	save()
	return result
}

// locationOf names a directory with its workspace.
func (c Collection) locationOf(dir *terraform.WorkingDir) string {
	name := c.nameOf(dir.Dir)
	if workspace := dir.Workspace(); workspace != "" {
		return cmp.Or(name, ".") + "@" + workspace
	}
	return name
}

// nameOf names a plan's directory or, if that is in Terragrunt's cache, its unit's.
func (c Collection) nameOf(dir string) string {
	cwd, _ := os.ReadFile(c.path(cwdFile))
	return UnitName(string(cwd), cmp.Or(terraform.UnitOf(dir, string(cwd)), dir))
}

// UnitName gives a directory from cwd, which itself has no name.
func UnitName(cwd, dir string) string {
	name, err := filepath.Rel(fspath.Real(cwd), fspath.Real(dir))
	if err != nil {
		name = dir
	} else if name == "." {
		name = ""
	}
	return filepath.ToSlash(name)
}

// entries returns the plans in the order of their starts.
func (c Collection) entries() ([]Entry, error) {
	plans, err := os.ReadDir(c.path(plansDir))
	var entries []Entry
	for _, plan := range plans {
		var entry Entry
		encoded, _ := os.ReadFile(c.path(plansDir, plan.Name(), entryFile))
		if json.Unmarshal(encoded, &entry) != nil {
			entry.Problem = "it did not finish"
		}
		entry.recording = c.path(plansDir, plan.Name(), recordingFile)
		entry.applied = readApplyResult(c.path(plansDir, plan.Name()))
		entries = append(entries, entry)
	}
	return entries, err
}

// Join writes the plans' recordings as one.
func Join(entries []Entry, log io.Writer) error {
	for _, entry := range entries {
		if err := entry.copyRecording(log); err != nil {
			return err
		}
	}
	return nil
}

// copyRecording writes the first record anew, with the unit, which no shim can know before the later plans.
// The records of the plan's apply follow it.
func (e Entry) copyRecording(log io.Writer) error {
	file, err := os.Open(e.recording)
	if err != nil {
		return err
	}
	defer file.Close()
	recording := bufio.NewReader(file)
	first, err := recording.ReadString('\n')
	if err != nil {
		return err
	}
	if _, err := io.WriteString(log, withUnit(first, e.unit)); err != nil {
		return err
	}
	if err := e.applied.writeTo(log); err != nil {
		return err
	}
	_, err = recording.WriteTo(log)
	return err
}
