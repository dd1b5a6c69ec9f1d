package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds another resource of the plan that manages the same remote object, and sets the same attribute.

// objectIndex finds resources by their id, or by the value of one attribute. It is filled as it is asked.
type objectIndex struct {
	resources []*evidence.Resource
	byID      map[string][]*evidence.Resource
	byType    map[string][]*evidence.Resource
	byValue   map[typedAttribute]map[uint64][]*evidence.Resource
}

type typedAttribute struct{ resourceType, name string }

// maxOtherOwners bounds the resources that are compared with one change.
const maxOtherOwners = 8

func (x *objectIndex) withID(id string) []*evidence.Resource {
	x.fill()
	return x.byID[id][:min(len(x.byID[id]), maxOtherOwners)]
}

func (x *objectIndex) withValue(key typedAttribute, held value.Value) []*evidence.Resource {
	x.fill()
	if x.byValue[key] == nil {
		x.byValue[key] = map[uint64][]*evidence.Resource{}
		for _, other := range x.byType[key.resourceType] {
			fingerprint := other.Detail.Prior.Field(key.name).Fingerprint()
			x.byValue[key][fingerprint] = append(x.byValue[key][fingerprint], other)
		}
	}
	holders := x.byValue[key][held.Fingerprint()]
	return holders[:min(len(holders), maxOtherOwners)]
}

func (x *objectIndex) fill() {
	if x.byID != nil {
		return
	}
	x.byID, x.byType = map[string][]*evidence.Resource{}, map[string][]*evidence.Resource{}
	x.byValue = map[typedAttribute]map[uint64][]*evidence.Resource{}
	for _, resource := range x.resources {
		block := resource.Address.Config()
		stays := resource.Action == evidence.NoOp || resource.Action.Compares()
		if !stays || resource.Detail == nil || !resource.Detail.Prior.Present() || block.IsData() {
			continue
		}
		x.byType[block.Type()] = append(x.byType[block.Type()], resource)
		if id := resource.Detail.Prior.ID(); id != "" {
			x.byID[id] = append(x.byID[id], resource)
		}
	}
}

// otherOwnerOfValue finds a resource that sets a causing attribute of the same object to another value.
func (c change) otherOwnerOfValue(d *Difference) *evidence.Resource {
	// Without a refresh that brought the value, an edit explains it as well, and a namesake in another region may hold
	// the value from before that edit. Only an ARN tells the two objects apart.
	mayBeEdit := d.refreshed != evidence.Yes && (d.edited != evidence.No || !hasContent(c.Prior.Field("arn")))
	if mayBeEdit || d.Planned.Contains(value.Unknown) || d.Prior.Contains(value.Masked) {
		return nil
	}
	name := d.Path.Top()
	candidates := c.objects.withID(c.Prior.ID())
	if d.refreshed == evidence.Yes && isLong(d.Prior) {
		holders := c.objects.withValue(typedAttribute{c.resource.Address.Config().Type(), name}, c.Prior.Field(name))
		candidates = slices.Concat(candidates, holders, c.dependants[c.resource.Address.Config()])
	}
	for _, other := range candidates {
		if other == c.resource || other.Unit != c.resource.Unit || other.Provider != c.resource.Provider ||
			other.Address.Config().IsData() {
			continue
		}
		isSameType := other.Address.Config().Type() == c.resource.Address.Config().Type()
		if (isSameType && c.conflictsWithSameType(other, d)) || (!isSameType && c.conflictsWithPart(other, d)) {
			return other
		}
	}
	return nil
}

// conflictsWithSameType reports whether a resource of the same type reads the same object, and wants another value in
// it.
func (c change) conflictsWithSameType(other *evidence.Resource, d *Difference) bool {
	name, theirs := d.Path.Top(), other.Detail
	wanted := theirs.Planned.Or(theirs.Prior).Field(name)
	if !alike.SameMeaning(theirs.Prior.Field(name), c.Prior.Field(name)) ||
		alike.SameMeaning(wanted, c.Planned.Field(name)) ||
		slices.Contains(other.Ignored, name) {
		return false
	}
	// A namesake in another region has the same id, and a provider block of its own.
	otherBlock := theirs.Settings != "" && c.detail.Settings != "" && theirs.Settings != c.detail.Settings
	if otherBlock && !hasContent(c.Prior.Field("arn")) {
		return false
	}
	shared := 0
	for i, key := range c.Prior.Keys() {
		ours, its := c.Prior.Items()[i], theirs.Prior.Field(key)
		switch {
		case key == name || key == "id" || ours.Kind != value.String || ours.Text == "" || its.Text == "":
		case ours.Text != its.Text:
			return false
		default:
			shared++
		}
	}
	if id := c.Prior.ID(); id != "" && id == theirs.Prior.ID() {
		return true
	}
	// Some providers make an id up for each resource. Then only a value that is unlikely to recur by chance will do.
	return shared > 0 && d.refreshed == evidence.Yes && other.Action == evidence.NoOp && isLong(d.Prior)
}

// conflictsWithPart reports whether a resource of another type points at this object, and sets the very value that the
// refresh found under the same name, as a bucket's policy resource does with the bucket's own argument.
func (c change) conflictsWithPart(other *evidence.Resource, d *Difference) bool {
	name, theirs := d.Path.Top(), other.Detail
	if d.refreshed != evidence.Yes || namesTags(name) || !hasContent(d.Prior) || slices.Contains(other.Ignored, name) {
		return false
	}
	_, isArgument := theirs.Arguments[name]
	sets := isArgument || hasContent(theirs.Config.Field(name))
	wanted := theirs.Planned.Or(theirs.Prior).Field(name)
	id := c.Prior.ID()
	isOfThisObject := id != "" && (theirs.Prior.ID() == id || (c.managedBy(other)[id] && isLong(d.Prior)))
	return sets && isOfThisObject && alike.SameMeaning(wanted, c.Prior.Field(name))
}

// minLongValue is the length from which two resources hardly hold one value by chance, as they do a size or a region.
const minLongValue = 40

func isLong(v value.Value) bool {
	length := 0
	for _, text := range v.Scalars() {
		length += len(text)
	}
	return length >= minLongValue
}
