package experiment

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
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
		if mirrored == nil || controlled == nil {
			continue
		}
		// Its key comes from the location, so that both plan to delete it says nothing of the revisions.
		lostItsKey := controlled.Action == evidence.Delete && reported.Action != evidence.Delete
		if !lostItsKey {
			relocateResource(mirrored, controlled, reported)
		}
	}
}

// rekey puts each instance whose key is a path of the mirror in the place of the user's own.
func (b *basePlanner) rekey(run *evidence.Run, recording []byte) error {
	root := filepath.ToSlash(b.mirror.Root)
	isMirrored := func(resource *evidence.Resource) bool { return strings.Contains(string(resource.Address), root) }
	if !slices.ContainsFunc(run.Resources, isMirrored) {
		return nil
	}
	// As history, the run has values only for the addresses that the reported plan has too.
	alone, err := b.parse(recording)
	if err != nil {
		return err
	}
	moved := &evidence.Run{}
	for _, resource := range alone.Resources {
		if isMirrored(resource) {
			resource.Address = address.Instance(strings.ReplaceAll(string(resource.Address), root, ""))
			moved.Resources = append(moved.Resources, resource)
		}
	}
	taken := byKey(moved)
	isReplaced := func(resource *evidence.Resource) bool { return isMirrored(resource) || taken[resource.Key()] != nil }
	run.Resources = append(slices.DeleteFunc(run.Resources, isReplaced), moved.Resources...)
	return nil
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
	base.Detail.PriorMarks = relocatedPaths(base.Detail.PriorMarks, control.Detail.PriorMarks, head.Detail.PriorMarks)
	base.Detail.PlannedMarks = relocatedPaths(base.Detail.PlannedMarks, control.Detail.PlannedMarks, head.Detail.PlannedMarks)
	switch {
	case differs && base.Action.Compares() && value.Equal(base.Detail.Prior, base.Detail.Planned):
		// The location was all that the base changed.
		base.Action = evidence.NoOp
	case base.Action == control.Action && control.Action != head.Action:
		base.Action, base.CreateFirst = head.Action, head.CreateFirst
	}
}

func relocatedPaths(base, control, head []value.Path) []value.Path {
	if slices.EqualFunc(base, control, value.Path.Same) {
		return head
	}
	return base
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
