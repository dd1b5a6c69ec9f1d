package document

import "github.com/tftrace/tftrace/internal/redact"

// APIValues are what the last apply sent to the API for one attribute, and what the API last answered. Either may be
// absent.
type APIValues struct{ Sent, Answered redact.Value }

// APIValues returns absent values for an attribute that no logged request or response holds.
func (a Attribute) APIValues() APIValues {
	if a.API == nil {
		return APIValues{}
	}
	return *a.API
}
