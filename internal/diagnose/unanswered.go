package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/value"
)

// byRequest judges a change whose planned state is lost by what core asked for. It gives no verdict
// when the request does not differ from the prior.
func (c change) byRequest(hasReason bool) Finding {
	c.Planned, c.Patched = overlaid(c.Prior, c.Proposed.Or(c.Config)), true
	if !c.Prior.Present() || len(value.Diff(c.Prior, c.Planned)) == 0 {
		return Finding{}
	}
	finding := c.byRoots(hasReason)
	for i := range finding.Differences {
		finding.Differences[i].Unanswered = true
	}
	return finding
}

// overlaid returns the prior with what the request sets. Where the request is null, providers mostly keep the prior.
func overlaid(prior, request value.Value) value.Value {
	switch {
	case !request.Present() || request.Kind == value.Null || prior.Empty() && request.Empty():
		return prior
	case prior.Kind != request.Kind || prior.Kind == value.List && len(prior.Items) != len(request.Items):
		return request
	}
	request.Items = slices.Clone(request.Items)
	for i, item := range request.Items {
		if request.Kind == value.Map {
			request.Items[i] = overlaid(prior.Field(request.Keys[i]), item)
		} else if item.Kind == value.Map {
			request.Items[i] = overlaid(prior.Items[i], item)
		}
	}
	return request
}
