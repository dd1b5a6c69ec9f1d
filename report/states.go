package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// composeStates returns each object with the address. Its error lists the close addresses.
func composeStates(runs []*evidence.Run, wanted address.Instance) ([]document.States, error) {
	policy := redact.New(runs, true)
	var found []document.States
	var others []address.Instance
	for _, run := range runs {
		for _, resource := range run.Resources {
			// A report's address may stand for one that holds a secret.
			if resource.Address == wanted || policy.Address(resource.Address) == wanted {
				found = append(found, statesOf(run, resource, policy))
			}
			others = append(others, resource.Address)
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	var lines strings.Builder
	for _, near := range closest(others, wanted) {
		lines.WriteString("\n  " + string(policy.Address(near)))
	}
	if wanted = policy.Address(wanted); lines.Len() == 0 {
		return nil, fmt.Errorf("the plan has no resource %s, and none with a like address", wanted)
	}
	return nil, fmt.Errorf("the plan has no resource %s; the closest are:%s", wanted, lines.String())
}

const (
	maxClose     = 5
	minCloseness = 0.5
)

func closest(addresses []address.Instance, wanted address.Instance) []address.Instance {
	closeness := map[address.Instance]float64{}
	for _, addr := range addresses {
		// A forgotten key or module is the likeliest slip.
		if closeness[addr] = levenshtein.Similarity(string(addr), string(wanted), nil); strings.Contains(string(addr.Config()), string(wanted.Config())) {
			closeness[addr]++
		}
	}
	addresses = slices.DeleteFunc(addresses, func(addr address.Instance) bool { return closeness[addr] < minCloseness })
	slices.SortFunc(addresses, func(a, b address.Instance) int {
		return cmp.Or(cmp.Compare(closeness[b], closeness[a]), address.Compare(a, b))
	})
	addresses = slices.Compact(addresses)
	return addresses[:min(len(addresses), maxClose)]
}

func statesOf(run *evidence.Run, resource *evidence.Resource, policy *redact.Policy) document.States {
	scope, detail := policy.Scope(resource), cmp.Or(resource.Detail, &evidence.Detail{})
	states := document.States{
		Address: policy.Address(resource.Address), Unit: policy.Name(cmp.Or(resource.Unit, run.Unit)),
		Deposed: resource.Deposed, Action: resource.Action,
		Provider: resource.Provider, ProviderVersion: run.VersionOf(resource),
		Stored: scope.Value(nil, detail.Stored.Or(detail.Upgraded)), Prior: scope.Value(nil, detail.Prior), Config: scope.Value(nil, detail.Config),
		Proposed: scope.Value(nil, detail.Proposed), Planned: scope.Value(nil, detail.Planned),
	}
	for _, d := range value.Diff(detail.Prior, detail.Planned) {
		if path := scope.Path(d.Path); len(states.Changed) == 0 || !path.Same(states.Changed[len(states.Changed)-1]) {
			states.Changed = append(states.Changed, path)
		}
	}
	switch {
	case len(detail.Candidates) > 0:
		states.Notes = append(states.Notes, "Several provider calls may be this resource's, so only the states that they all share are shown.")
	case detail.Rendered:
		states.Notes = append(states.Notes, "The states come from the printed plan, which leaves out most unchanged attributes.")
	case detail.Patched && detail.Prior.Present():
		states.Notes = append(states.Notes, "The dump file of the prior state is lost, and the answer of the call before stands in for it.")
	case !detail.Prior.Present() && !detail.Planned.Present():
		states.Notes = append(states.Notes, "The evidence holds no state of this resource.")
	}
	if !detail.MarksKnown && (detail.Prior.Present() || detail.Planned.Present()) {
		states.Notes = append(states.Notes, "The evidence has no sensitivity marks, so a secret is withheld only if its name or form gives it away.")
	}
	if run.Incomplete {
		for _, warning := range run.Warnings {
			states.Notes = append(states.Notes, policy.Warning(warning))
		}
	}
	if !detail.Config.Present() && !run.Has(evidence.Recording) {
		states.Recipes = recipes(run)
	}
	return states
}
