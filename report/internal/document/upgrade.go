package document

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
)

// This file has the words that say whether an upgrade is safe to merge.

// Upgrade is what the providers that differ from a base revision's do, in the whole plan.
type Upgrade struct {
	// Versions names each of those providers: "aws 5.100.0 → 6.46.0". It is empty where none differs.
	Versions []string
	// Destroyed are objects, and Changed are values that the configuration sets.
	Destroyed, Changed Affected
	// Partial is set when some objects were not compared, as under -target.
	Partial bool
}

// Affected names what an upgrade affects, as inline code.
type Affected struct{ Surely, Perhaps []string }

// Deprecation is one of Terraform's warnings, with every place that it is given for.
type Deprecation struct {
	Summary, Detail string
	Places          []string
}

// Decision says what the upgrade destroys, and whether it changes a value that the user set. It is empty without one.
func (u Upgrade) Decision() string {
	if len(u.Versions) == 0 {
		return ""
	}
	destroys := u.Destroyed.clause("destroys", "may destroy", "object", "", "destroys nothing")
	changes := u.Changed.clause("changes", "may change", "value", " that you set", "changes no value that you set")
	sentence := "The upgrade of " + text.Series(aFew(u.Versions)) + " " + destroys + ", and " + changes + "."
	if u.Partial {
		sentence += " Only a part of the configuration was compared."
	}
	return sentence
}

func (a Affected) clause(surely, perhaps, noun, qualifier, otherwise string) string {
	part := func(verb string, names []string) string {
		if len(names) == 0 {
			return ""
		}
		return verb + " " + text.Count(len(names), noun) + qualifier + " (" + strings.Join(aFew(names), ", ") + ")"
	}
	if len(a.Surely)+len(a.Perhaps) == 0 {
		return otherwise
	}
	return text.Join(" and ", part(surely, a.Surely), part(perhaps, a.Perhaps))
}

// CasesSince returns the cases that came with one thing, with what destroys first. Of those that are known, or that
// the base plans too, it keeps only what destroys.
func CasesSince(findings []Finding, since diagnose.Since) []Case {
	var cases []Case
	for _, f := range findings {
		cases = append(append(cases, f.Cases...), f.Followers...)
	}
	cases = slices.DeleteFunc(cases, func(c Case) bool {
		isOld := c.Known || c.Since == diagnose.SinceBase
		return c.Since != since || (isOld && !c.Destroys())
	})
	slices.SortStableFunc(cases, DestroyingFirst)
	return cases
}

// Sentence gives the warning on one line.
func (d Deprecation) Sentence() string {
	return strings.Join(strings.Fields(text.Join(": ", d.Summary, d.Detail)), " ")
}

// Where lists a few of the warning's places.
func (d Deprecation) Where() []string { return aFew(d.Places) }

// StateSentence says what a plan with changes does to the state alone, or is empty.
func (o *Outline) StateSentence() string {
	if len(o.Changes) == 0 || len(o.StateChanges) == 0 {
		return ""
	}
	return "The plan also " + o.stateDeeds() + "."
}

// MayBeBug reports whether a change is worth a bug report. Any correct provider plans a new attribute that it had
// no chance to read.
func (c *Change) MayBeBug() bool {
	return c.Origin == diagnose.ByProvider && c.Cause != diagnose.NotRefreshed
}
