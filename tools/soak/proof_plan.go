package main

import (
	"encoding/json"
)

// A plan is Terraform's own account of each resource. It is the ground truth, and owes nothing to tftrace.
type plan map[string]plannedChange

type plannedChange struct {
	Actions       []string
	Before, After map[string]json.RawMessage
}

func parsePlan(shown []byte) (plan, error) {
	var document struct {
		ResourceChanges []struct {
			Address string
			Change  plannedChange
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal(shown, &document); err != nil {
		return nil, err
	}
	parsed := plan{}
	for _, resource := range document.ResourceChanges {
		parsed[resource.Address] = resource.Change
	}
	return parsed, nil
}

// isChange reports whether the mutation is among the reasons for the later plan's change, so that calling that change
// spurious would be wrong. Not every mutation is, and a resource may be planned for its noise alone.
func (d mutation) isChange(earlier, later plannedChange) bool {
	if len(later.Actions) == 0 || later.Actions[0] == "no-op" {
		return false
	}
	if d.kind == deletion {
		return true
	}
	prior, planned := attribute(later.Before, d.attribute), attribute(later.After, d.attribute)
	// The provider made nothing of it: SDKv2 takes "" for null, and an edit may ask for what the object already holds.
	if sameValue(prior, planned) {
		return false
	}
	if d.edited != "" {
		// Unsetting what the object does not hold asks for nothing. What is planned there is the provider's idea.
		return d.edited != null || prior != null
	}
	earlierPrior := attribute(earlier.Before, d.attribute)
	if d.drifted != "" {
		// A refresh that only swaps null and empty is proof of noise, whoever caused it: no plan can tell, and the
		// object means the same. A key, element or block that comes or goes is more than such a swap.
		return canonical(earlierPrior, emptyAsNull) != canonical(prior, emptyAsNull)
	}
	// An unlogged apply left no change if the API normalised its value into the one that it had.
	return !sameValue(earlierPrior, prior)
}

func attribute(object map[string]json.RawMessage, name string) literal {
	if value, isPresent := object[name]; isPresent {
		return literal(value)
	}
	return null
}
