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
func composeStates(runs []*evidence.Run, wanted address.Instance, showValues bool) ([]document.States, error) {
	policy := redact.New(runs, showValues)
	policy.ShowUnmarked = true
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
	wanted = policy.Address(wanted)
	if lines.Len() == 0 {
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
		closeness[addr] = levenshtein.Similarity(string(addr), string(wanted), nil)
		// A forgotten key or module is the likeliest slip.
		if strings.Contains(string(addr.Config()), string(wanted.Config())) {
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
	scope := policy.Scope(resource)
	detail := cmp.Or(resource.Detail, &evidence.Detail{})
	states := document.States{
		Address:         policy.Address(resource.Address),
		Unit:            policy.Name(cmp.Or(resource.Unit, run.Unit)),
		Deposed:         resource.Deposed,
		Action:          resource.Action,
		Provider:        resource.Provider,
		ProviderVersion: run.VersionOf(resource),
		Stored:          scope.Value(nil, resource.StoredState()),
		Prior:           scope.Value(nil, detail.Prior),
		Config:          scope.Value(nil, detail.Config),
		Proposed:        scope.Value(nil, detail.Proposed),
		Planned:         scope.Value(nil, detail.Planned),
		Notes:           stateNotes(detail, policy.ShowsValues()),
	}
	states.Sent, states.Answered = apiStates(scope, resource)
	for _, d := range value.Diff(detail.Prior, detail.Planned) {
		states.Changed = append(states.Changed, scope.Path(d.Path))
	}
	// The paths within one secret have become one path.
	states.Changed = slices.CompactFunc(states.Changed, value.Path.Same)
	if run.Incomplete {
		for _, warning := range run.Warnings {
			states.Notes = append(states.Notes, policy.Warning(warning))
		}
	}
	if !detail.Config.Present() && !run.Has(evidence.Recording) {
		states.Recipes = commandsOf(run, policy).recipes(resource)
	}
	return states
}

// stateNotes say what the states lack.
func stateNotes(detail *evidence.Detail, showValues bool) []string {
	var notes []string
	hasState := detail.Prior.Present() || detail.Planned.Present()
	switch {
	case len(detail.Candidates) > 0:
		notes = append(notes, "Several provider calls may be this resource's, so only the states that they all share "+
			"are shown.")
	case detail.FromPlanText():
		notes = append(notes, "The states come from the printed plan, which leaves out most unchanged attributes.")
	case detail.Fidelity == evidence.Inferred && detail.Prior.Present():
		notes = append(notes, "The dump file of the prior state is lost, and the answer of the call before stands "+
			"in for it.")
	case !hasState:
		notes = append(notes, "The evidence holds no state of this resource.")
	}
	switch {
	case !hasState || detail.FromPlanText() || detail.AllMarksKnown():
	case showValues:
		notes = append(notes, "The evidence lacks sensitivity marks, so a secret is redacted only if its name or "+
			"form gives it away.")
	default:
		notes = append(notes, "Strings are hidden where the evidence does not say whether they are sensitive. "+
			"--show-values prints them; the plan JSON or `tftrace plan` has the marks.")
	}
	return notes
}
