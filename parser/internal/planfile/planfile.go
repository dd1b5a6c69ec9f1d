// Package planfile reads the file that `plan -out` writes, without Terraform and without the providers' schemas.
//
// It is a zip. Its entry tfplan is a protobuf message, after planfile.proto of Terraform and of OpenTofu, whose values
// are msgpack. tfstate is the refreshed state, and tfconfig/ the configuration as it was planned.
package planfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/planjson"
	"github.com/tftrace/tftrace/parser/internal/statefile"
)

// Magic is how a saved plan starts, being a zip file.
const Magic = "PK\x03\x04"

// MaxSize bounds a saved plan, and each of its entries once unpacked.
const MaxSize = 128 << 20

// maxValues bounds the values of all changes together.
const maxValues = 6_000_000

var errTooManyValues = fmt.Errorf("it holds more than the limit of %d values", maxValues)

// knownFormat has been the format since Terraform 0.12, and is OpenTofu's too.
const knownFormat = 3

// The fields of the message Plan.
const (
	planFormat      = 1
	planVariables   = 2
	planChanges     = 3
	planOutputs     = 4
	planTargets     = 5
	planExcludes    = 6 // OpenTofu
	planToolVersion = 14
	planMode        = 17
	planDrift       = 18
	planErrored     = 20
	planTimestamp   = 21
	planApplyable   = 25 // Terraform 1.8 and later
	planDeferred    = 27
	planInvocations = 30
	planInvoked     = 32
)

// The values of planMode.
const (
	modeDestroy     = 1
	modeRefreshOnly = 2
)

// File is a saved plan.
type File struct {
	*planjson.Plan
	// Written is when the file was, by the zip's own record.
	Written time.Time
}

// Read reads a saved plan. Its errors quote nothing of the file.
func Read(file io.Reader) (*File, error) {
	archive, err := open(file)
	if err != nil {
		return nil, err
	}
	content, err := unpack(archive, "tfplan")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it is a zip file, but no saved plan: unpack it, and name the log or the plan within")
	} else if err != nil {
		return nil, err
	}
	var failure error
	top := parseMessage(content, &failure)
	if format := top.numbers[planFormat]; failure == nil && format != knownFormat {
		return nil, fmt.Errorf("it is a saved plan of format %d, and this tftrace reads only format %d: "+
			"give the output of `terraform show -json PLANFILE`", format, knownFormat)
	}
	// Before 1.0 a plan has no lock file.
	lock, _ := unpack(archive, config.LockFileName)
	saved := &File{Plan: newPlan(top, lock)}
	snapshot := config.OpenSnapshot(archive, saved.Tool)
	saved.TakeConfiguration(snapshot.Outline())
	r := reader{plan: saved.Plan}
	r.readChanges(top)
	r.readVariables(top, snapshot)
	r.readOutputs(top)
	if info, err := fs.Stat(archive, "tfplan"); err == nil {
		saved.Written = info.ModTime()
	}
	if err := cmp.Or(failure, saved.readState(archive)); err != nil {
		return nil, err
	}
	return saved, nil
}

func open(file io.Reader) (*zip.Reader, error) {
	content, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(content) > MaxSize:
		return nil, fmt.Errorf("it is a zip file larger than the limit of %d MiB", MaxSize>>20)
	case planjson.IsEncrypted(content):
		return nil, planjson.ErrEncrypted
	case !bytes.HasPrefix(content, []byte(Magic)):
		return nil, errors.New("it is no saved plan")
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, errors.New("it starts as a saved plan does, but is cut off or damaged")
	}
	return archive, nil
}

// unpack goes by the size that the zip states, since the reader fails on an entry that is longer.
func unpack(archive *zip.Reader, name string) ([]byte, error) {
	info, err := fs.Stat(archive, name)
	if err != nil {
		return nil, err
	}
	if info.Size() < 0 || info.Size() > MaxSize {
		return nil, fmt.Errorf("its entry %s unpacks to more than the limit of %d MiB", name, MaxSize>>20)
	}
	content, err := fs.ReadFile(archive, name)
	if err != nil {
		return nil, errDamaged
	}
	return content, nil
}

func newPlan(top message, lock []byte) *planjson.Plan {
	plan := &planjson.Plan{
		Source: evidence.SavedPlan, Tool: toolOf(top, lock), Errored: top.numbers[planErrored] != 0,
		Destroy: top.numbers[planMode] == modeDestroy, RefreshOnly: top.numbers[planMode] == modeRefreshOnly,
		Targeted: top.has(planTargets) || top.has(planExcludes) || top.has(planInvoked),
	}
	// Before 1.5 a plan has no time.
	plan.Began, _ = time.Parse(time.RFC3339, top.text(planTimestamp))
	if len(lock) > 0 {
		// One that cannot be read leaves the versions to the lock file beside the plan.
		plan.Lock, _ = config.ParseLockFile(lock)
	}
	plan.WarnOfDeferred(len(top.parts[planDeferred]))
	return plan
}

// toolOf tells OpenTofu, which writes the same fields, by its lock file, or by one field that only Terraform has.
func toolOf(top message, lock []byte) evidence.Tool {
	tool := evidence.Tool{Name: "terraform", Version: top.text(planToolVersion)}
	changes := slices.ContainsFunc(top.parts[planChanges], func(part []byte) bool {
		return parseMessage(part, top.failure).child(resourceChange).numbers[changeAction] != 0
	})
	lacksApplyable := tool.Since("1.8") && changes && top.numbers[planErrored] == 0
	locksItsRegistry := bytes.Contains(lock, []byte("registry.opentofu.org/")) ||
		strings.Contains(string(lock[:min(len(lock), 100)]), `"tofu init"`)
	if top.numbers[planApplyable] == 0 && (lacksApplyable || locksItsRegistry) {
		tool.Name = "opentofu"
	}
	return tool
}

// readState takes the secrets of the refreshed state, among them those of the data sources, which no change lists.
func (f *File) readState(archive *zip.Reader) error {
	content, err := unpack(archive, "tfstate")
	if errors.Is(err, fs.ErrNotExist) {
		return errDamaged
	} else if err != nil {
		return err
	}
	state, err := statefile.Parse(content)
	if err != nil {
		return fmt.Errorf("the state within it cannot be read: %w", err)
	}
	f.State, f.Secrets = statefile.IDOf(content), append(f.Secrets, state.Secrets()...)
	if f.RefreshOnly {
		for _, key := range state.Keys() {
			f.AddObject(key, state.Object(key).Attributes)
		}
	}
	return nil
}
