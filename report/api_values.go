package report

import (
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// apiValues returns what was sent to the API for an attribute and what it answered, or nil.
func apiValues(scope redact.Scope, d diagnose.Difference) *document.APIValues {
	if d.API == nil {
		return nil
	}
	side := func(v value.Value) redact.Value {
		// A value that is one of the two sides reads as that side does, excerpt included.
		if v.Scalar() && (value.Equal(v, d.Prior) || value.Equal(v, d.Planned)) {
			return scope.Side(d.Path, v, normalisationOf(d))
		}
		return redact.Value{Value: scope.APIValue(d.Path, v, d.Prior, d.Planned)}
	}
	return &document.APIValues{Sent: side(d.API.Sent), Answered: side(d.API.LastAnswer())}
}

// apiStates returns the same for a whole object.
func apiStates(scope redact.Scope, resource *evidence.Resource) (sent, answered value.Value) {
	if resource.Detail == nil {
		return sent, answered
	}
	api, prior, planned := resource.API(), resource.Detail.Prior, resource.Detail.Planned
	return scope.APIValue(nil, api.Sent, prior, planned), scope.APIValue(nil, api.LastAnswer(), prior, planned)
}
