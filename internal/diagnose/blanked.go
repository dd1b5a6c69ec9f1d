package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds priors that may not be what the remote object holds. A token that may not read a setting gets false
// for it, and an API returns "***" for a password. Copying either into the configuration ends the diff, and loses
// the setting at the next create.

// priorMayBeBlanked reports whether the prior must not be written into the configuration.
func (c change) priorMayBeBlanked(d *Difference) bool {
	switch {
	case d.Equivalence.Kind != "":
		return false
	case isMaskedByAPI(d.Prior):
		return true
	case d.configured == evidence.No:
		return d.refreshed == evidence.Yes && blanks(d.Prior, d.Stored)
	case d.Planned.Contains(value.Masked) || (c.marks().Overlaps(d.Path) && !d.Planned.Unset()):
		// Whatever an API returns for a secret, such as its hash, is not the secret.
		return true
	default:
		return blanks(d.Prior, d.Planned) || slices.ContainsFunc(value.Inside(d.Prior, d.Planned), blanksField)
	}
}

// blanks reports whether a read gave a zero or a mask where a value was set. A configured false is a value too.
func blanks(read, set value.Value) bool {
	isSet := hasContent(set) || (set.Scalar() && !set.Empty())
	return isSet && (setsNothing(read) || isMaskedByAPI(read))
}

// blanksField is for a field of a JSON string, from which an API may drop the zeros at no loss.
func blanksField(d value.Difference) bool { return hasContent(d.After) && blanks(d.Before, d.After) }

// isMaskedByAPI reports whether a string is what APIs return in place of a secret: "***", "<redacted>".
func isMaskedByAPI(v value.Value) bool {
	word := strings.ToLower(strings.Trim(v.Text, "<>[]()*_ "))
	isMask := strings.Contains(v.Text, "***") || word == "redacted" || word == "sensitive" || word == "hidden"
	return v.Kind == value.String && isMask
}
