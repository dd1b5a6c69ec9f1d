package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file tells the API's doing from the provider's, by the requests and responses in the log. Their fields are found
// by name alone, so none of it is proof. api_drift.go has their third use.

// apiRewrites is the test for a value that the last apply sent as it is planned again, and that the API answered as the
// state now has it.
var apiRewrites = Rule{
	Cause:         NotHonoured,
	FalsePositive: "an API that had yet to finish the change",
	matchAttribute: func(_ change, d *Difference) Result {
		if d.API == nil || !isAllOf(d.API.Sent, d.Planned) || d.Planned.Empty() {
			return noMatch
		}
		answered := d.API.Answered
		readIsPrior := isAllOf(d.API.Read, d.Prior) || (setsNothing(d.API.Read) && setsNothing(d.Prior))
		switch {
		case d.API.Read.Present() && !readIsPrior:
			return noMatch
		case answered.Kind == value.Missing && setsNothing(d.Prior):
			d.recurring = true
			return suspect(AtApply, "The last apply sent this value, and the API's response left the field out.").
				as(&apiDropsField)
		case answered.Scalar() && value.Equal(answered, d.Prior):
			d.recurring = true
			return suspect(AtApply, "The last apply sent this value, and the API answered with the one in the state.").
				as(&apiKeepsAnother)
		default:
			return noMatch
		}
	},
}

var apiKeepsAnother = variant{
	Title: "the API does not keep the value as it is sent",
	Advice: Advice{
		Text:      "If it will do, write `{path}` as the API answered{value}.",
		IfBlanked: apiDropsField.Advice.Text, Report: true, Ignore: true,
	},
	ProviderFix: refuseWhatAPIDoesNotKeep,
	Remedy:      Remedy{Patch: WriteAPIValue},
}

var apiDropsField = variant{
	Title: "the API does not return the value that it is sent",
	Advice: Advice{
		Text:   "See whether the remote object has `{path}`. If it has not, the API does not support it here.",
		Report: true, Ignore: true,
	},
	ProviderFix: notReadBack.ProviderFix,
	Remedy:      Remedy{Patch: IgnoreOnly},
}

var refuseWhatAPIDoesNotKeep = ProviderFix{
	SDKv2:     "the request is right, so refuse a value that the API does not keep in a `ValidateDiagFunc`.",
	Framework: "the request is right, so refuse a value that the API does not keep in `Validators`.",
}

// providerDrops is the test for a value that the plan sets, though the API's response to the refresh already holds it.
var providerDrops = Rule{
	Cause:         NotReadBack,
	FalsePositive: "an edit that only writes down what the API has",
	matchAttribute: func(c change, d *Difference) Result {
		if d.API == nil || d.configured == evidence.No || !hasContent(d.Planned) || c.mayHaveEntryElsewhere(d) {
			return noMatch
		}
		// Without the plan's own states, the provider may well have read the value.
		priorWasRead := !d.Unanswered || c.detail.Prior.Present()
		onlyAdds := setsNothing(d.Prior) || drops(d.Planned, d.Prior)
		mayBeEdit := c.whyNoEdit(d) == "" && (!onlyAdds || c.appliedAsSent(d) || c.wasCleanWithOtherValue(d))
		// Of a list that loses elements, the response holds the rest anyway.
		if !priorWasRead || mayBeEdit || (!onlyAdds && !d.Planned.Scalar()) || !isAllOf(d.API.Read, d.Planned) {
			return noMatch
		}
		return suspect(AtRead, "The API's response to the refresh already holds what the plan sets.").as(&apiHasValue)
	},
}

var apiHasValue = variant{
	Title: "the API has the value, and the provider does not store it",
	Advice: Advice{
		Text:   "Leave `{path}` as it is configured, and try another version of the provider.",
		Report: true, Ignore: true,
	},
	ProviderFix: ProviderFix{
		SDKv2:     "the response holds the value, so `d.Set` it in Read, and see that no flattener filters it out.",
		Framework: "the response holds the value, so copy it into the state in Read, unfiltered.",
	},
	Remedy: Remedy{Patch: IgnoreOnly},
}

// mayHaveEntryElsewhere reports whether the provider may have read a map's entry into another map. A tag that moves
// from default_tags into tags was in tags_all before, and a printed plan leaves that out.
func (c change) mayHaveEntryElsewhere(d *Difference) bool {
	if len(d.Path) > 2 || c.Planned.Field(d.Path.Top()).Kind != value.Map {
		return false
	}
	if c.FromPlanText() {
		return true
	}
	for i, name := range c.Prior.Keys() {
		isRelated := name != d.Path.Top() && strings.Contains(name, d.Path.Top())
		if isRelated && c.Prior.Items()[i].Kind == value.Map && isAllOf(c.Prior.Items()[i].At(d.Path[1:]), d.Planned) {
			return true
		}
	}
	return false
}

// isAllOf reports whether the API's value holds each part of a state's that sets anything, letter case aside.
// The API's blocks stand where the state's do, and its scalars in any order.
func isAllOf(api, state value.Value) bool {
	switch {
	case state.Scalar():
		return api.Scalar() && strings.EqualFold(api.Text, state.Text)
	case api.Kind != state.Kind || (state.Kind != value.Map && state.Kind != value.List):
		return false
	}
	stepTo := state.Steps(nil)
	for i, item := range state.Items() {
		isItem := func(other value.Value) bool { return isAllOf(other, item) }
		switch {
		case state.Kind == value.List && item.Scalar():
			if len(api.Items()) > maxComparedElements || !slices.ContainsFunc(api.Items(), isItem) {
				return false
			}
		case setsNothing(item):
			// An API leaves out false and 0, but must not have another value there.
			if hasContent(api.At(value.Path{stepTo(i)})) && item.Scalar() {
				return false
			}
		case !isItem(api.At(value.Path{stepTo(i)})):
			return false
		}
	}
	return true
}
