package plantext

import (
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Plan is one printed plan, or as much of one as the text holds.
type Plan struct {
	Changes []*evidence.Resource
	// StateChanges holds the imports, moves, outputs and invoked actions, and all drift.
	StateChanges []evidence.StateChange
	// Drifted holds the values that the section on changes outside Terraform shows.
	Drifted     map[address.Instance][]evidence.Note
	RefreshOnly bool
	// Refreshed holds the id, or "", of each object that a line above the plan says is being refreshed.
	Refreshed map[address.Instance]string
	// Targeted is set when a warning below the plan says that -target or -exclude is in effect.
	Targeted bool
	// Project names the plan in a comment that holds several.
	Project string

	// Whole is set when the text reaches its end, and lists all that its summary counts.
	Whole bool
	// Failed is set when the text says that planning stopped at an error.
	Failed bool
	// Summarised is set when it has a `Plan:` line, and Miscounted when that line's figures, Counted, are not those Listed.
	Summarised, Miscounted bool
	Counted, Listed        Count
	// Skipped counts the resources that were too long or too deeply nested to read.
	Skipped int
	// Doubts name what could not be read for sure.
	Doubts []Doubt
}

// Unnamed stands for the address of attributes that were pasted without their resource. No real address has brackets.
const Unnamed address.Instance = "(unnamed).resource"

// Doubt is one flaw of the text, with the resources that have it.
type Doubt struct {
	flaw        flaw
	first, last string
	count       int
}

// flaw is a warning's format. Its one verb names the resources.
type flaw string

const (
	unlistedHeading flaw = "tftrace does not know the heading of %s, so the sign before the resource gave the action. " +
		"A newer tftrace may know it."
	noHeading flaw = "The text has no heading for %s, so the address may lack a module or an index."
	noAddress flaw = "The text holds attributes without their resource, which are listed as %s. They may lie within a block."
	cutShort  flaw = "The text of %s is cut short, or has lines that cannot be read. What is missing may be a real change."
	shortened flaw = "Lines were left out of %s. The verdict is only of the lines that are there."
	redacted  flaw = "Values of %s were redacted or altered, and cannot be compared."
	repeated  flaw = "The text shows %s more than once, with other values. Only the last is reported."
	deferred  flaw = "This is a partial plan, which leaves %s to a later one."
)

// Warning returns the doubt as a sentence or two.
func (d Doubt) Warning() string {
	named := d.first
	if d.count > 1 {
		named = fmt.Sprintf("%s and %d more", d.first, d.count-1)
	}
	return fmt.Sprintf(string(d.flaw), named)
}

// draft is a plan that is being read.
type draft struct {
	*Plan
	// introduced is set when the text announced the plan's changes, and inDrift while it lists outside changes.
	introduced, inDrift bool
	// begun is set once the reader has handed the plan over.
	begun bool
	// entries holds each change by its key, and lookalikes the latest by the type and name in its opening line.
	entries    map[evidence.Key]*entry
	lookalikes map[address.Instance]*entry
}

// entry is a change with what it counts for in the summary.
type entry struct {
	*evidence.Resource
	meaning meaning
	// headed is set when a heading gave the whole address.
	headed bool
}

func newDraft(project string) *draft {
	return &draft{
		Plan:       &Plan{Drifted: map[address.Instance][]evidence.Note{}, Project: project},
		entries:    map[evidence.Key]*entry{},
		lookalikes: map[address.Instance]*entry{},
	}
}

func (d *draft) doubt(f flaw, about string) {
	if at := slices.IndexFunc(d.Doubts, func(doubt Doubt) bool { return doubt.flaw == f }); at >= 0 {
		// One block can show the same flaw twice.
		if known := &d.Doubts[at]; known.last != about {
			known.last, known.count = about, known.count+1
		}
		return
	}
	d.Doubts = append(d.Doubts, Doubt{flaw: f, first: about, last: about, count: 1})
}

// holds reports whether the plan already has the change, or one of which it shows only a part.
func (d *draft) holds(change *entry) bool {
	earlier := d.entries[change.Key()]
	if earlier == nil && !change.headed {
		earlier = d.lookalikes[change.Address]
	}
	return earlier != nil && change.repeats(earlier)
}

// repeats reports whether the entry shows no change that the earlier one lacks.
func (e *entry) repeats(earlier *entry) bool {
	if e.Action != earlier.Action {
		return false
	}
	if e.Detail == nil || earlier.Detail == nil {
		return e.Detail == nil
	}
	if earlier.Detail.Fragment && !e.Detail.Fragment {
		return false
	}
	for _, d := range value.Diff(e.Detail.Prior, e.Detail.Planned) {
		samePrior := value.Equal(d.Before, earlier.Detail.Prior.At(d.Path))
		if !samePrior || !value.Equal(d.After, earlier.Detail.Planned.At(d.Path)) {
			return false
		}
	}
	return true
}

func (e *entry) sameID(other *entry) bool {
	id := e.Detail.Prior.ID()
	return id != "" && other.Detail != nil && id == other.Detail.Prior.ID()
}

// addChange lists a change. Of two for one object the later stands, as the later of two plans does.
func (d *draft) addChange(change *entry, opened *opening) {
	if earlier := d.entries[change.Key()]; earlier == nil {
		d.entries[change.Key()] = change
		d.Changes = append(d.Changes, change.Resource)
	} else {
		if !earlier.repeats(change) {
			d.doubt(repeated, string(change.Address))
			// Without headings these may be two instances, and the one that is dropped a real change.
			if !change.headed && change.Detail != nil && !change.sameID(earlier) {
				change.Detail.Fragment = true
			}
		}
		*earlier.Resource = *change.Resource
		change.Resource = earlier.Resource
		*earlier = *change
	}
	if opened != nil {
		d.lookalikes[opened.address] = d.entries[change.Key()]
	}
}

func (d *draft) addDrift(resource *evidence.Resource) {
	if detail := resource.Detail; detail != nil && resource.Action == evidence.Update {
		for _, found := range value.Diff(detail.Prior, detail.Planned) {
			note := evidence.Note{Path: found.Path, Was: found.Before, Now: found.After}
			d.Drifted[resource.Address] = append(d.Drifted[resource.Address], note)
		}
	}
	drift := evidence.StateChange{Kind: evidence.Drifted}
	drift.Address = resource.Address
	drift.Deposed = resource.Deposed
	drift.Detail = resource.Detail
	if resource.Action == evidence.Delete {
		drift.Details().Planned = value.Of(value.Null)
	}
	d.StateChanges = append(d.StateChanges, drift)
}

func (d *draft) addStateChange(kind evidence.StateChangeKind, addr, from address.Instance) {
	d.StateChanges = append(d.StateChanges, evidence.StateChange{Kind: kind, From: from, Resource: evidence.Resource{Address: addr}})
}

// hasAppendix reports whether outputs and actions may be listed below the plan's end.
func (d *draft) hasAppendix() bool { return d.Summarised || d.RefreshOnly }

// check compares the summary with the changes that were listed.
func (d *draft) check(counted Count) {
	d.Summarised = true
	d.Counted = counted
	for _, change := range d.entries {
		d.Listed.include(change.meaning)
	}
	d.Miscounted = d.Counted != d.Listed
}
