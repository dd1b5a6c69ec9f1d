package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Difference is one path at which a change's states differ.
type Difference struct {
	Path                           value.Path
	Stored, Prior, Config, Planned value.Value
	// Causing is set for a difference that causes the change, and not one that follows, as `arn` going unknown does.
	// Forces is set for one that forces the replacement.
	Causing, Forces bool
	// Drifted is set for a causing difference that was changed outside Terraform, whatever its verdict.
	Drifted bool
	// Unanswered is set when the provider's response is missing from the evidence. Planned then holds the request.
	Unanswered bool
	// Result is set for a causing difference.
	Result
	// Equivalence has no Kind unless prior and planned may be one value in two formats.
	Equivalence alike.Equivalence
	// SchemaChange is what the provider's version changed about a causing attribute. PlannedUnder is set in its place
	// to an earlier version that planned the same difference.
	SchemaChange SchemaChange
	PlannedUnder string

	// refreshed says whether the refresh changed the value, configured whether the configuration sets it,
	// and edited whether an earlier run had another Config here.
	refreshed, configured, edited evidence.Tristate
	// recurring is set when the difference came back after an apply, cameWithEdit when the base revision does not plan
	// it, and computed when no configuration can set it.
	recurring, cameWithEdit, computed bool
	// blanked is set when Prior may not be the true value, as for a secret that the API never returns.
	blanked bool
	// InStateFile is what was really stored. Stored is that after the provider's state upgrade, which the rules go by.
	InStateFile value.Value
	// API is nil unless a logged request or response holds the path.
	API *evidence.API
}

// differences lists where prior and planned differ, each with its value at the other stages.
func (c change) differences() []Difference {
	diff := value.Diff(c.paired, c.Planned)
	found := slices.Grow([]Difference(nil), len(diff))
	for _, d := range diff {
		equivalence, _ := alike.CompareAt(d.Path, d.Before, d.After)
		found = append(found, c.difference(d.Path, d.Before, d.After, equivalence))
	}
	if c.FromPlanText() {
		found = append(found, c.whitespaceChanges(diff)...)
	}
	if c.resource.Action == evidence.Replace {
		forcing := value.NewPathSet(c.detail.ReplacePaths)
		for i := range found {
			found[i].Forces = forcing.Overlaps(found[i].Path)
		}
	}
	return found
}

// whitespaceChanges lists the strings that the printed plan marks "# whitespace changes", and so shows only once.
func (c change) whitespaceChanges(others []value.Difference) []Difference {
	var differing value.PathSet
	for _, d := range others {
		differing.Add(d.Path)
	}
	var found []Difference
	for _, path := range c.detail.WhitespaceOnly {
		if differing.Overlaps(path) {
			continue
		}
		equivalence := alike.Equivalence{Kind: alike.Whitespace, Description: "differs in surrounding whitespace"}
		if c.Prior.At(path).Kind == value.Document {
			equivalence = alike.Equivalence{Kind: alike.JSONFormat, Description: "same JSON, other formatting"}
		}
		found = append(found, c.difference(path, c.Prior.At(path), c.Planned.At(path), equivalence))
	}
	return found
}

func (c change) difference(path value.Path, prior, planned value.Value, equivalence alike.Equivalence) Difference {
	d := Difference{Path: path, Prior: prior, Planned: planned, Equivalence: equivalence}
	d.Config = c.counterpart(c.Config, c.Planned, path)
	d.configured = c.configured(d)
	d.Stored, d.refreshed = c.stored(d)
	c.compareWithState(&d)
	d.InStateFile, d.API = c.inStateFile(d), c.resource.API().At(path)
	return d
}

// mayBeWriteOnly reports whether a path is null before and after, though the configuration may set it.
func (c change) mayBeWriteOnly(path value.Path) bool {
	if c.Prior.At(path).Kind != value.Null || c.Planned.At(path).Kind != value.Null {
		return false
	}
	// A recording has the schema, and no write-only value.
	if schema := c.detail.Schema; schema != nil && len(path) == 1 {
		return schema.Attributes[path.Top()] != nil && schema.Attributes[path.Top()].WriteOnly
	}
	return true
}

// configured says whether the resource's block sets a path. Without a Config, core's warnings and the plan JSON may
// tell.
func (c change) configured(d Difference) evidence.Tristate {
	name := d.Path.Top()
	_, isArgument := c.detail.Arguments[name]
	wholeArgument := len(d.Path) == 1 || (d.Planned.Contains(value.Unknown) && d.Path[1].Named())
	switch {
	case d.Config.Present():
		return evidence.TristateOf(!d.Config.Unset())
	case slices.ContainsFunc(c.resource.Defaulted, d.Path.Same):
		return evidence.No
	case isArgument && wholeArgument:
		return evidence.Yes
	case c.detail.Arguments != nil && !isArgument && !c.mayLieInDynamicBlock(d):
		return evidence.No
	default:
		return evidence.Unknown
	}
}

// mayLieInDynamicBlock matters because the plan JSON does not list dynamic blocks among the arguments.
func (c change) mayLieInDynamicBlock(d Difference) bool {
	prior, planned := c.Prior.Field(d.Path.Top()), c.Planned.Field(d.Path.Top())
	switch {
	case c.resource.Provider == address.BuiltIn:
		return false
	case prior.Kind == value.List || planned.Kind == value.List:
		return true
	case len(d.Path) == 1:
		return planned.Kind == value.Map
	default:
		// A deep object is far likelier a computed value than a single block, but no proof may rest on that.
		inDoubt := len(d.Path) == 2 || isEmptinessSwap(d.Prior, d.Planned)
		return inDoubt && (mayBeSingleBlock(prior) || mayBeSingleBlock(planned))
	}
}

// mayBeSingleBlock reports whether a value may be a block such as timeouts, and not a map.
func mayBeSingleBlock(v value.Value) bool {
	return v.Kind == value.Map && (v.Form == value.Object || (v.Form != value.Dictionary && looksLikeObject(v)))
}

// stored returns the value before the refresh, and whether the refresh changed what it means.
func (c change) stored(d Difference) (value.Value, evidence.Tristate) {
	if stored := c.counterpart(c.Upgraded, c.paired, d.Path); stored.Present() && !c.FromPlanText() {
		return stored, evidence.TristateOf(!sameButForEmptiness(stored, d.Prior))
	}
	vague := false
	for _, note := range c.resource.RefreshNotes {
		switch {
		case len(note.Path) == 0 || !note.Path.Overlaps(d.Path):
		case isEmptinessSwap(note.Was, note.Now):
			if note.Path.Same(d.Path) {
				return note.Was, evidence.No
			}
		case d.Path.Within(note.Path) && note.Was.Present() && byNameOnly(d.Path[len(note.Path):]):
			return note.Was.At(d.Path[len(note.Path):]), evidence.Yes
		case note.Was.Present() || note.Now.Present():
			return value.Value{}, evidence.Yes
		default:
			// Of a set or a sensitive value, core does not say whether more than null against empty changed.
			vague = true
		}
	}
	wouldBeNoted := c.resource.WarnsOfRefresh || c.resource.Refreshed == evidence.No ||
		c.resource.Provider == address.BuiltIn
	if wouldBeNoted && !vague {
		return d.Prior, evidence.No
	}
	return value.Value{}, evidence.Unknown
}

// inStateFile returns a value from before the state upgrade. Only a recording has it, unless the schema's version
// stayed.
func (c change) inStateFile(d Difference) value.Value {
	if !c.Stored.Present() {
		if c.resource.SchemaUpgraded {
			return value.Value{}
		}
		return d.Stored
	}
	// The state file wraps a dynamic value as {"type": …, "value": …}, and lacks the attributes that are new.
	attribute := d.Path[:1]
	unchanged := c.once("upgrader left", attribute, func() evidence.Tristate {
		raw := c.Stored.At(attribute)
		isDynamic := raw.Kind == value.Map && slices.Equal(raw.Keys(), []string{"type", "value"}) &&
			c.Upgraded.At(attribute).Type() != ""
		return evidence.TristateOf(isDynamic || value.Equal(raw, c.Upgraded.At(attribute)))
	})
	raw := c.counterpart(c.Stored, c.paired, d.Path)
	if unchanged == evidence.Yes || (raw.Kind == value.Missing && d.Stored.Kind == value.Null) {
		return d.Stored
	}
	return raw
}

func byNameOnly(path value.Path) bool {
	return !slices.ContainsFunc(path, func(step value.Step) bool { return !step.Named() })
}

func sameButForEmptiness(a, b value.Value) bool {
	if value.Equal(a, b) || (a.Unset() && b.Unset()) {
		return true
	}
	// Only values that are roughly the same are worth the comparer's time.
	if !value.Roughly(a, b) {
		return false
	}
	equivalence, equivalent := alike.Compare(a, b)
	return equivalent && equivalence.Kind == alike.Emptiness
}

// hasContent reports whether a value is in the evidence, and is more than what an SDK stores for "not set".
func hasContent(v value.Value) bool { return v.Present() && !setsNothing(v) }

func setsNothing(v value.Value) bool {
	isContainer := v.Kind == value.List || v.Kind == value.Map
	return v.Zero() || (isContainer && !slices.ContainsFunc(v.Items(), func(item value.Value) bool {
		return !setsNothing(item)
	}))
}
