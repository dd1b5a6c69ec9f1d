// Package recorder runs a real plan with every provider behind a proxy, and writes what crosses it into a trace log.
package recorder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/provider"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/value"
)

// Swap runs another executable in place of a provider's installed one.
type Swap struct {
	Provider            address.Provider
	Version, Executable string
}

// Options say which plan to record.
type Options struct {
	// Binary is the program to run. Empty means terraform, else tofu, on PATH.
	Binary string
	// Args are the arguments of `terraform plan`. They may include -chdir=DIR.
	Args []string
	Swap *Swap
	// Progress is told how many resources have been planned. Its calls never overlap.
	Progress func(done int)
	// Stderr gets what the user should see while the plan runs.
	Stderr io.Writer
	Logger hclog.Logger
}

// ErrUninitialised is returned, with Terraform's own words, for a folder that needs `init`.
var ErrUninitialised = errors.New("the folder is not initialised")

// session is one run of Record.
type session struct {
	Options
	folder  *terraform.Folder
	scratch string
	journal *journal
	policy  *redact.Policy
	calls   *calls
	proxies map[address.Provider]*provider.Proxy
	// reattach is the value of TF_REATTACH_PROVIDERS.
	reattach string
}

// Record runs the plan and writes its recording to log. A plan that fails is part of the recording;
// an error means that it could not be run or written, or that ctx ended.
func Record(ctx context.Context, options Options, log io.Writer) error {
	folder, err := terraform.OpenFolder(options.Binary, options.Args)
	if err != nil {
		return err
	}
	scratch, err := makeScratch()
	if err != nil {
		return fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	s := &session{Options: options.withDefaults(), folder: folder, scratch: scratch, journal: newJournal(log)}
	s.policy = redact.Knowing(terraform.Secrets(options.Args), slices.Collect(maps.Keys(folder.Locks))...)
	s.calls = &calls{journal: s.journal, schemas: map[resourceType]*value.Schema{}}
	err = s.startProxies()
	if err == nil {
		err = s.recordPlan(ctx)
	}
	s.stopProxies()
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	return s.journal.end()
}

func (o Options) withDefaults() Options {
	if o.Progress == nil {
		o.Progress = func(int) {}
	}
	if o.Stderr == nil {
		o.Stderr = io.Discard
	}
	if o.Logger == nil {
		o.Logger = hclog.NewNullLogger()
	}
	return o
}

// maxTempDir leaves room for our folder and a socket's name within the 104 bytes that macOS allows a socket's path.
const maxTempDir = 60

// makeScratch makes a private folder for the sockets, core's log and the plan file.
func makeScratch() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	if len(parent) > maxTempDir && runtime.GOOS != "windows" {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "tftrace")
}

// checkRoom finds a full disk, on which Terraform cuts its log and its plan file short without a word.
func checkRoom(scratch string) error {
	const moreThanABlock = 128 << 10
	probe := filepath.Join(scratch, "room")
	if err := os.WriteFile(probe, make([]byte, moreThanABlock), 0o600); err != nil {
		return fmt.Errorf("the temporary folder cannot hold the plan's log; free some space, or set TMPDIR: %w", err)
	}
	return os.Remove(probe)
}
