package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file classifies an update or a replacement whose prior or planned state is not in the evidence.

// byRequest goes by what core asked of the provider, or failing that by the log's own lines.
func (c change) byRequest(hasReason bool) Finding {
	if finding, found := c.byWritten(hasReason); found {
		return finding
	}
	request := *c.States
	request.Planned, request.Fidelity = overlay(c.Prior, c.Proposed.Or(c.Config)), evidence.Inferred
	guess := c.withStates(&request)
	differences := guess.differences()
	if len(differences) == 0 {
		return c.withoutValues()
	}
	for i := range differences {
		differences[i].Unanswered = true
	}
	return guess.byAttributes(differences, hasReason)
}

// overlay returns the prior with what the request sets. Where the request is null, providers mostly keep the prior.
func overlay(prior, request value.Value) value.Value {
	switch {
	case !request.Present() || request.Kind == value.Null || (prior.Empty() && request.Empty()):
		return prior
	case prior.Kind != request.Kind || (prior.Kind == value.List && len(prior.Items()) != len(request.Items())):
		return request
	}
	request = request.WithItems(slices.Clone(request.Items()))
	for i, item := range request.Items() {
		if request.Kind == value.Map {
			request.Items()[i] = overlay(prior.Field(request.Keys()[i]), item)
		} else if item.Kind == value.Map {
			request.Items()[i] = overlay(prior.Items()[i], item)
		}
	}
	return request
}

// withoutValues lists what the log's own lines say of the attributes, which is never enough for a proof.
func (c change) withoutValues() Finding {
	finding := Finding{Result: c.classifyChange([]Rule{noValues})}
	for _, name := range c.detail.LoggedChanges {
		path := value.Attr(name)
		finding.Differences = append(finding.Differences, Difference{
			Path: path, Causing: true, Forces: slices.Contains(c.detail.LoggedReplacements, name),
			Result: finding.Result,
			Prior:  c.Prior.At(path), Config: c.Config.At(path), Planned: c.Planned.At(path),
		})
	}
	for _, note := range c.resource.RefreshNotes {
		if len(note.Path) > 0 && !isEmptinessSwap(note.Was, note.Now) && !note.Sensitive {
			finding.Differences = append(finding.Differences, Difference{
				Path: note.Path, InStateFile: note.Was, Prior: note.Now,
			})
		}
	}
	applied := c.lastApply()
	finding.Recurring = applied.Action == c.resource.Action
	for _, note := range applied.ApplyNotes {
		equivalence, equivalent := alike.CompareAt(note.Path, note.Now, note.Was)
		if !equivalent || equivalence.Kind == alike.Emptiness {
			continue
		}
		why := "The last apply answered with another format of `" + note.Path.Top() +
			"`. This plan's own values are not in the evidence."
		finding.Recurring, finding.Result = true, suspect(AtApply, why).because(causeOf(equivalence.Kind))
		finding.Differences = append(finding.Differences, Difference{
			Path: note.Path, Causing: true, Result: finding.Result, InStateFile: note.Now, Equivalence: equivalence,
		})
	}
	if finding.Verdict == Unknown {
		return c.byApplyWarnings(finding)
	}
	return finding
}
