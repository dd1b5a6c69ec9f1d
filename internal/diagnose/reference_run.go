package diagnose

import (
	"cmp"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// referenceRun is the earlier run that best shows how an object was configured: usually the last apply or clean plan.
// Comparing its Config with this one is how an edit is shown or ruled out.
type referenceRun struct {
	run     *evidence.Run
	version string
	schema  *value.Schema
	config  value.Value
	// left holds the states in which the run may have left the object.
	left []value.Value
	// converged is set when nothing was pending after the run: it applied the object, or planned no change for it.
	converged bool
	// call and applyNotes are what is known of the apply, if the run applied the object.
	call       *evidence.Applied
	applyNotes []evidence.Note
	// appliedPlan is set where call is made up from a recorded plan, and outdated if the object has been stored anew
	// since that plan's apply.
	appliedPlan *evidence.Detail
	outdated    bool
	// pending is the latest plan since this run in which the object was to change, if its Config is known.
	pending *referenceRun
}

func (p earlierObject) asReferenceRun() referenceRun {
	then := p.states()
	w := referenceRun{
		run: p.run, version: p.run.VersionOf(p.Resource), config: then.Config,
		left: []value.Value{then.Upgraded, then.Prior}, converged: p.wasClean(),
	}
	if p.Action == evidence.Create {
		// Whether the plan was applied shows in the object's being there.
		w.left = nil
	}
	if p.Detail != nil {
		w.schema = p.Detail.Schema
	}
	return w
}

// topic returns a key of the cache that is particular to this run.
func (w referenceRun) topic(question string) string { return fmt.Sprintf("%s %p", question, w.run) }

// findReferenceRun prefers the latest run after which the object had converged to a later plan that still had a change.
func (c change) findReferenceRun() referenceRun {
	var pending *referenceRun
	for _, earlier := range c.history {
		then := earlierObject{
			earlier.Run, cmp.Or(c.objectIn(earlier), &evidence.Resource{Provider: c.resource.Provider}),
		}
		w := then.asReferenceRun()
		w.pending = pending
		if w.call = c.appliedIn(earlier); w.call != nil {
			w.config, w.left = w.call.Config.Or(w.config), []value.Value{w.call.Answered}
			w.converged = earlier.CleanApply || then.ApplyRejected
			if then.Detail != nil && then.Detail.Left.Present() {
				w.appliedPlan, w.outdated = then.Detail, c.storedAgainSince(then)
			}
			return w
		}
		switch {
		case then.WasApplied:
			w.left, w.converged, w.applyNotes = nil, true, then.ApplyNotes
			return w
		case w.config.Present() &&
			(w.converged || then.Action == evidence.Create || (then.Imported && !c.resource.Imported)):
			w.converged = true
			return w
		case w.config.Present() && pending == nil:
			pending = &w
		}
	}
	if pending == nil {
		return noEarlierObject.asReferenceRun()
	}
	return *pending
}

// wasEdited says whether the attribute was edited, by the history, the base revision's plans or --unedited.
func (c change) wasEdited(d *Difference) evidence.Tristate {
	edited := c.editedSinceReferenceRun(d)
	// Such a map is edited in the provider's block, which is no part of the Config.
	if edited == evidence.No && isInheritedMap(d) && c.settingsSinceCleanPlan() != evidence.Yes {
		edited = evidence.Unknown
	}
	if edited == evidence.Unknown && (c.Unedited || c.onlyUpgradeBrings(d)) {
		return evidence.No
	}
	return edited
}

// settingsSinceCleanPlan says whether the provider's settings are as they were when nothing was planned.
func (c change) settingsSinceCleanPlan() evidence.Tristate {
	if clean, found := c.cleanPlan(); found {
		return c.sameSettingsAs(clean)
	}
	return yesIf(c.resource.NoProviderBlock)
}

// editedSinceReferenceRun says whether the attribute's configuration has changed since the reference run. If that is
// unknown, a later plan decides, unless the configuration only went back to what was applied.
func (c change) editedSinceReferenceRun(d *Difference) evidence.Tristate {
	w := c.referenceRun()
	edited := c.editedSince(w, d)
	if edited == evidence.Unknown && w.pending != nil && !c.applySent(d) {
		return c.editedSince(*w.pending, d)
	}
	return edited
}

func (c change) editedSince(w referenceRun, d *Difference) evidence.Tristate {
	if !w.config.Present() || !c.Config.Present() {
		return evidence.Unknown
	}
	same := c.sameConfigAs(w, d)
	if same != evidence.Yes && c.editWasForced(w, d) {
		same = evidence.Yes
	}
	switch unchanged := c.stateUnchangedSince(w, d); {
	case unchanged == evidence.No:
		return evidence.Unknown
	case same == evidence.Yes && w.converged && !w.outdated:
		return evidence.No
	case same != evidence.No:
		return evidence.Unknown
	case unchanged == evidence.Unknown && !c.stateFollows(w, d):
		// The edit may have been applied since, by a run that is not in the history.
		return evidence.Unknown
	case len(c.stablePrefix(d.Path)) == len(d.Path):
		return evidence.Yes
	}
	// The list around the attribute was edited, but perhaps only in another element.
	configured, paired := c.partnerPath(c.Config, c.Planned, d.Path)
	otherValue := paired && !value.Equal(c.counterpart(w.config, c.Config, configured), d.Config)
	return yesIf(otherValue || c.onlyReordered(w, d))
}

func (c change) onlyReordered(w referenceRun, d *Difference) bool {
	prefix := c.stablePrefix(d.Path)
	return c.once(w.topic("reordered"), prefix, func() evidence.Tristate {
		return evidence.TristateOf(value.Roughly(w.config.At(prefix), c.Config.At(prefix)))
	}) == evidence.Yes
}

// stateFollows reports whether the state holds what applying the earlier run's Config would have stored.
func (c change) stateFollows(w referenceRun, d *Difference) bool {
	then, held := c.counterpart(w.config, c.paired, d.Path), d.Stored.Or(d.Prior)
	heldAsWritten := value.Roughly(then, held) ||
		(d.Equivalence.Kind == "" && hasContent(then) && value.Fits(then, held))
	switch {
	case heldAsWritten || c.applyAnswered(d):
		return true
	case !hasContent(then):
		// The API may have filled the value in, but hardly with the one that is configured now.
		return d.Equivalence.Kind == ""
	default:
		_, equivalent := alike.CompareAt(d.Path, then, held)
		return equivalent && d.Equivalence.Kind == ""
	}
}

// stateUnchangedSince says whether the state still matches the earlier run. It is No if the id differs, or a later
// apply changed the value.
func (c change) stateUnchangedSince(w referenceRun, d *Difference) evidence.Tristate {
	prefix := c.stablePrefix(d.Path)
	return c.once(w.topic("as left"), prefix, func() evidence.Tristate {
		if clean, found := c.cleanPlan(); found && clean.run == w.run {
			return c.sameStateAsCleanPlan()
		}
		known := false
		for _, then := range w.left {
			for _, now := range []value.Value{c.Stored, c.Upgraded.Or(c.Prior)} {
				if !then.Present() || !now.Present() {
					continue
				}
				if known = true; then.ID() == now.ID() && value.Roughly(then.At(prefix), now.At(prefix)) {
					return evidence.Yes
				}
			}
		}
		if known {
			return evidence.No
		}
		return evidence.Unknown
	})
}

// sameConfigAs compares a causing attribute's Config with an earlier run's, exactly and in order.
func (c change) sameConfigAs(w referenceRun, d *Difference) evidence.Tristate {
	prefix := c.stablePrefix(d.Path)
	return c.once(w.topic("same config"), prefix, func() evidence.Tristate {
		parent := prefix[:len(prefix)-1]
		isBlock := len(parent) == 0 || !parent[len(parent)-1].Named() || c.Config.At(parent).Form == value.Object
		return sameMember(w.config.At(prefix), c.Config.At(prefix), c.schemaSince(w, prefix.Top()), isBlock)
	})
}

// schemaSince says whether the same text in a configuration would give the same value in both runs.
func (c change) schemaSince(w referenceRun, attribute string) schemaChange {
	if w.version != "" && w.version == c.VersionOf(c.resource) {
		return sameSchema
	}
	then, now := w.schema, c.detail.Schema
	if then == nil || now == nil || then.Attributes[attribute] == nil || now.Attributes[attribute] == nil {
		return schemaMayDiffer
	}
	thenType, nowType := then.Attributes[attribute].AttributeType, now.Attributes[attribute].AttributeType
	if thenType != cty.NilType && nowType != cty.NilType && thenType.Equals(nowType) {
		return sameSchema
	}
	return schemaMayDiffer
}
