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
	// OldLayout is set when it lists a resource as Terraform did before 0.12, which is not read.
	OldLayout bool
	// Summarised is set when it has a `Plan:` line, and Miscounted when that line's figures, Counted, are not those
	// Listed.
	Summarised, Miscounted bool
	Counted, Listed        Count
	// Skipped counts the resources that were too long or too deeply nested to read.
	Skipped int
	// Problems name what could not be read for sure.
	Problems []Problem
}

// Unnamed stands for the address of attributes that were pasted without their resource. No real address has brackets.
const Unnamed address.Instance = "(unnamed).resource"

// Problem is one defect of the text, with the resources that have it.
type Problem struct {
	problemKind problemKind
	first, last string
	count       int
}

// problemKind is the format string of a warning, whose %s names the resources.
type problemKind string

const (
	unlistedHeading problemKind = "tftrace does not know the heading of %s, so the sign before the resource gave the " +
		"action. A newer tftrace may know it."
	noHeading problemKind = "The text has no heading for %s, so the address may lack a module or an index."
	noAddress problemKind = "The text holds attributes without their resource, which are listed as %s. " +
		"They may lie within a block."
	cutShort problemKind = "The text of %s is cut short, or has lines that cannot be read. " +
		"What is missing may be a real change."
	shortened problemKind = "Lines were left out of %s. The verdict is only of the lines that are there."
	redacted  problemKind = "Values of %s were redacted or altered, and cannot be compared."
	repeated  problemKind = "The text shows %s more than once, with other values. Only the last is reported."
	deferred  problemKind = "This is a partial plan, which leaves %s to a later one."
)

// Warning returns the problem as a sentence or two.
func (d Problem) Warning() string {
	named := d.first
	if d.count > 1 {
		named = fmt.Sprintf("%s and %d more", d.first, d.count-1)
	}
	return fmt.Sprintf(string(d.problemKind), named)
}

// draft is a plan that is being read.
type draft struct {
	*Plan
	// introduced is set when the text announced the plan's changes, and inDrift while it lists outside changes.
	introduced, inDrift bool
	// begun is set once the reader has handed the plan over.
	begun bool
	// entries holds each change by its key, and byTypeAndName the latest by the type and name in its opening line.
	entries       map[evidence.Key]*entry
	byTypeAndName map[address.Instance]*entry
}

// entry is a change with what it counts for in the summary.
type entry struct {
	*evidence.Resource
	effect effect
	// headed is set when a heading gave the whole address.
	headed bool
}

func newDraft(project string) *draft {
	return &draft{
		Plan:          &Plan{Drifted: map[address.Instance][]evidence.Note{}, Project: project},
		entries:       map[evidence.Key]*entry{},
		byTypeAndName: map[address.Instance]*entry{},
	}
}

func (d *draft) problem(f problemKind, about string) {
	if at := slices.IndexFunc(d.Problems, func(problem Problem) bool { return problem.problemKind == f }); at >= 0 {
		// One block can show the same problem twice.
		if known := &d.Problems[at]; known.last != about {
			known.last, known.count = about, known.count+1
		}
		return
	}
	d.Problems = append(d.Problems, Problem{problemKind: f, first: about, last: about, count: 1})
}

// holds reports whether the plan already has the change, or one of which it shows only a part.
func (d *draft) holds(change *entry) bool {
	earlier := d.entries[change.Key()]
	if earlier == nil && !change.headed {
		earlier = d.byTypeAndName[change.Address]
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
			d.problem(repeated, string(change.Address))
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
		d.byTypeAndName[opened.address] = d.entries[change.Key()]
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
	d.StateChanges = append(d.StateChanges, evidence.StateChange{Kind: kind, From: from,
		Resource: evidence.Resource{Address: addr}})
}

// mayListOutputsBelow reports whether outputs and actions may be listed below the plan's end.
func (d *draft) mayListOutputsBelow() bool { return d.Summarised || d.RefreshOnly }

// check compares the summary with the changes that were listed.
func (d *draft) check(counted Count) {
	d.Summarised = true
	d.Counted = counted
	for _, change := range d.entries {
		d.Listed.include(change.effect)
	}
	d.Miscounted = d.Counted != d.Listed
}
