package report

import (
	"io"

	"golang.org/x/text/unicode/norm"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report/internal/document"
)

// States are one resource's stored, prior, config, proposed and planned states, with their secrets removed.
// Only Show makes them.
type States struct{ objects []document.States }

// Show finds the objects at an instance's address, in every unit. Every value is kept, except those known to be secret.
// For a resource that does not change, give the same address to parser.Parse as its Focus.
// The error for an address that is not in the runs lists the closest ones.
func Show(runs []parser.Run, instance string) (*States, error) {
	// Terraform composes the letters of every address, and takes either spelling.
	objects, err := composeStates(openRuns(runs), address.Instance(norm.NFC.String(instance)))
	if err != nil {
		return nil, err
	}
	return &States{objects}, nil
}

// Write writes the states side by side.
func (s *States) Write(w io.Writer, layout Layout) error { return layout.writeStates(w, s.objects) }
