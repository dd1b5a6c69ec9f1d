package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// ReadElsewhere is the cause of a value that the provider reads back under another attribute.
const ReadElsewhere Cause = "read-back-elsewhere"

var readElsewhere = Rule{
	Cause: ReadElsewhere, Title: "the value comes back under another attribute",
	FalsePositive: "a value that was removed outside Terraform",
	Remedy:        Remedy{Patch: Rename},
	matchAttribute: func(c change, d *Difference) Result {
		lostByRefresh := d.refreshed == evidence.Yes && d.Prior.Empty() && c.undoesRefresh(d)
		neverStored := d.edited == evidence.No || d.recurring
		if mayBeDrift := d.refreshed == evidence.Yes && !c.untouched; !lostByRefresh && (!neverStored || mayBeDrift) {
			return noMatch
		}
		if written, stored := c.renamedIn(d); written != "" {
			rename := Advice{Text: "Rename `" + written + "` to `" + stored + "`."}
			return suspect(stageOfRefresh(d), "The state has the planned value under `"+stored+"`.").
				as(&variant{Advice: rename})
		}
		sibling := c.siblingHolding(d)
		if sibling == "" {
			return noMatch
		}
		j := suspect(stageOfRefresh(d), "The provider returns the configured value under `"+sibling+"`.")
		j.Sibling = sibling
		rename := Advice{Text: "Rename `{path}` to `" + sibling + "`."}
		return j.as(&variant{Advice: rename, Remedy: Remedy{Patch: Rename}})
	},
}

// siblingHolding names the one unset argument of the same block whose prior is the planned value, or returns "".
func (c change) siblingHolding(d *Difference) string {
	path := d.Path
	// A list of one element differs at that element.
	if !path[len(path)-1].Named() {
		path = path[:len(path)-1]
	}
	if len(path) == 0 || path[len(path)-1].Kind != value.Attribute || d.configured == evidence.No {
		return ""
	}
	parent, wanted := path[:len(path)-1], c.Planned.At(path)
	isDistinctive := func(text string) bool { return len(text) >= minDistinctiveLen }
	if wanted.Contains(value.Unknown) || !slices.ContainsFunc(wanted.Scalars(), isDistinctive) {
		return ""
	}
	block := c.paired.At(parent)
	var found []string
	for i, name := range block.Keys() {
		sibling := parent.Child(value.Step{Name: name})
		if name != path[len(path)-1].Name && value.Roughly(block.Items()[i], wanted) && c.mayBeFreeArgument(sibling) {
			found = append(found, name)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// mayBeFreeArgument reports whether the configuration may set a path, and does not.
func (c change) mayBeFreeArgument(path value.Path) bool {
	name := path[len(path)-1].Name
	if name == "id" || name == "arn" || name == "self_link" || isMergedWithDefaults(path) {
		return false
	}
	if schema := c.detail.Schema; schema != nil && len(path) == 1 {
		if attribute := schema.Attributes[name]; attribute == nil || !attribute.Optional {
			return false
		}
	}
	planned := c.Planned.At(path)
	sibling := Difference{Path: path, Planned: planned, Config: c.counterpart(c.Config, c.Planned, path)}
	if configured := c.configured(sibling); configured != evidence.Unknown {
		return configured == evidence.No
	}
	// A printed plan shows unchanged values that are configured too, such as a name.
	return planned.Kind == value.Unknown || planned.Unset() || !c.FromPlanText()
}
