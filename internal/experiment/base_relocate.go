package experiment

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// In a mirror, abspath() and path.cwd have other values, which invents changes. They cannot be mended in the text, since a
// path may be hashed or force a replacement; nor by giving the base the real paths, since it would read the work tree's files.
// So the work tree is planned in the mirror too, as a control. Where the base plans the same as the control,
// the revisions do not differ, and in the user's folder the base would plan what the work tree does.

// relocate rewrites a plan made in the mirror to what it would be in the user's folder.
func relocate(base, control, head *evidence.Run) {
	inBase, inControl := byKey(base), byKey(control)
	for _, reported := range head.Resources {
		mirrored, controlled := inBase[reported.Key()], inControl[reported.Key()]
		switch {
		case mirrored != nil && controlled != nil:
			relocateResource(mirrored, controlled, reported)
		case mirrored == nil && controlled == nil:
			// Its key is a path.
			base.Resources = append(base.Resources, reported)
		}
	}
}

func byKey(run *evidence.Run) map[evidence.Key]*evidence.Resource {
	resources := make(map[evidence.Key]*evidence.Resource, len(run.Resources))
	for _, resource := range run.Resources {
		resources[resource.Key()] = resource
	}
	return resources
}

func relocateResource(base, control, head *evidence.Resource) {
	if base.Detail == nil || control.Detail == nil || head.Detail == nil {
		return
	}
	differs := !value.Equal(base.Detail.Planned, control.Detail.Planned)
	controlled, reported := control.Detail.Stages(), head.Detail.Stages()
	for i, stage := range base.Detail.Stages() {
		*stage = relocated(*stage, *controlled[i], *reported[i])
	}
	switch {
	case differs && base.Action.Compares() && value.Equal(base.Detail.Prior, base.Detail.Planned):
		// The location was all that the base changed.
		base.Action = evidence.NoOp
	case base.Action == control.Action && control.Action != head.Action:
		base.Action, base.CreateFirst = head.Action, head.CreateFirst
	}
}

// relocated takes head's value wherever base and control agree.
func relocated(base, control, head value.Value) value.Value {
	if value.Equal(base, control) {
		return head
	}
	if base.Kind != control.Kind || base.Kind != head.Kind {
		return base
	}
	base.Items = slices.Clone(base.Items)
	for i, item := range base.Items {
		switch {
		case base.Kind == value.Map && head.Field(base.Keys[i]).Kind != value.Missing:
			base.Items[i] = relocated(item, control.Field(base.Keys[i]), head.Field(base.Keys[i]))
		case base.Kind == value.List && i < min(len(control.Items), len(head.Items)):
			base.Items[i] = relocated(item, control.Items[i], head.Items[i])
		}
	}
	return base
}
