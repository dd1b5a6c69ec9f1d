package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/verdict"
)

// This file judges by core's own lines, where there are no two states to compare.

var unexplainedReplacement = unknown(Unexplained, "No attribute that differs accounts for the replacement. A taint or a write-only attribute would.")

func (c change) byAction() Finding {
	switch {
	case c.resource.Action == evidence.Create:
		return c.create()
	case c.resource.Action == evidence.Read:
		return Finding{Judgement: c.deferredRead()}
	case c.resource.Deposed != "":
		return Finding{Judgement: asked(Deposed, "An earlier create_before_destroy could not remove this old object.")}
	case c.Destroy:
		return Finding{Judgement: asked(Destroying, "The plan was made to destroy.")}
	default:
		return Finding{Judgement: asked(Removed, "The state has the object, and the configuration no longer does.")}
	}
}

func (c change) create() Finding {
	applied := c.lastApply(c.resource)
	switch {
	case c.resource.InState == evidence.No:
		return Finding{Judgement: asked(Added, "The configuration has the object, and the state does not.")}
	case c.resource.InState == evidence.Unsure:
		return Finding{Judgement: unknown(EditOrDrift, "The evidence does not say whether the object is new or was deleted outside Terraform.")}
	case applied != nil && applied.Action == evidence.Create && applied.InState == evidence.Yes:
		return Finding{Recurring: true, Judgement: suspect(ReadSaysGone, verdict.Read, "The last apply created it again for the same reason, and once more the refresh finds no object.")}
	default:
		return Finding{Judgement: drift(DeletedOutside, "The state has the object, but the refresh found none.")}
	}
}

func (c change) deferredRead() Judgement {
	if c.resource.Reason == evidence.CheckBlock {
		return asked(CheckBlock, "A check block reads its data source again during every apply.")
	}
	why := "The data source depends on a resource with a pending change, so core reads it during apply."
	upstream := c.nearest(c.upstream(nil), value.Value{})
	if c.resource.Reason == evidence.ConfigUnknown {
		why = "An argument of the data source is unknown until a change upstream is applied."
		upstream = c.unknownSources(nil, value.Value{})
	}
	switch {
	case len(upstream) > 0 || c.resource.Reason == evidence.Pending:
		return knockOn(DeferredRead, why, upstream)
	case c.resource.Reason == evidence.ConfigUnknown && c.References != nil:
		return asked(UnstableInput, "An argument is unknown although nothing upstream changes, as with `timestamp()` or `uuid()`.")
	default:
		return unknown(NoValues, "The evidence does not say why the read is deferred.")
	}
}

// byReason judges a replacement that no value forces.
func (c change) byReason() (Judgement, bool) {
	if c.resource.Action != evidence.Replace {
		return Judgement{}, false
	}
	switch c.resource.Reason {
	case evidence.Tainted:
		return asked(Tainted, "The object is tainted, by a failed create or by `terraform taint`."), true
	case evidence.Requested:
		return asked(Requested, "The plan was run with `-replace` for this address."), true
	case evidence.Triggered:
		triggers := c.upstream(nil)
		if named := c.resource.Trigger; named != "" {
			triggers = slices.DeleteFunc(slices.Clone(c.changing[named.Config()]), func(r *evidence.Resource) bool { return !r.Address.Within(named) })
		}
		return knockOn(Triggered, "Its `replace_triggered_by` names a resource that changes.", c.nearest(triggers, value.Value{})), true
	default:
		return Judgement{}, false
	}
}

// withoutValues lists what the log's own lines say of the attributes, which is never enough for a proof.
func (c change) withoutValues() Finding {
	finding := Finding{Judgement: unknown(NoValues, "The evidence has the action, but not the values behind it.")}
	for _, name := range c.detail.Hinted {
		path := value.Attr(name)
		finding.Differences = append(finding.Differences, Difference{
			Path: path, Root: true, Judgement: finding.Judgement, Prior: c.Prior.At(path), Config: c.Config.At(path), Planned: c.Planned.At(path),
		})
	}
	for _, note := range c.resource.RefreshNotes {
		if len(note.Path) > 0 && !isEmptinessSwap(note.Was, note.Now) && !note.Sensitive {
			finding.Differences = append(finding.Differences, Difference{Path: note.Path, Stored: note.Was, Prior: note.Now})
		}
	}
	applied := c.lastApply(c.resource)
	if applied == nil {
		return finding
	}
	finding.Recurring = applied.Action == c.resource.Action
	for _, note := range applied.ApplyNotes {
		if likeness, alike := compare.Alike(note.Now, note.Was); alike && likeness.Kind != compare.Emptiness {
			finding.Recurring = true
			finding.Judgement = suspect(causeOf(likeness.Kind), verdict.Apply, "The last apply answered with another spelling of `"+note.Path.Top()+"`. This plan's own values are not in the evidence.")
			finding.Differences = append(finding.Differences, Difference{Path: note.Path, Root: true, Judgement: finding.Judgement, Stored: note.Now, Likeness: likeness})
		}
	}
	return finding
}
