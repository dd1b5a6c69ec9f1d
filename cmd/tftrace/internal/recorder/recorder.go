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
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/redact"
)

// Swap runs another executable in place of a provider's installed one. The provider need not be locked or installed,
// and required_providers does not bind it.
type Swap struct {
	Provider            address.Provider
	Version, Executable string
	// MayGoUnused allows a plan that never configures the provider.
	MayGoUnused bool
}

// Options say which plan to record.
type Options struct {
	Invocation terraform.Invocation
	Swaps      []Swap
	// Answers, if set, spares the plan each read of a resource that an earlier plan has made.
	Answers *Answers
	// ReplayData does the same for data sources. Some read the working tree, so it takes the earlier plan's files.
	ReplayData bool
	// Relocator, if set along with Answers, keeps the data sources within a temporary copy.
	Relocator provider.Relocator
	// Progress is told how many resources have been planned. Its calls never overlap.
	Progress func(done int)
	// Stderr gets what the user should see while the plan runs.
	Stderr io.Writer
	Logger hclog.Logger
}

// ErrUninitialised is returned, with Terraform's own words, for a directory that needs `init`.
var ErrUninitialised = errors.New("the directory is not initialised")

// session is the recording of one plan.
type session struct {
	Options
	dir     *terraform.WorkingDir
	scratch string
	journal *journal
	// secrets are the values of the sensitive variables.
	secrets []string
	policy  *redact.Policy
	calls   *calls
	proxies map[address.Provider]*provider.Proxy
	// reattach is the value of TF_REATTACH_PROVIDERS.
	reattach  string
	callerLog *callerLog
	// planJSON is the trimmed JSON of the saved plan, and savedPlan the digest of its file.
	planJSON  []byte
	savedPlan string
}

// Record runs the plan and writes its recording to log. A plan that fails is part of the recording;
// an error means that it could not be run or written, or that ctx ended.
func Record(ctx context.Context, options Options, log io.Writer) error {
	dir, err := options.Invocation.WithoutStepOutputs().Open()
	if err != nil {
		return err
	}
	s := newSession(options, dir, newJournal(log))
	return s.record(ctx, s.recordPlan)
}

func newSession(options Options, dir *terraform.WorkingDir, journal *journal) *session {
	secrets := dir.Secrets()
	return &session{
		Options: options.withDefaults(), dir: dir, journal: journal, secrets: secrets,
		policy: redact.Knowing(secrets, slices.Collect(maps.Keys(dir.Locks))...),
		calls:  newCalls(journal, secrets),
	}
}

// record runs plan while the proxies serve, and ends the recording.
func (s *session) record(ctx context.Context, plan func(context.Context) error) (err error) {
	s.scratch, err = terraform.MakeTempDir()
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(s.scratch) }()
	defer s.Answers.endPlan()

	err = s.startProxies()
	if err == nil {
		err = plan(ctx)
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

// checkRoom finds a full disk, on which Terraform cuts its log and its plan file short without a word.
func checkRoom(scratch string) error {
	const moreThanABlock = 128 << 10
	probe := filepath.Join(scratch, "room")
	if err := os.WriteFile(probe, make([]byte, moreThanABlock), 0o600); err != nil {
		return fmt.Errorf("the temporary directory cannot hold the plan's log; free some space, or set TMPDIR: %w", err)
	}
	return os.Remove(probe)
}
