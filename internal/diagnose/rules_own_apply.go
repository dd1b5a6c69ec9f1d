package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// RemovedByApply is the cause of an object or an element that went with something which the last apply destroyed.
const RemovedByApply Cause = "removed-by-apply"

var removedByApply = Rule{
	Cause: RemovedByApply, Title: "your last apply removed it",
	FalsePositive: "a deletion by hand since",
	Advice: Advice{
		Text:   "Apply to put it back, or take it out of the configuration too.",
		NoEdit: true,
	},
	matchAttribute: func(c change, d *Difference) Result {
		lost := removedElements(d.Path, d.Stored, d.Prior)
		if len(lost) == 0 || !c.undoesRefresh(d) {
			return noMatch
		}
		for _, other := range c.destroyedByLastApply() {
			held := untaggedScalars(other.Detail.Prior)
			isHeld := func(element value.Value) bool { return holdsAll(held, element) }
			// Each of several destroyed resources may account for one element.
			if other.Key() != c.resource.Key() && held[c.Prior.ID()] && slices.ContainsFunc(lost, isHeld) {
				return removedWith(other, "The last apply destroyed {others}, which managed this value too.")
			}
		}
		return noMatch
	},
	matchChange: func(c change) Result {
		if !c.vanished() {
			return noMatch
		}
		stored := c.Upgraded.Or(c.lastApply().states().Planned)
		for _, other := range c.destroyedByLastApply() {
			isItself := other.Key() == c.resource.Key()
			switch {
			case isItself && other.CreateFirst && isSameObject(other.Detail.Prior, stored):
				return removedWith(other, "The last apply created {others} anew and then destroyed the old one, "+
					"but both were the same object.").recurring().as(&variant{Advice: Advice{
					Text: "Remove `create_before_destroy`, or give each replacement another name.", NoEdit: true,
				}})
			case isItself:
			case c.isOfSameType(other) && isSameObject(other.Detail.Prior, stored):
				return removedWith(other, "The last apply destroyed {others}, which was the same object.")
			case c.wasDestroyedWith(other):
				return removedWith(other, "The last apply destroyed {others}, which held this object.")
			}
		}
		return noMatch
	},
}

func removedWith(other *evidence.Resource, why string) Result {
	j := drift(why)
	j.Origin = ByConfig
	j.Shared = &SharedCause{Key: "removed with " + string(other.Address), Others: []address.Instance{other.Address}}
	return j
}

// maxDestroyed bounds the destroyed objects that each change is compared with.
const maxDestroyed = 200

// destroyedByLastApply returns the objects that the last apply deleted or replaced, as far as their values are known.
func (p *plan) destroyedByLastApply() []*evidence.Resource {
	for _, earlier := range p.history {
		if earlier.CleanApply {
			return earlier.destroyed
		}
	}
	return nil
}

func destroyedIn(run *evidence.Run) (destroyed []*evidence.Resource) {
	for _, resource := range run.Resources {
		destroys := resource.Action == evidence.Delete || (resource.Action == evidence.Replace && !resource.Forgets)
		if destroys && resource.Detail != nil && resource.Detail.Prior.Present() && len(destroyed) < maxDestroyed {
			destroyed = append(destroyed, resource)
		}
	}
	return destroyed
}

func (c change) isOfSameType(other *evidence.Resource) bool {
	return other.Provider == c.resource.Provider && other.Address.Config().Type() == c.resource.Address.Config().Type()
}

// isSameObject goes by the id or, since some providers make one up for each resource, by all the other values.
func isSameObject(a, b value.Value) bool {
	if a.ID() != "" && a.ID() == b.ID() {
		return true
	}
	a, b = a.SetField("id", value.Of(value.Null)), b.SetField("id", value.Of(value.Null))
	return hasContent(a) && value.Roughly(a, b)
}

// wasDestroyedWith reports whether the object belongs to one that was replaced, and was not itself written again
// afterwards.
func (c change) wasDestroyedWith(parent *evidence.Resource) bool {
	last := c.history[slices.IndexFunc(c.history, func(earlier earlierRun) bool { return earlier.CleanApply })]
	if own := c.objectIn(last); own != nil && own.Action.Changes() {
		return false
	}
	id := parent.Detail.Prior.ID()
	return id != "" && slices.Contains(c.sources(c.resource.Address.Config()), parent.Address.Config()) &&
		untaggedScalars(c.Upgraded, c.Planned)[id]
}
