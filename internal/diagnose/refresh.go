package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/verdict"
)

// changedByRefresh judges a root whose prior is not what the state held.
func (c change) changedByRefresh(d *Difference) Judgement {
	if d.refreshed != evidence.Yes || togglesEmptyBlock(d.Prior, d.Planned) && !hasContent(d.Stored) {
		return Judgement{}
	}
	_, storedAlike := compare.Alike(d.Stored, d.Planned)
	restores := !d.Stored.Present() || storedAlike || value.Roughly(d.Stored, d.Planned) || c.Rendered && (d.Planned.Partial || !d.Planned.Scalar())
	switch {
	case d.Likeness.Kind == compare.NumberAsString:
		return drift(ChangedOutside, "The refresh brought the value in another type or spelling, which may mean that it was switched outside Terraform.")
	case d.Likeness.Kind != "":
		return suspect(causeOf(d.Likeness.Kind), verdict.Read, "The refresh brought what looks like the same value in another spelling, but a change outside Terraform could look the same.")
	case !restores:
		return asked(ConfigEdit, "The configuration asks for a new value, and the remote one has changed too.")
	case isBlanked(d.Prior) && !d.Planned.Zero():
		return suspect(NotReadBack, verdict.Read, "The refresh gave nothing for a value that the state held and the configuration still sets. It may also have been removed outside Terraform.")
	}
	if owner := c.otherOwner(d); owner != nil {
		return drift(TwoOwners, "The refresh found something that this configuration's `"+owner.Address.Config().Type()+"` manages, and each undoes the other.")
	}
	return drift(ChangedOutside, "The refresh found another value than the state held, and the plan puts the configured one back.")
}

func hasContent(v value.Value) bool { return v.Present() && !setsNothing(v) }

// isBlanked reports whether a value is empty, or starred out as APIs do with secrets.
func isBlanked(v value.Value) bool {
	return v.Empty() || v.Kind == value.String && strings.Contains(v.Text, "****")
}

// otherOwner finds a resource that refers to this one and holds an element that the refresh added.
func (c change) otherOwner(d *Difference) *evidence.Resource {
	added, _ := value.Unmatched(d.Prior.Items, d.Planned.Items, value.Roughly)
	if d.Prior.Scalar() && d.Planned.Unset() {
		added = []value.Value{d.Prior}
	}
	for _, other := range c.dependants[c.resource.Address.Config()] {
		if other.Detail == nil || len(added) == 0 {
			continue
		}
		held := other.Detail.Prior.Scalars()
		if slices.Contains(held, c.Prior.ID()) && slices.ContainsFunc(added, func(element value.Value) bool { return holdsAll(held, element) }) {
			return other
		}
	}
	return nil
}

func holdsAll(held []string, element value.Value) bool {
	texts := slices.DeleteFunc(element.Scalars(), func(text string) bool { return text == "" || text == "false" })
	return len(texts) > 0 && !slices.ContainsFunc(texts, func(text string) bool { return !slices.Contains(held, text) })
}
