package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// earlierRun is a run before the reported one, indexed.
type earlierRun struct {
	*evidence.Run
	objects map[evidence.Key]*evidence.Resource
	applied map[appliedKey][]evidence.Applied
	// appliedTypes are the resource types of which the run names an object that it applied.
	appliedTypes map[string]bool
	movedFrom    map[address.Instance]address.Instance
	destroyed    []*evidence.Resource
}

// appliedKey is all that an ApplyResourceChange call says of its object: it has no address.
type appliedKey struct{ resourceType, id string }

// indexHistory returns the earlier runs, newest first.
func indexHistory(run *evidence.Run) []earlierRun {
	var history []earlierRun
	for _, earlier := range slices.Backward(run.Earlier) {
		indexed := earlierRun{
			Run: earlier, objects: map[evidence.Key]*evidence.Resource{}, applied: map[appliedKey][]evidence.Applied{},
			appliedTypes: map[string]bool{}, movedFrom: indexMoves(earlier), destroyed: destroyedIn(earlier),
		}
		for _, resource := range earlier.Resources {
			indexed.objects[resource.Key()] = resource
			if resource.WasApplied {
				indexed.appliedTypes[resource.Address.Config().Type()] = true
			}
		}
		for _, call := range earlier.ApplyCalls {
			key := appliedKey{call.Type, call.Answered.ID()}
			indexed.applied[key] = append(indexed.applied[key], call)
		}
		history = append(history, indexed)
	}
	return history
}

func indexMoves(run *evidence.Run) map[address.Instance]address.Instance {
	from := map[address.Instance]address.Instance{}
	for _, change := range run.StateChanges {
		if change.Kind == evidence.Moved {
			from[change.Address] = change.From
		}
	}
	return from
}

// objectIn returns the object in an earlier run, or nil. One that this plan moves may have had its old address there.
func (c change) objectIn(earlier earlierRun) *evidence.Resource {
	key := c.resource.Key()
	from := c.movedFrom[key.Address]
	movedSince := from != "" && earlier.movedFrom[key.Address] != from &&
		from.Config().Type() == key.Address.Config().Type()
	if movedSince {
		key.Address = from
	}
	return earlier.objects[key]
}

// earlierObject is one object in one earlier run.
type earlierObject struct {
	run *evidence.Run
	*evidence.Resource
}

// noEarlierObject is used in place of nil, so that callers can read its fields.
var noEarlierObject = earlierObject{&evidence.Run{}, &evidence.Resource{}}

// earlierObjects returns the object in each earlier run that has it, newest first.
func (c change) earlierObjects() []earlierObject {
	var earlierObjects []earlierObject
	for _, earlier := range c.history {
		if resource := c.objectIn(earlier); resource != nil {
			earlierObjects = append(earlierObjects, earlierObject{earlier.Run, resource})
		}
	}
	return earlierObjects
}

func (p earlierObject) states() evidence.States {
	if p.Detail == nil {
		return evidence.States{}
	}
	return p.Detail.States
}

// wasClean reports whether the plan compared the object with its configuration, and found nothing to change.
func (p earlierObject) wasClean() bool {
	return p.Action == evidence.NoOp && p.run.PlanFinished && !p.run.RefreshOnly && !p.run.Destroy
}

// lastApply returns the object as the last error-free apply that changed it saw it. It returns none if the state shows
// a later apply.
func (c change) lastApply() earlierObject {
	for _, earlier := range c.earlierObjects() {
		if earlier.WasApplied && c.storedAgainSince(earlier) {
			break
		} else if earlier.WasApplied {
			return earlier
		}
	}
	return noEarlierObject
}

// findCleanPlan returns the latest plan since the last apply in which the object did not change.
// Without one it returns the latest plan of any kind, for which wasClean is false.
func (c change) findCleanPlan() earlierObject {
	latest := noEarlierObject
	for _, earlier := range c.earlierObjects() {
		switch {
		case earlier.WasApplied:
			return latest
		case earlier.wasClean():
			return earlier
		case latest == noEarlierObject:
			latest = earlier
		}
	}
	return latest
}

// cleanPlan returns the latest clean plan that may be of this same state.
func (c change) cleanPlan() (earlierObject, bool) {
	then := c.clean()
	return then, then.wasClean() && c.sameStateAsCleanPlan() != evidence.No
}

func (c change) sameStateAsCleanPlan() evidence.Tristate {
	return c.once("same state", nil, func() evidence.Tristate { return c.sameStateAs(c.clean()) })
}

// sameStateAs says whether an earlier plan began from the same stored object as this one. An equal address proves
// nothing, since staging and production have the same addresses.
func (c change) sameStateAs(earlier earlierObject) evidence.Tristate {
	then, snapshot := earlier.states(), earlier.run.State
	bothNumbered := snapshot.Lineage != "" && c.State.Lineage != "" && snapshot.Serial != "" && c.State.Serial != ""
	bothUpgraded := then.Upgraded.Present() && c.Upgraded.Present()
	otherID := then.Prior.ID() != "" && c.Prior.ID() != "" && then.Prior.ID() != c.Prior.ID()
	switch {
	case then.Stored.Present() && c.Stored.Present():
		return evidence.TristateOf(value.Equal(then.Stored, c.Stored))
	case otherID:
		return evidence.No
	case bothUpgraded && sameConfigValue(then.Upgraded, c.Upgraded, schemaMayDiffer, true) == evidence.Yes:
		return evidence.Yes
	case bothUpgraded && earlier.run.VersionOf(earlier.Resource) == c.VersionOf(c.resource):
		// One upgrader made both, so the stored states differ as well.
		return evidence.No
	case bothNumbered:
		return evidence.TristateOf(snapshot == c.State)
	default:
		return evidence.Unknown
	}
}

// appliedIn returns an earlier run's ApplyResourceChange call for the object, or nil.
func (c change) appliedIn(earlier earlierRun) *evidence.Applied {
	resourceType := c.resource.Address.Config().Type()
	// An id is unique only within one account or region, so the call may be a namesake's.
	then := c.objectIn(earlier)
	if call := recordedCall(then); call != nil {
		return call
	}
	changed := then != nil && (then.WasApplied || then.Action.Changes())
	if earlier.appliedTypes[resourceType] && !changed {
		return nil
	}
	calls := earlier.applied[appliedKey{resourceType, c.Prior.ID()}]
	if len(calls) == 1 && c.Prior.ID() != "" {
		return &calls[0]
	}
	// Without an id, or with a shared one, only the whole state tells whose call it was.
	var own *evidence.Applied
	for i := range calls {
		if !c.holdsAnswerOf(calls[i]) {
			continue
		}
		if own != nil && !value.Equal(own.Sent, calls[i].Sent) {
			return nil
		}
		own = &calls[i]
	}
	return own
}

// holdsAnswerOf reports whether the state holds the whole object as an apply left it.
func (c change) holdsAnswerOf(call evidence.Applied) bool {
	return value.Roughly(call.Answered, c.Upgraded.Or(c.Prior)) ||
		(c.Stored.Present() && value.Roughly(call.Answered, c.Stored))
}

// appliedAsSent reports whether the last apply stored the attribute exactly as it was sent. Core logs a warning or
// fails otherwise. So if the refresh did not change the value, the configuration had it then.
func (c change) appliedAsSent(d *Difference) bool {
	applied := c.lastApply()
	sameVersion := applied.WasApplied && applied.run.VersionOf(applied.Resource) == c.VersionOf(c.resource)
	answeredOtherwise := slices.ContainsFunc(applied.ApplyNotes, func(note evidence.Note) bool {
		return note.Path.Overlaps(d.Path) && !isEmptinessSwap(note.Was, note.Now)
	})
	if call := recordedCall(applied.Resource); call != nil {
		answeredOtherwise = !value.Roughly(call.Sent.At(d.Path[:1]), call.Answered.At(d.Path[:1]))
	}
	return sameVersion && !answeredOtherwise && d.refreshed == evidence.No && !d.computed
}

// wasCleanWithOtherValue reports whether a clean plan began from another value than is configured now, which suggests
// an edit. An empty value under an older version does not count: that version may not have read it.
func (c change) wasCleanWithOtherValue(d *Difference) bool {
	clean, found := c.cleanPlan()
	before := c.counterpart(clean.states().Prior, c.paired, d.Path)
	distinctive := hasContent(before) || (before.Present() && c.upgradeSince(clean) == nil)
	return found && distinctive && d.configured == evidence.Yes && d.refreshed != evidence.Yes &&
		!value.Roughly(before, d.Planned)
}

// recurs reports whether the same difference came back after an apply.
func (c change) recurs(d *Difference) bool {
	if w := c.referenceRun(); w.run.CleanApply && !w.outdated && c.applySent(d) && c.applyAnswered(d) {
		return true
	}
	applied := c.lastApply()
	// Of a list of blocks, core's warning gives only the length that was sent and the one that was answered.
	lengths := evidence.Lengths{Was: len(d.Planned.Items()), Now: len(d.Prior.Items())}
	resizedSo := func(note evidence.Note) bool { return note.Path.Same(d.Path) && note.Resized == lengths }
	if lengths.Was != lengths.Now && slices.ContainsFunc(applied.ApplyNotes, resizedSo) {
		return true
	}
	if !applied.Action.Compares() {
		return false
	}
	then := applied.states()
	samePrior := d.Planned.Contains(value.Unknown) || value.Equal(then.Prior.At(d.Path), d.Prior)
	return samePrior && value.Equal(then.Planned.At(d.Path), d.Planned)
}
