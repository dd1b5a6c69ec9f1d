package diagnose

import (
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// TwoOwners is the cause of a setting that two resources manage, such as one inline and one of its own.
const TwoOwners Cause = "two-owners"

var twoOwners = Rule{
	Cause: TwoOwners, Title: "two resources own one setting",
	FalsePositive: "the same change made by hand",
	Advice: Advice{
		Text:   takeOver + removeOther,
		NoEdit: true,
	},
	matchAttribute: func(c change, d *Difference) Result {
		if !c.undoesRefresh(d) {
			return noMatch
		}
		if owner := c.otherOwner(d); owner != nil {
			j := c.ownedWith(owner, "The refresh found something that {others} manages, "+
				"and each apply undoes the other.")
			if hasInstanceKey(owner) {
				return j.as(&variant{Advice: Advice{Text: takeOver + forgetOther, NoEdit: true}})
			}
			return j
		}
		return sameObject.matchAttribute(c, d)
	},
	matchChange: func(c change) Result {
		owner := c.removedBy()
		if owner == nil {
			return c.byInlineBlocks()
		}
		why := "The last apply updated {others}, which removed what this resource manages. Each apply undoes the other."
		return c.ownedWith(owner, why).recurring().as(&variant{Advice: Advice{
			Text: "Move what this resource manages into {others}, and delete this one's block.", NoEdit: true,
		}})
	},
}

const takeOver = "Add to `{path}` what {others} manages. "

// removeOther keeps the user from destroying what both resources manage.
const removeOther = "Then put a `removed` block with `destroy = false` in place of {others}, " +
	"since deleting it would destroy what it manages."

// forgetOther does the same for one instance, which a `removed` block cannot name.
const forgetOther = "Then take {others} out of the configuration and, with `{tool} state rm`, out of the state, " +
	"since deleting it would destroy what it manages."

func hasInstanceKey(resource *evidence.Resource) bool {
	return string(resource.Address) != string(resource.Address.Config())
}

// sameObject is the test for two resources that set one attribute, whole.
var sameObject = Rule{
	Cause: TwoOwners,
	matchAttribute: func(c change, d *Difference) Result {
		other := c.otherOwnerOfValue(d)
		if other == nil {
			return noMatch
		}
		j := c.ownedWith(other, "{others} sets this value of the same object too, and each apply undoes the other.")
		const keepOne = "Keep one, with the `{path}` that you want. "
		if hasInstanceKey(other) {
			return j.as(&variant{Advice: Advice{Text: keepOne + forgetOther, NoEdit: true}})
		}
		return j.as(&variant{Advice: Advice{Text: keepOne + removeOther, NoEdit: true}})
	},
}

func (c change) ownedWith(other *evidence.Resource, why string) Result {
	j := drift(why)
	both := []string{string(c.resource.Address), string(other.Address)}
	slices.Sort(both)
	j.Shared = &SharedCause{Key: "owners " + strings.Join(both, " "), Others: []address.Instance{other.Address}}
	return j
}

// otherOwner finds a resource that refers to this one and holds an element that the refresh added.
func (c change) otherOwner(d *Difference) *evidence.Resource {
	added := removedElements(d.Path, d.Prior, d.Planned)
	if len(added) == 0 {
		return nil
	}
	for _, other := range c.dependants[c.resource.Address.Config()] {
		held := c.managedBy(other)
		if held[c.Prior.ID()] && holdsAny(held, added) {
			return other
		}
	}
	return nil
}

// removedBy finds the resource that deleted this object: one that it refers to, and from which the last apply removed
// an element with its values. A security group with inline rules does that to a separate rule.
func (c change) removedBy() *evidence.Resource {
	last := slices.IndexFunc(c.history, func(earlier earlierRun) bool { return earlier.CleanApply })
	if !c.vanished() || last < 0 {
		return nil
	}
	held := untaggedScalars(c.Upgraded, c.Planned)
	sources := c.sources(c.resource.Address.Config())
	for _, other := range c.history[last].Resources {
		if other.Action != evidence.Update || other.Detail == nil || !slices.Contains(sources, other.Address.Config()) {
			continue
		}
		for _, d := range value.Diff(other.Detail.Prior, other.Detail.Planned) {
			if holdsAny(held, removedElements(d.Path, d.Before, d.After)) {
				return other
			}
		}
	}
	return nil
}

// removedElements lists what a plan removes at a path. An entry of a map comes with its key, since a value such as
// "prod" may stand in another resource by chance.
func removedElements(path value.Path, prior, planned value.Value) []value.Value {
	isEntry := len(path) > 0 && path[len(path)-1].Kind == value.Key
	switch {
	case prior.Scalar() && planned.Unset() && isEntry:
		return []value.Value{value.ListOf(value.Str(path[len(path)-1].Name), prior)}
	case prior.Scalar() && planned.Unset():
		return []value.Value{prior}
	}
	removed, _ := value.Unmatched(prior.Items(), planned.Items(), value.Roughly)
	return removed
}

// holdsAny reports whether every scalar of one of the elements is among the held ones.
func holdsAny(held map[string]bool, elements []value.Value) bool {
	return slices.ContainsFunc(elements, func(element value.Value) bool { return holdsAll(held, element) })
}

func holdsAll(held map[string]bool, element value.Value) bool {
	texts := slices.DeleteFunc(element.Scalars(), func(text string) bool { return text == "" || text == "false" })
	return len(texts) > 0 && !slices.ContainsFunc(texts, func(text string) bool { return !held[text] })
}

// managedBy returns the text of each scalar that a resource may manage on another object. What its own refresh
// brought is left out: if one outside change reached both objects, neither owns the other's value.
func (g graph) managedBy(resource *evidence.Resource) map[string]bool {
	if g.scalars[resource] == nil && resource.Detail != nil {
		managed := untaggedScalars(resource.Detail.Prior)
		if stored := resource.Detail.Upgraded; stored.Present() && !resource.Detail.FromPlanText() {
			before := untaggedScalars(stored)
			maps.DeleteFunc(managed, func(text string, _ bool) bool { return !before[text] })
		}
		g.scalars[resource] = managed
	}
	return g.scalars[resource]
}

// untaggedScalars returns the scalars of an object's states, less its own tags and labels, which many objects share.
func untaggedScalars(states ...value.Value) map[string]bool {
	texts := map[string]bool{}
	for _, state := range states {
		state.Walk(func(path value.Path, v value.Value) bool {
			if v.Scalar() {
				texts[v.Text] = true
			}
			return len(path) == 0 || !namesTags(path[len(path)-1].Name)
		})
	}
	return texts
}

// namesTags matches tags, tags_all and effective_labels, but not the `tag` block of a resource that manages one tag.
func namesTags(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool {
		return word == "tags" || word == "labels" || word == "annotations"
	})
}
