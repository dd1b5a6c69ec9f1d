package redact

import (
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// printedValues are the strings that a printed plan shows of one resource. The plan leaves most unchanged attributes
// out, and so does not say whether those are sensitive.
type printedValues struct {
	states *evidence.States
	texts  map[string]bool
}

// newPrintedValues returns nil where there is no printed plan.
func newPrintedValues(states *evidence.States) *printedValues {
	if states == nil {
		return nil
	}
	printed := &printedValues{states, map[string]bool{}}
	for _, text := range append(states.Prior.Scalars(), states.Planned.Scalars()...) {
		printed.texts[strings.TrimSpace(text)] = true
	}
	return printed
}

// has reports whether the plan showed a string: as it is, trimmed in a heredoc, or decoded as JSON.
func (p *printedValues) has(path value.Path, v value.Value) bool {
	if p == nil {
		return false
	}
	isJSON := len(path) == 1 && p.states.Planned.At(path).Kind == value.Document
	return isJSON || v.Kind == value.Document || p.texts[strings.TrimSpace(v.Text)]
}
