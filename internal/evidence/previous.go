package evidence

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
)

// PreviousVersion returns the version of a provider before the current one, or "". It prefers what ran in an earlier
// plan to what an earlier lock file says.
func (r *Run) PreviousVersion(source address.Provider, current string) string {
	for _, earlier := range slices.Backward(r.Earlier) {
		if then := earlier.Providers[source]; then != nil && then.Ran != "" && then.Ran != current {
			return then.Ran
		}
	}
	if provider := r.Providers[source]; provider != nil && provider.Previous != current {
		return provider.Previous
	}
	return ""
}
