// Package compose diagnoses runs and redacts the findings into a document.
package compose

import (
	"errors"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/bisect"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/evidence"
)

// Options say what a report shows.
type Options struct {
	// Provider keeps only one provider's changes: aws, hashicorp/aws, or the whole address.
	Provider   string
	ShowValues bool
}

var errPending = errors.New("not written yet")

// Report judges each change of the runs. It fails for a provider that is not in them.
func Report(runs []*evidence.Run, options Options) (*document.Report, error) { return nil, errPending }

// Bisection reports a search.
func Bisection(outcome *bisect.Outcome, options Options) (*document.Report, error) {
	return nil, errPending
}

// States returns each object with the address. Its error lists the close addresses.
func States(runs []*evidence.Run, wanted address.Instance) ([]document.States, error) {
	return nil, errPending
}
