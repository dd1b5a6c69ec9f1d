package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// The causes of a value that the configuration takes from elsewhere.
const (
	DependencyUnknown Cause = "upstream-unknown"
	DependencyChange  Cause = "upstream-change"
	DependencyDrift   Cause = "upstream-drift"
	DeferredRead      Cause = "deferred-read"
	Triggered         Cause = "replace-triggered-by"
)

var dependencyUnknown = Rule{
	Cause: DependencyUnknown, Title: "unknown until a dependency is applied",
	FalsePositive: "an edit of the same argument",
	Advice:        Advice{Text: "End the change that it follows, and this one ends too."},
	matchAttribute: func(c change, d *Difference) Result {
		// The plan text redacts a sensitive value even when it is unknown.
		plannedUnknown := d.Planned.Contains(value.Unknown) || d.Planned.Kind == value.Masked
		mayBeUnknownInput := d.configured != evidence.No && !d.Config.Present() && plannedUnknown
		if !isUnknownInput(d) && !mayBeUnknownInput {
			return noMatch
		}
		dependencies := c.unknownSources(d, d.Prior)
		if len(dependencies) == 0 {
			return noMatch
		}
		if _, byFunctionAlone := c.unstableCall(d); byFunctionAlone {
			return noMatch
		}
		return knockOn(dependencies, "The value is unknown only because a resource that it refers to changes. "+
			"It may well come out as it is.")
	},
}

// isUnknownInput reports whether a value is unknown before the provider sees it.
func isUnknownInput(d *Difference) bool {
	if d.Config.Present() {
		return d.Config.Contains(value.Unknown)
	}
	return d.configured == evidence.Yes && d.Planned.Kind == value.Unknown
}

var dependencyChange = Rule{
	Cause: DependencyChange, Title: "takes a new value from a dependency",
	FalsePositive: "the same edit made in both places",
	Advice:        Advice{Text: "End the change that it follows, and this one ends too."},
	matchAttribute: func(c change, d *Difference) Result {
		if !mayComeFromDependency(d) {
			return noMatch
		}
		dependencies := slices.DeleteFunc(c.dependencies(d), func(r *evidence.Resource) bool {
			return !c.plannedChangesOf(r).transforms(d.Prior.Text, d.Planned.Text)
		})
		if len(dependencies) == 0 {
			return noMatch
		}
		return knockOn(c.nearest(dependencies, d.Prior), "It refers to a resource in which the same value changes in "+
			"the same way.")
	},
}

func mayComeFromDependency(d *Difference) bool {
	bothStrings := d.Prior.Kind == value.String && d.Planned.Kind == value.String
	return bothStrings && d.configured != evidence.No && d.refreshed != evidence.Yes && !d.recurring
}

// dependencyDrift is for a Config that differs although nobody edited it.
var dependencyDrift = Rule{
	Cause: DependencyDrift, Title: "takes a value that the refresh changed in a dependency",
	FalsePositive: "an edit to the same value",
	Advice:        Advice{Text: "Find out why the resource that `{path}` refers to has another value.", NoEdit: true},
	Remedy:        Remedy{Patch: WriteEquivalent},
	matchAttribute: func(c change, d *Difference) Result {
		changedByRefresh := func(source address.Config) bool {
			return c.refreshChangesOf(source).transforms(d.Prior.Text, d.Planned.Text)
		}
		if !mayComeFromDependency(d) || d.cameWithEdit || !slices.ContainsFunc(c.sourcesOf(d), changedByRefresh) {
			return noMatch
		}
		if d.Equivalence.Kind != "" {
			return suspect(AtRead, "It refers to a resource in which the refresh normalised the same value in "+
				"the same way.")
		}
		return drift("It refers to a resource in which the refresh changed the same value in the same way.")
	},
}

var deferredRead = Rule{
	Cause: DeferredRead, Title: "read deferred until apply",
	FalsePositive: "an argument that is new in every plan",
	Advice: Advice{
		Text: "End the change that it waits for. If the data source need not wait for it, " +
			"drop the `depends_on` that defers the read.",
	},
	matchChange: func(c change) Result {
		if c.resource.Action != evidence.Read {
			return noMatch
		}
		why := "The data source depends on a resource with a pending change, so core reads it during apply."
		dependencies := c.nearest(c.dependencies(nil), value.Value{})
		if c.resource.Reason == evidence.ConfigUnknown {
			why = "An argument of the data source is unknown until a dependency is applied."
			dependencies = c.unknownSources(nil, value.Value{})
		}
		if len(dependencies) == 0 && c.resource.Reason != evidence.Pending {
			return noMatch
		}
		return knockOn(dependencies, why).provedIf(c.resource.Reason != evidence.NoReason)
	},
}

var triggered = Rule{
	Cause: Triggered, Title: "replace_triggered_by",
	Advice: Advice{
		Text: "End the change that triggers it, or narrow `replace_triggered_by` to the attribute that should.",
	},
	matchChange: func(c change) Result {
		if !c.replacedFor(evidence.Triggered) {
			return noMatch
		}
		triggers := c.namedTriggers(c.resource)
		if c.resource.Trigger == "" {
			triggers = c.dependencies(nil)
		}
		return knockOn(c.nearest(triggers, value.Value{}), "Its `replace_triggered_by` names a resource "+
			"that changes.").provedIf(true)
	},
}
