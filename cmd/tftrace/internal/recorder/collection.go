package recorder

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// Collection is a private folder that gathers the plans of one `tftrace run`. Each plan is recorded by its own shim,
// into files of its own, so that nothing of it stays in memory or keeps running once it has ended.
type Collection string

// The contents of a collection. Each plan has a folder, whose name orders it by its start.
const (
	rootFile      = "root"
	unitsFolder   = "units"
	plansFolder   = "plans"
	entryFile     = "entry.json"
	recordingFile = "recording.log"
)

// Entry is one plan of a collection.
type Entry struct {
	Unit string
	// Secrets are the values of its sensitive variables.
	Secrets []string
	// Status is what its caller got.
	Status int
	// Problem says why it has no recording.
	Problem string
	// Terragrunt is set for a unit of Terragrunt's.
	Terragrunt bool

	recording string
}

// NewCollection makes an empty collection, whose units are named from the working directory.
func NewCollection() (Collection, error) {
	root, err := os.Getwd()
	if err != nil {
		return "", err
	}
	dir, err := makeScratch()
	if err != nil {
		return "", fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	return Collection(dir), errors.Join(
		os.WriteFile(filepath.Join(dir, rootFile), []byte(root), 0o600),
		os.Mkdir(filepath.Join(dir, unitsFolder), 0o700),
		os.Mkdir(filepath.Join(dir, plansFolder), 0o700),
	)
}

// Remove deletes the collection, with the secrets in it.
func (c Collection) Remove() { _ = os.RemoveAll(string(c)) }

func (c Collection) path(names ...string) string {
	return filepath.Join(string(c), filepath.Join(names...))
}

// Intercept runs and records `BINARY plan ARGS` on this process's own streams. Whatever keeps it from being recorded
// goes into the collection, and not to the program that asked for the plan.
func (c Collection) Intercept(ctx context.Context, invocation terraform.Invocation) (result Intercepted) {
	dir := c.path(plansFolder, fmt.Sprintf("%020d-%d", time.Now().UnixNano(), os.Getpid()))
	if os.Mkdir(dir, 0o700) != nil {
		return result
	}
	entry := Entry{Problem: "it did not finish"}
	entry.Unit, entry.Terragrunt = c.unitOf(invocation.Dir())
	// A folder without its entry counts as a plan that did not finish.
	save := func() {
		encoded, _ := json.Marshal(entry)
		_ = os.WriteFile(filepath.Join(dir, entryFile), encoded, 0o600)
	}
	record := func() error {
		folder, err := invocation.Open()
		if err != nil {
			return err
		}
		entry.Unit = c.claim(entry.Unit, folder)
		save()
		log, err := os.OpenFile(filepath.Join(dir, recordingFile), os.O_WRONLY|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		s := newSession(Options{}, folder, newJournal(log, entry.Unit))
		entry.Secrets = s.secrets
		err = s.record(ctx, func(ctx context.Context) error { return s.intercept(ctx, &result) })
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

// unitOf names a plan's folder from the root, which itself has no name. Terragrunt plans in a copy below the unit's own folder.
func (c Collection) unitOf(dir string) (unit string, terragrunt bool) {
	dir, _, inCache := strings.Cut(dir, string(filepath.Separator)+".terragrunt-cache")
	_, noConfiguration := os.Stat(filepath.Join(dir, "terragrunt.hcl"))
	root, _ := os.ReadFile(c.path(rootFile))
	unit, err := filepath.Rel(withoutLinks(string(root)), withoutLinks(dir))
	if err != nil {
		unit = dir
	} else if unit == "." {
		unit = ""
	}
	return filepath.ToSlash(unit), inCache || noConfiguration == nil
}

func withoutLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// claim gives each state that a folder is planned against a name of its own: stacks/web, stacks/web@prod, stacks/web#2.
// Under one name, the earlier plan would only be the history of the later.
func (c Collection) claim(unit string, folder *terraform.WorkingDir) string {
	if workspace := folder.Workspace(); workspace != "" {
		unit = cmp.Or(unit, ".") + "@" + workspace
	}
	state := sha256.Sum256([]byte(folder.StateKey()))
	for number, name := 2, unit; ; number++ {
		claim := c.path(unitsFolder, fmt.Sprintf("%x", sha256.Sum256([]byte(name))))
		file, err := os.OpenFile(claim, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			// A claim that stays empty only gives the next plan another name.
			_, _ = file.Write(state[:])
			file.Close()
		}
		if claimed, _ := os.ReadFile(claim); !errors.Is(err, fs.ErrExist) || bytes.Equal(claimed, state[:]) {
			return name
		}
		name = fmt.Sprintf("%s#%d", cmp.Or(unit, "."), number)
	}
}

// Entries returns the plans by unit, and those of one unit in the order of their starts.
func (c Collection) Entries() ([]Entry, error) {
	folders, err := os.ReadDir(c.path(plansFolder))
	var entries []Entry
	for _, folder := range folders {
		var entry Entry
		encoded, _ := os.ReadFile(c.path(plansFolder, folder.Name(), entryFile))
		if json.Unmarshal(encoded, &entry) != nil {
			entry.Problem = "it did not finish"
		}
		entry.recording = c.path(plansFolder, folder.Name(), recordingFile)
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Unit, b.Unit) })
	return entries, err
}

// Join writes the plans' recordings as one.
func Join(entries []Entry, log io.Writer) error {
	for _, entry := range entries {
		recording, err := os.Open(entry.recording)
		if err != nil {
			return err
		}
		_, err = io.Copy(log, recording)
		if err := cmp.Or(err, recording.Close()); err != nil {
			return err
		}
	}
	return nil
}
