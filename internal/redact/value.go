package redact

import "github.com/tftrace/tftrace/internal/value"

// The texts of a value.Masked after redaction.
const (
	Sensitive = "sensitive" // never shown
	Hidden    = "hidden"    // shown by --show-values
)

// Value is a redacted value. A value.Masked stands for each part that is redacted.
type Value struct {
	value.Value
	// Excerpt is, for a hidden string, the part that differs, with … for the rest.
	Excerpt string
}
