package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file classifies a change without values by the last apply. Core warns when a legacy SDK provider stores another
// value than it planned, such as `.ttl: was 25, but now 60`, and the next plan then asks for the first again.

// byApplyWarnings leaves the finding as it is unless a warning accounts for the change.
func (c change) byApplyWarnings(finding Finding) Finding {
	notes := c.causingNotes()
	if len(notes) == 0 {
		return finding
	}
	var causing []Difference
	for _, note := range notes {
		d := Difference{Path: note.Path, Causing: true, InStateFile: note.Now, recurring: true}
		d.blanked = note.Sensitive || blanks(note.Now, note.Was)
		d.Result = notHonoured.label(suspect(AtApply, ownValuesUnseen).as(&storedOtherwise))
		if isAddition(note) {
			d.Result = apiDefault.label(suspect(AtApply, ownValuesUnseen).as(&storedMore))
		}
		causing = append(causing, d)
	}
	return Finding{Result: causing[0].Result, Recurring: true, Differences: append(causing, finding.Differences...)}
}

const ownValuesUnseen = "Terraform warned of it during that apply. This plan's own values are not in the evidence."

// A warning does not say whether the API or the provider made the value.
var (
	storedOtherwise = variant{
		Title: "the last apply stored another value than it planned", Advice: notHonoured.Advice,
		Remedy: notHonoured.Remedy,
	}
	storedMore = variant{
		Title: "the last apply stored more than it planned", Advice: apiDefault.Advice, Remedy: apiDefault.Remedy,
	}
)

// causingNotes returns the warnings that may bring the change. Those that show a planned value to be lost are the
// surest: a block that appears may be one that the provider computes, and a secret may only have gone from null to "".
func (c change) causingNotes() []evidence.Note {
	if c.clean().wasClean() {
		return nil
	}
	var lost, others []evidence.Note
	for _, note := range c.lastApply().ApplyNotes {
		bothShown := note.Was.Present() && note.Now.Present()
		switch {
		case len(note.Path) == 0 || c.isNowWrittenAsStored(note):
		case bothShown && setsNothing(note.Was) && setsNothing(note.Now):
		case bothShown && !isAddition(note), note.Resized.Now < note.Resized.Was, note.Now.Kind == value.Missing:
			lost = append(lost, note)
		case isAddition(note) || note.Sensitive || note.OtherElements:
			others = append(others, note)
		}
	}
	if len(lost) > 0 || len(c.dependencies(nil)) > 0 {
		return inOrderOfPaths(lost)
	}
	return inOrderOfPaths(others)
}

func isAddition(note evidence.Note) bool {
	return note.Was.Unset() || note.Resized.Now > note.Resized.Was
}

// isNowWrittenAsStored reports whether the configuration has since been given the value that the apply stored.
func (c change) isNowWrittenAsStored(note evidence.Note) bool {
	beside := c.detail.Directory
	return beside != nil && note.Now.Scalar() && value.Equal(beside.Written.At(note.Path), note.Now)
}

// inOrderOfPaths gives each path once, since core lists its problems in no stable order.
func inOrderOfPaths(notes []evidence.Note) []evidence.Note {
	slices.SortStableFunc(notes, func(a, b evidence.Note) int {
		return strings.Compare(a.Path.String(), b.Path.String())
	})
	return slices.CompactFunc(notes, func(a, b evidence.Note) bool { return a.Path.Same(b.Path) })
}
