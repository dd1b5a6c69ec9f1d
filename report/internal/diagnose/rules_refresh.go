package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/alike"
	"github.com/tftrace/tftrace/report/internal/document"
)

// The causes of what the refresh finds.
const (
	NotReadBack    document.Cause = "not-read-back"
	TwoOwners      document.Cause = "two-owners"
	ChangedOutside document.Cause = "changed-outside"
	DeletedOutside document.Cause = "deleted-outside"
	ReadSaysGone   document.Cause = "read-says-gone"
)

// undoesRefresh reports whether the plan only puts back what the state held. Otherwise the configuration has moved too.
func (c change) undoesRefresh(d *Difference) bool {
	if !d.Stored.Present() || value.Roughly(d.Stored, d.Planned) || (c.Rendered && !d.Planned.Scalar()) {
		return true
	}
	_, isAlike := alike.Compare(d.Stored, d.Planned)
	return isAlike
}

var notReadBack = Rule{
	Cause: NotReadBack, Title: "the refresh loses the value",
	LookAlike: "a value that was removed outside Terraform",
	Advice:    Advice{Text: "If the remote object still has `{path}`, the provider does not read it back.", Report: true, Ignore: true},
	root: func(c change, d *Difference) Judgement {
		if !isBlanked(d.Prior) || d.Planned.Zero() || !c.undoesRefresh(d) {
			return silent
		}
		return suspect(document.AtRead, "The refresh gave nothing for a value that the state held and the configuration still sets.")
	},
}

// isBlanked reports whether a value is empty, or starred out as APIs do with secrets.
func isBlanked(v value.Value) bool {
	return v.Empty() || (v.Kind == value.String && strings.Contains(v.Text, "****"))
}

var twoOwners = Rule{
	Cause: TwoOwners, Title: "two resources own one setting",
	LookAlike: "the same element added by hand",
	Advice: Advice{Text: "Manage `{path}` either inline or through separate resources, not both. " +
		"Deleting a separate resource's block destroys what it manages, so put a `removed` block with `destroy = false` in its place."},
	root: func(c change, d *Difference) Judgement {
		owner := c.otherOwner(d)
		if owner == nil || !c.undoesRefresh(d) {
			return silent
		}
		return drift("The refresh found something that this configuration's `" + owner.Address.Config().Type() + "` manages, and each undoes the other.")
	},
}

// otherOwner finds a resource that refers to this one and holds an element that the refresh added.
func (c change) otherOwner(d *Difference) *evidence.Resource {
	added, _ := value.Unmatched(d.Prior.Items, d.Planned.Items, value.Roughly)
	if d.Prior.Scalar() && d.Planned.Unset() {
		added = []value.Value{d.Prior}
	}
	if len(added) == 0 {
		return nil
	}
	for _, other := range c.dependants[c.resource.Address.Config()] {
		held := c.scalarsOf(other)
		if held[c.Prior.ID()] && slices.ContainsFunc(added, func(element value.Value) bool { return holdsAll(held, element) }) {
			return other
		}
	}
	return nil
}

func holdsAll(held map[string]bool, element value.Value) bool {
	texts := slices.DeleteFunc(element.Scalars(), func(text string) bool { return text == "" || text == "false" })
	return len(texts) > 0 && !slices.ContainsFunc(texts, func(text string) bool { return !held[text] })
}

var changedOutside = Rule{
	Cause: ChangedOutside, Title: "changed outside Terraform",
	LookAlike: "a provider that reads the value back in another form",
	Advice:    Advice{Text: "Find who changed `{path}`, and why. To keep the new value, put it in the configuration.", OrApply: "To undo it, apply."},
	root: func(c change, d *Difference) Judgement {
		switch {
		case d.Likeness.Kind == alike.NumberAsString:
			return drift("The refresh brought the value in another type or spelling, which may mean that it was switched outside Terraform.")
		case c.undoesRefresh(d):
			return drift("The refresh found another value than the state held, and the plan puts the configured one back.")
		default:
			return silent
		}
	},
}

// vanished reports whether the state has an object that the refresh did not find.
func (c change) vanished() bool {
	return c.resource.Action == evidence.Create && c.resource.InState == evidence.Yes
}

var deletedOutside = Rule{
	Cause: DeletedOutside, Title: "deleted outside Terraform",
	LookAlike: "a plan with another account or region",
	Advice: Advice{Text: "Check that the plan ran with the right account and region, then find who deleted it. " +
		"If it should stay gone, remove it from the configuration."},
	whole: func(c change) Judgement {
		if !c.vanished() {
			return silent
		}
		return drift("The state has the object, but the refresh found none.")
	},
}

var readSaysGone = Rule{
	Cause: ReadSaysGone, Title: "gone again after every apply",
	LookAlike: "an object that was deleted a second time",
	Advice:    Advice{Text: "If the object exists, the provider's read cannot find it, and each apply may make another.", Report: true},
	whole: func(c change) Judgement {
		if applied := c.lastApply(); !c.vanished() || applied.Action != evidence.Create || applied.InState != evidence.Yes {
			return silent
		}
		return suspect(document.AtRead, "The last apply created it again for the same reason, and once more the refresh finds no object.").recurring()
	},
}
