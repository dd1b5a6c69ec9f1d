package report

import (
	"io"

	"golang.org/x/text/unicode/norm"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report/internal/document"
)

// States are one resource's stored, prior, config, proposed and planned states, with their secrets removed.
// Only Show and ShowValues make them.
type States struct{ objects []document.States }

// Show finds the objects at an instance's address, in every unit. It keeps every value but the secrets, and the strings
// of which the evidence does not say whether they are sensitive.
// For a resource that does not change, give the same address to parser.Parse as its Focus.
// The error for an address that is not in the runs lists the closest ones.
func Show(runs []parser.Run, instance string) (*States, error) { return show(runs, instance, false) }

// ShowValues is Show under --show-values: it keeps every value but those known to be secret.
func ShowValues(runs []parser.Run, instance string) (*States, error) {
	return show(runs, instance, true)
}

func show(runs []parser.Run, instance string, showValues bool) (*States, error) {
	// Terraform normalises every address to NFC, and accepts either form.
	objects, err := composeStates(openRuns(runs), address.Instance(norm.NFC.String(instance)), showValues)
	if err != nil {
		return nil, err
	}
	return &States{objects}, nil
}

// Write writes the states side by side.
func (s *States) Write(w io.Writer, layout Layout) error { return layout.writeStates(w, s.objects) }
