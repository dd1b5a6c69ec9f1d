package diagnose

import (
	"regexp"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the expression or the provider block that changes a value although nobody edits it.

// UnstableInput is the cause of a value that the configuration gives anew in every plan.
const UnstableInput Cause = "unstable-input"

var unstableInput = Rule{
	Cause: UnstableInput, Title: "an input that is new in every plan",
	FalsePositive: "an unknown value that the provider puts in its place",
	Advice: Advice{
		Text:   "Give `{path}` a fixed value in place of `timestamp()`, `uuid()` or `bcrypt()`.",
		Ignore: true,
	},
	matchAttribute: func(c change, d *Difference) Result {
		// The built-in provider plans each of its arguments as it is given.
		builtInArgument := c.resource.Provider == address.BuiltIn && d.Planned.Contains(value.Unknown) &&
			(d.Path.Top() == "input" || d.Path.Top() == "triggers_replace")
		if j, _ := c.unstableCall(d); j.Verdict != "" {
			return j
		}
		switch {
		case !isUnknownInput(d) && !builtInArgument:
			return noMatch
		case !c.dependenciesAreKnown():
			return unknownOfOpenSource("Either a resource that it depends on changes, " +
				"or the configuration calls `timestamp()` or `uuid()`.")
		default:
			return realChange("The configuration gives an unknown value although no dependency changes, " +
				"as `timestamp()` and `uuid()` do.").provedIf(d.Config.Present())
		}
	},
	matchChange: func(c change) Result {
		if c.resource.Action != evidence.Read || c.resource.Reason != evidence.ConfigUnknown ||
			!c.dependenciesAreKnown() {
			return noMatch
		}
		return realChange("An argument is unknown although no dependency changes, " +
			"as with `timestamp()` or `uuid()`.").provedIf(true)
	},
}

// stableAlternatives says what to write in place of each function that gives a new result in every run.
var stableAlternatives = map[string]string{
	"timestamp":     "a fixed value, or a `time_static` resource",
	"plantimestamp": "a fixed value, or a `time_static` resource",
	"uuid":          "a fixed value, or a `random_uuid` resource",
	"bcrypt":        "a hash that you compute once, and pass in as a variable",
}

// unknownFunctions are unknown until apply. plantimestamp() is known, and new in every plan.
var unknownFunctions = []string{"timestamp", "uuid", "bcrypt"}

// configuration returns the configuration that was planned, or nil.
func (p *plan) configuration() *config.Tree {
	if p.Configuration == nil {
		return nil
	}
	return p.Configuration()
}

// derivation says how the configuration works an attribute out. It is empty where the configuration is not available.
func (c change) derivation(d *Difference) config.Derivation {
	if c.configuration() == nil || d.configured == evidence.No {
		return config.Derivation{}
	}
	return c.block().Derivation(d.Path)
}

// unstableCall names the function that makes a value new in every plan. It also reports whether the value draws on
// no resource, so that no change of a dependency can be behind it.
func (c change) unstableCall(d *Difference) (j Result, alone bool) {
	if j := c.unstableDefaults(d); j.Verdict != "" {
		return j, true
	}
	// The plan text redacts a sensitive value even when it is unknown.
	mayBeUnknown := d.Config.Or(d.Planned).Contains(value.Unknown) || d.Planned.Kind == value.Masked
	functions := []string{"plantimestamp"}
	if mayBeUnknown {
		functions = slices.Concat(unknownFunctions, functions)
	} else if !mayBeTime(d.Prior) || !mayBeTime(d.Planned) || d.refreshed == evidence.Yes {
		return noMatch, false
	}
	derivation := c.derivation(d)
	call, found := derivation.First(functions...)
	if !found {
		return noMatch, false
	}
	named := "`" + call.Function + "()`"
	fix := "Replace " + named + " with " + stableAlternatives[call.Function] + ", and apply once."
	if call.Downloaded {
		fix = "The module calls " + named + ": look among its inputs for one that sets `{path}` or turns it off."
	}
	j = realChange("The value comes from " + named + ", which gives a new result in every run.")
	j.variant = &variant{Title: call.Function + "() is new in every plan", Advice: Advice{Text: fix, Ignore: true}}
	return j.provedIf(d.Config.Contains(value.Unknown)).sharing(call), !derivation.FromResources
}

var year = regexp.MustCompile(`20\d\d`)

// mayBeTime spares most values a look at the configuration.
func mayBeTime(v value.Value) bool { return v.Kind == value.Document || year.MatchString(v.Text) }

func (j Result) sharing(call config.Call) Result {
	j.Shared = &SharedCause{Key: call.Function + " " + call.At.String(), At: call.At, Function: call.Function}
	return j
}

// providerDefaults returns the default tags or labels that may reach a path, or nil.
func (c change) providerDefaults(d *Difference) *config.ProviderDefaults {
	isTags := slices.ContainsFunc(d.Path, func(step value.Step) bool { return namesTags(step.Name) })
	if !isTags || c.configuration() == nil {
		return nil
	}
	defaults := c.providerBlocks().DefaultsOf(c.block(), c.resource.Address.Config())
	if last := d.Path[len(d.Path)-1]; defaults != nil && last.Kind == value.Key && !defaults.MayHold(last.Name) {
		return nil
	}
	return defaults
}

// unstableDefaults finds an unstable function in the provider's default tags. While they are unknown a provider knows
// none of them, so it plans the merged map as unknown, or drops every inherited entry.
func (c change) unstableDefaults(d *Difference) Result {
	defaults := c.providerDefaults(d)
	if defaults == nil {
		return noMatch
	}
	call, found := defaults.First(append(slices.Clip(unknownFunctions), "plantimestamp")...)
	ownEntry := slices.ContainsFunc(d.Prior.Keys(), func(key string) bool { return !defaults.MayHold(key) })
	dropped := setsNothing(d.Planned) && hasContent(d.Prior) && !ownEntry &&
		(d.refreshed != evidence.Yes || c.copiedFromMergedTags(d))
	merged := d.configured != evidence.Yes && d.refreshed != evidence.Yes && isMergedWithDefaults(d.Path) &&
		(d.Planned.Contains(value.Unknown) || (call.Function == "plantimestamp" && mayBeTime(d.Planned)))
	if !found || (!dropped && !merged) {
		return noMatch
	}
	named := "`" + call.Function + "()`"
	j := realChange("The provider's `" + defaults.Name + "` call " + named + ", which gives a new result in every run.")
	j.variant = &variant{
		Title: defaults.Name + " is new in every plan",
		Advice: Advice{
			Text: "Give the entry that calls " + named + " a fixed value, or remove it. Then apply once.", NoEdit: true,
		},
	}
	j = j.sharing(call)
	j.Shared.Key += " " + defaults.Name
	return j
}

// isMergedWithDefaults knows tags_all, and Google's terraform_labels and effective_labels.
func isMergedWithDefaults(path value.Path) bool {
	return slices.ContainsFunc(path, func(step value.Step) bool {
		return step.Kind == value.Attribute && namesTags(step.Name) && config.IsMergedWithDefaults(step.Name)
	})
}

// copiedFromMergedTags reports whether the refresh only copied entries from the merged map, tags_all, to the resource's
// own map. The object had them all along: the provider no longer takes them for defaults.
func (c change) copiedFromMergedTags(d *Difference) bool {
	at := slices.IndexFunc(d.Path, func(step value.Step) bool {
		return step.Kind == value.Attribute && namesTags(step.Name)
	})
	if at < 0 || d.refreshed != evidence.Yes || hasContent(d.Planned) || hasContent(d.Stored) || !hasContent(d.Prior) {
		return false
	}
	parent, entry := d.Path[:at], d.Path[at+1:]
	stored := c.counterpart(c.Upgraded, c.paired, parent)
	return slices.ContainsFunc(stored.Keys(), func(name string) bool {
		return name != d.Path[at].Name && isMergedWithDefaults(value.Attr(name)) &&
			holds(stored.Field(name).At(entry), d.Prior)
	})
}

// lostDefaults is the variant of inherited for default tags that the provider no longer knows.
var lostDefaults = Rule{
	Cause: Inherited,
	matchAttribute: func(c change, d *Difference) Result {
		if !c.copiedFromMergedTags(d) {
			return noMatch
		}
		if c.plansInherited(d) {
			return c.fromProviderBlock(realChange("The provider block gives this entry another value."), d)
		}
		j := realChange("The object is as it was, and the provider block no longer gives these entries: " +
			"they were removed there, or are unknown while planning.")
		j.variant = &variant{
			Title: "the provider's default tags are unknown or gone",
			Advice: Advice{
				Text: "In the provider block's default tags, give `timestamp()` or any other unknown a fixed value. " +
					"If you removed the tags, apply.",
				NoEdit: true,
			},
		}
		return c.fromProviderBlock(j, d)
	},
}

// plansInherited reports whether the merged map is still planned to have an entry that the resource's own map drops.
func (c change) plansInherited(d *Difference) bool {
	return len(d.Path) == 2 && slices.ContainsFunc(c.Planned.Keys(), func(name string) bool {
		return isMergedWithDefaults(value.Attr(name)) && c.Planned.Field(name).At(d.Path[1:]).Scalar()
	})
}

// fromProviderBlock gives a result the cause that it shares with the other resources of its provider block.
func (c change) fromProviderBlock(j Result, d *Difference) Result {
	j.Shared = &SharedCause{Key: "defaults " + string(c.resource.Provider)}
	if defaults := c.providerDefaults(d); defaults != nil {
		j.Shared.Key, j.Shared.At = "defaults "+defaults.At.String(), defaults.At
	}
	if j.variant != nil {
		j.Shared.Key += " " + j.variant.Title
	}
	return j
}

// movedTrigger is the variant of unstableInput for a value that no API sees, where an edit is ruled out.
var movedTrigger = Rule{
	Cause: UnstableInput,
	matchAttribute: func(c change, d *Difference) Result {
		if !c.isTrigger(d) || d.edited != evidence.No || !c.inputMayHaveMoved(d) {
			return noMatch
		}
		j := realChange("The provider stores this value as it is given, so what it is made from has changed.")
		j.variant = &variant{Title: "an input gives another value", Advice: Advice{
			Text: "Find the file, path, variable or data source behind `{path}`, and keep it the same between runs.",
		}}
		return j
	},
}

// isTrigger goes by the names that providers give to an argument which only sets a replacement off.
func (c change) isTrigger(d *Difference) bool {
	name := d.Path.Top()
	isNamedSo := name == "triggers" || name == "keepers" || name == "triggers_replace"
	return c.resource.Provider == address.BuiltIn || (isNamedSo && len(d.Path) <= 2)
}

// inputMayHaveMoved reports whether one set value becomes another, and no earlier run shows the same input.
func (c change) inputMayHaveMoved(d *Difference) bool {
	return d.configured != evidence.No && d.refreshed != evidence.Yes && hasContent(d.Prior) && hasContent(d.Planned) &&
		!d.recurring && !c.onlyUpgradeBrings(d) && c.editedSinceReferenceRun(d) != evidence.No
}
