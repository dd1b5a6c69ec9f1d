package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// Case is those changes of a finding that have one action and differ at the same paths.
type Case struct {
	// Change is the first of them.
	*Change
	Changes []*Change
	// Mixed is set when their values or their lines differ, so that those of the first are only an example.
	Mixed bool
}

const (
	// mostNames is how many objects, units or sets of values are listed in full. Of more, fewNames are.
	mostNames = 5
	fewNames  = 3
	// mostPaths is how many paths a list names.
	mostPaths = 6
)

type caseKey struct {
	action         evidence.Action
	destroys       bool
	since          diagnose.Since
	paths, caution string
}

func caseKeyOf(c *Change) caseKey {
	return caseKey{c.Action, c.Destroys(), c.Since, strings.Join(causingPaths(c), " "), c.Caution}
}

func casesOf(changes []*Change) []Case {
	var cases []Case
	for _, alike := range groups(changes, caseKeyOf) {
		whole := Case{Change: alike[0], Changes: alike, Mixed: true}
		if parts := whole.ByValues(); len(parts) <= mostNames {
			cases = append(cases, parts...)
		} else {
			cases = append(cases, whole)
		}
	}
	slices.SortStableFunc(cases, DestroyingFirst)
	return cases
}

// DestroyingFirst orders cases.
func DestroyingFirst(a, b Case) int { return trueFirst(a.Destroys(), b.Destroys()) }

// ByValues splits a case into cases that are not Mixed.
func (c Case) ByValues() []Case {
	if !c.Mixed || len(c.Changes) == 1 {
		return []Case{{Change: c.Change, Changes: c.Changes}}
	}
	var cases []Case
	for _, equal := range groups(c.Changes, shownValues) {
		cases = append(cases, Case{Change: equal[0], Changes: equal})
	}
	return cases
}

func shownValues(c *Change) string {
	var shown strings.Builder
	for _, d := range c.Differences() {
		shown.WriteString(d.Name + d.Location() + Literal(d.Prior) + Literal(d.Planned))
	}
	return shown.String()
}

// Names lists the case's objects, or unless all are wanted a few, and counts the changes that it leaves out.
// An address that several units have stands once.
func (c Case) Names(all bool) (names []string, more int) {
	objects := groups(c.Changes, ObjectName)
	for i, inUnits := range objects {
		if i >= fewNames && len(objects) > mostNames && !all {
			more += len(inUnits)
			continue
		}
		units := make([]string, len(inUnits))
		for j, change := range inUnits {
			units[j] = change.Unit
		}
		if !all {
			units = aFew(units)
		}
		if name := ObjectName(inUnits[0]); len(inUnits) > 1 && units[0] != "" {
			names = append(names, name+" in units "+text.Series(units))
		} else {
			names = append(names, InUnit(name, units[0]))
		}
	}
	return names, more
}

// Subject gives the Names as one phrase.
func (c Case) Subject(all bool) string {
	names, more := c.Names(all)
	if more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

// ObjectName tells an object from the others of its unit.
func ObjectName(c *Change) string {
	if c.Deposed != "" {
		return fmt.Sprintf("%s (deposed %s)", c.Address, c.Deposed)
	}
	return string(c.Address)
}

// Paths lists the attributes that cause the change, and says which force its replacement.
func (c Case) Paths() string {
	var forcing, others []string
	for _, attribute := range shownAttributes(c.relevantAttributes()) {
		if attribute.Forces {
			forcing = append(forcing, attribute.Path.String()+" (forces replacement)")
		} else {
			others = append(others, attribute.Path.String())
		}
	}
	return strings.Join(atMost(append(forcing, others...), mostPaths), ", ")
}

// HasValues reports whether the evidence holds a value of any causing attribute.
func (c Case) HasValues() bool { return slices.ContainsFunc(c.Differences(), Difference.HasValues) }

// Calls returns the provider calls that belong to the case's changes, but to no one of them for certain.
func (c Case) Calls() []Candidate {
	var calls []Candidate
	seen := map[string]bool{}
	for _, change := range c.Changes {
		for _, candidate := range change.Candidates {
			if !seen[candidate.Call] && len(candidate.Attributes) > 0 {
				seen[candidate.Call] = true
				calls = append(calls, candidate)
			}
		}
	}
	return calls
}

// UnmatchedSentence introduces a case's Calls.
func UnmatchedSentence(calls int) string {
	return text.Count(calls, "provider call") + " that the evidence cannot match to one address:"
}

// CountChanges counts the changes of some cases, and those of them that destroy an object.
func CountChanges(cases []Case) (all, destroying int) {
	for _, c := range cases {
		all += len(c.Changes)
		if c.Destroys() {
			destroying += len(c.Changes)
		}
	}
	return all, destroying
}

// atMost counts the names past a bound in place of listing them.
func atMost(names []string, bound int) []string {
	if len(names) <= bound {
		return names
	}
	return append(names[:bound:bound], fmt.Sprintf("%d more", len(names)-bound))
}

// aFew keeps a short list whole, and counts most of a long one.
func aFew(names []string) []string {
	if len(names) <= mostNames {
		return names
	}
	return atMost(names, fewNames)
}
