// Package bisect reruns a plan with several versions of one provider, to find the version that brings a change.
package bisect

import (
	"context"
	"errors"
	"io"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// Options say what to search.
type Options struct {
	// Provider is a type (aws), a short address or a whole one.
	Provider string
	// Versions is a list, "A,B,C", or a range, "A..B".
	Versions string
	// PluginDir is a local mirror. When it is empty, Terraform's own installation methods apply.
	PluginDir, Binary string
	Args              []string
	// Parse reads a recording.
	Parse func(io.Reader) (*evidence.Run, error)
	// Progress is called before each trial. Steps count from 1; for a range, steps is an upper bound.
	Progress func(version string, step, steps int)
	Stderr   io.Writer
	Logger   hclog.Logger
}

// Result is how a version's plan compares with the baseline's.
type Result string

// The results.
const (
	Clean   Result = "clean"
	Changes Result = "changes"
	Error   Result = "error"
)

// Trial is one plan with one version.
type Trial struct {
	Version string
	Result  Result
	// Reason is Terraform's reason for an Error.
	Reason string
	// Run may be nil for an Error.
	Run *evidence.Run
	// New are the changes beyond the baseline's.
	New []evidence.Key
}

// Outcome is what a search found. A version that it did not find is empty.
type Outcome struct {
	Provider address.Provider
	// Trials are in version order. The first that is no Error is the baseline.
	Trials  []Trial
	Untried []string
	// FirstBad is the first version with new changes, and CleanAgain the first after it with none.
	FirstBad, CleanAgain string
	// Constraint is a version constraint that keeps the bad versions out.
	Constraint string
	Notes      []string
}

// Search plans with the versions and compares the plans.
func Search(ctx context.Context, options Options) (*Outcome, error) {
	return nil, errors.ErrUnsupported
}
