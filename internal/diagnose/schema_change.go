package diagnose

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file says why a provider's version changes an attribute. It compares the two schemas, or else the keys of the
// stored object. A schema shows what changed, and never whether that was intended.

// SchemaChangeKind is how a provider's version changed an attribute, as the JSON report names it.
type SchemaChangeKind string

// The kinds of schema change.
const (
	NewAttribute     SchemaChangeKind = "new"
	BecameReadOnly   SchemaChangeKind = "read-only"
	BecameComputed   SchemaChangeKind = "computed"
	NoLongerComputed SchemaChangeKind = "not-computed"
	OtherType        SchemaChangeKind = "type"
	StateUpgraded    SchemaChangeKind = "state-upgrade"
)

// SchemaChange is what a provider's version changed about one attribute. The zero SchemaChange is none.
type SchemaChange struct {
	Kind SchemaChangeKind
	// Description is a note on the attribute: "became computed". It quotes no value.
	Description string
}

// schemaChangeAt explains one difference.
func (c change) schemaChangeAt(d *Difference) SchemaChange {
	before := c.underOtherVersion()
	var change SchemaChange
	if before.Detail != nil && before.Detail.Schema != nil && c.detail.Schema != nil {
		change = compareSchemas(before.Detail.Schema, c.detail.Schema, d.Path)
	}
	switch {
	case change.Kind == OtherType:
		// The state upgrade only follows the type.
		return change
	case c.resource.SchemaUpgraded && c.upgraderChanged(d):
		// A flag that changed too is a coincidence.
		return SchemaChange{StateUpgraded, "changed by the state upgrade" + c.schemaVersionsSince(before)}
	case change.Kind != "":
		return change
	case before.states().Fidelity == evidence.Exact && c.lacksAttribute(before.states().Prior, d.Path):
		return newAttribute
	case c.lacksAttribute(c.Stored, d.Path):
		return SchemaChange{NewAttribute, "new since the object was last written"}
	default:
		return SchemaChange{}
	}
}

var newAttribute = SchemaChange{NewAttribute, "new attribute"}

// underOtherVersion returns the object in the latest run that had another version of its provider.
func (c change) underOtherVersion() earlierObject {
	for _, earlier := range c.earlierObjects() {
		if upgrade := c.upgradeSince(earlier); upgrade != nil && upgrade.Of == ByProvider {
			return earlier
		}
	}
	return noEarlierObject
}

func (c change) schemaVersionsSince(before earlierObject) string {
	now := c.detail.SchemaVersion
	switch {
	case now == nil:
		return ""
	case before.Detail != nil && before.Detail.SchemaVersion != nil && *before.Detail.SchemaVersion < *now:
		return fmt.Sprintf(" from schema version %d to %d", *before.Detail.SchemaVersion, *now)
	default:
		return fmt.Sprintf(" to schema version %d", *now)
	}
}

// lacksAttribute reports whether a whole object has no key for an attribute on the path. Core stores nulls too, so the
// schema had no such attribute then. A missing key of a map says nothing, and only a schema tells the two apart.
func (c change) lacksAttribute(object value.Value, path value.Path) bool {
	schema := c.detail.Schema
	for i, step := range path {
		if i > 0 && (schema == nil || step.Kind != value.Attribute) {
			continue
		}
		if parent := c.counterpart(object, c.paired, path[:i]); parent.Kind == value.Map && !parent.Partial &&
			parent.Field(step.Name).Kind == value.Missing {
			return true
		}
		if schema != nil {
			schema = value.MemberOf(schema, step.Name).Nested
		}
	}
	return false
}

// compareSchemas returns the outermost change of kind or type on a path, or else that of the attribute's flags.
func compareSchemas(then, now *value.Schema, path value.Path) SchemaChange {
	var flags SchemaChange
	for _, step := range path {
		if step.Kind != value.Attribute {
			continue
		}
		before, after := value.MemberOf(then, step.Name), value.MemberOf(now, step.Name)
		switch {
		case after == value.Member{}:
			return flags
		case before == value.Member{}:
			return newAttribute
		case before.Block != nil && after.Block == nil:
			return SchemaChange{OtherType, "was a block, now an attribute"}
		case before.Block == nil && after.Block != nil:
			return SchemaChange{OtherType, "was an attribute, now a block"}
		}
		if was, is := typeName(before), typeName(after); was != is {
			return SchemaChange{OtherType, fmt.Sprintf("type changed from %s to %s", was, is)}
		}
		if change := compareFlags(before, after); change.Kind != "" {
			flags = change
		}
		if then, now = before.Nested, after.Nested; then == nil || now == nil {
			break
		}
	}
	return flags
}

// typeName names a type without the attributes of its objects, so that one more of those is no change of type.
func typeName(member value.Member) string {
	switch {
	case member.Single():
		return "object"
	case member.Nested != nil:
		return string(member.Nesting) + " of object"
	case member.Attribute == nil || member.Attribute.AttributeType == cty.NilType:
		return ""
	default:
		return member.Attribute.AttributeType.FriendlyName()
	}
}

func compareFlags(before, after value.Member) SchemaChange {
	switch {
	case before.Attribute == nil || after.Attribute == nil:
		return SchemaChange{}
	case after.ReadOnly() && !before.ReadOnly():
		return SchemaChange{BecameReadOnly, "became read-only"}
	case after.Attribute.Computed && !before.Attribute.Computed:
		return SchemaChange{BecameComputed, "became computed"}
	case !after.Attribute.Computed && before.Attribute.Computed:
		return SchemaChange{NoLongerComputed, "no longer computed"}
	default:
		return SchemaChange{}
	}
}

// withoutForbidden returns an earlier Config less the arguments that the present schema refuses. The user had to
// delete those, which is part of the upgrade and no edit of theirs.
func withoutForbidden(schema *value.Schema, config value.Value) value.Value {
	if schema == nil || config.Kind != value.Map {
		return config
	}
	return config.MapItems(func(i int, item value.Value) value.Value {
		member := value.MemberOf(schema, config.Keys()[i])
		if member == (value.Member{}) || member.ReadOnly() {
			return value.Of(value.Null)
		}
		return member.MapObjects(item, func(object value.Value) value.Value {
			return withoutForbidden(member.Nested, object)
		})
	})
}

// editWasForced says whether an attribute's Config differs from an earlier run's only in what the schema now refuses.
// The proofs do not ask: they need the very same Config.
func (c change) editWasForced(w referenceRun, d *Difference) bool {
	if c.detail.Schema == nil || w.version == "" || w.version == c.VersionOf(c.resource) {
		return false
	}
	prefix := c.stablePrefix(d.Path)
	return c.once(w.topic("forced"), prefix, func() evidence.Tristate {
		allowed := withoutForbidden(c.detail.Schema, w.config).At(prefix)
		if value.Equal(allowed, w.config.At(prefix)) {
			return evidence.No
		}
		return sameMember(allowed, c.Config.At(prefix), schemaMayDiffer, true)
	}) == evidence.Yes
}

// isFirstRead reports whether the refresh only filled in an attribute that the provider's earlier version lacked. The
// difference is one that undoes the refresh, so Planned is the stored value.
func isFirstRead(drift *evidence.StateChange, d Difference) bool {
	if drift.EarlierSchema == nil || drift.Detail == nil || drift.Detail.Schema == nil || !d.Planned.Empty() {
		return false
	}
	return compareSchemas(drift.EarlierSchema, drift.Detail.Schema, d.Path).Kind == NewAttribute
}
