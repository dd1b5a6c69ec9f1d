package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// The causes of a value that the configuration takes from elsewhere.
const (
	UpstreamUnknown Cause = "upstream-unknown"
	UpstreamChange  Cause = "upstream-change"
	UpstreamDrift   Cause = "upstream-drift"
	DeferredRead    Cause = "deferred-read"
	Triggered       Cause = "replace-triggered-by"
	UnstableInput   Cause = "unstable-input"
)

var upstreamUnknown = Rule{
	Cause: UpstreamUnknown, Title: "unknown until a change upstream is applied",
	LookAlike: "an edit of the same argument",
	Advice:    Advice{Text: "Settle the change upstream; this one goes with it."},
	root: func(c change, d *Difference) Judgement {
		// The plan text withholds a sensitive value even when it is unknown.
		plannedUnknown := d.Planned.Contains(value.Unknown) || d.Planned.Kind == value.Masked
		mayBeUnknownInput := d.configured != evidence.No && !d.Config.Present() && plannedUnknown
		if !isUnknownInput(d) && !mayBeUnknownInput {
			return silent
		}
		upstream := c.unknownSources(d, d.Prior)
		if len(upstream) == 0 {
			return silent
		}
		return knockOn(upstream, "The value is unknown only because a resource that it refers to changes. It may well come out as it is.")
	},
}

// isUnknownInput reports whether a value is unknown before the provider sees it.
func isUnknownInput(d *Difference) bool {
	if d.Config.Present() {
		return d.Config.Contains(value.Unknown)
	}
	return d.configured == evidence.Yes && d.Planned.Kind == value.Unknown
}

var unstableInput = Rule{
	Cause: UnstableInput, Title: "an input that is new in every plan",
	LookAlike: "an unknown value that the provider puts in its place",
	Advice:    Advice{Text: "If it need not change in every plan, give it a stable input in place of `timestamp()` or `uuid()`.", Ignore: true},
	root: func(c change, d *Difference) Judgement {
		// The built-in provider plans each of its arguments as it is given.
		builtInArgument := c.resource.Provider == address.BuiltIn && d.Planned.Contains(value.Unknown) &&
			(d.Path.Top() == "input" || d.Path.Top() == "triggers_replace")
		switch {
		case !isUnknownInput(d) && !builtInArgument:
			return silent
		case !c.upstreamIsKnown():
			return unknown("The configuration gives an unknown value, and without the graph nothing says whether it comes from upstream.").because(NoValues)
		default:
			return asked("The configuration gives an unknown value although nothing upstream changes, as `timestamp()` and `uuid()` do. " +
				"The provider only plans what it is given.").provedIf(d.Config.Present())
		}
	},
	whole: func(c change) Judgement {
		if c.resource.Action != evidence.Read || c.resource.Reason != evidence.ConfigUnknown || !c.upstreamIsKnown() {
			return silent
		}
		return asked("An argument is unknown although nothing upstream changes, as with `timestamp()` or `uuid()`.").provedIf(true)
	},
}

var upstreamChange = Rule{
	Cause: UpstreamChange, Title: "takes a new value from upstream",
	LookAlike: "the same edit made in both places",
	Advice:    Advice{Text: "Settle the change upstream; this one goes with it."},
	root: func(c change, d *Difference) Judgement {
		if !mayComeFromUpstream(d) {
			return silent
		}
		upstream := slices.DeleteFunc(c.upstream(d), func(r *evidence.Resource) bool {
			return !c.outflowOf(r).turns(d.Prior.Text, d.Planned.Text)
		})
		if len(upstream) == 0 {
			return silent
		}
		return knockOn(c.nearest(upstream, d.Prior), "It refers to a resource in which the same value changes in the same way.")
	},
}

func mayComeFromUpstream(d *Difference) bool {
	bothStrings := d.Prior.Kind == value.String && d.Planned.Kind == value.String
	return bothStrings && d.configured != evidence.No && d.refreshed != evidence.Yes && !d.recurring
}

// upstreamDrift is for a Config that differs although nobody edited it.
var upstreamDrift = Rule{
	Cause: UpstreamDrift, Title: "takes a value that the refresh changed upstream",
	LookAlike: "an edit to the same value",
	Advice:    Advice{Text: "Find out why the resource that `{path}` refers to has another value.", NoEdit: true},
	root: func(c change, d *Difference) Judgement {
		passesItOn := func(source address.Config) bool { return c.refreshFlowOf(source).turns(d.Prior.Text, d.Planned.Text) }
		if !mayComeFromUpstream(d) || d.cameWithEdit || !slices.ContainsFunc(c.sourcesOf(d), passesItOn) {
			return silent
		}
		if d.Likeness.Kind != "" {
			return suspect(AtRead, "It refers to a resource in which the refresh respelled the same value in the same way.")
		}
		return drift("It refers to a resource in which the refresh changed the same value in the same way.")
	},
}

var deferredRead = Rule{
	Cause: DeferredRead, Title: "read deferred until apply",
	LookAlike: "an argument that is new in every plan",
	Advice:    Advice{Text: "Settle the change upstream. If the data source need not wait for it, drop the `depends_on` that defers the read."},
	whole: func(c change) Judgement {
		if c.resource.Action != evidence.Read {
			return silent
		}
		why := "The data source depends on a resource with a pending change, so core reads it during apply."
		upstream := c.nearest(c.upstream(nil), value.Value{})
		if c.resource.Reason == evidence.ConfigUnknown {
			why = "An argument of the data source is unknown until a change upstream is applied."
			upstream = c.unknownSources(nil, value.Value{})
		}
		if len(upstream) == 0 && c.resource.Reason != evidence.Pending {
			return silent
		}
		return knockOn(upstream, why).provedIf(c.resource.Reason != evidence.NoReason)
	},
}

var triggered = Rule{
	Cause: Triggered, Title: "replace_triggered_by",
	Advice: Advice{Text: "Settle the change upstream, or narrow `replace_triggered_by` to the attribute that should set it off."},
	whole: func(c change) Judgement {
		if !c.replacedFor(evidence.Triggered) {
			return silent
		}
		triggers := c.namedTriggers(c.resource)
		if c.resource.Trigger == "" {
			triggers = c.upstream(nil)
		}
		return knockOn(c.nearest(triggers, value.Value{}), "Its `replace_triggered_by` names a resource that changes.").provedIf(true)
	},
}
