package report

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report/internal/document"
)

// Verdict says whether a change means anything, as the JSON report names it.
type Verdict string

// The verdicts, from the most harmless to the least.
const (
	Spurious Verdict = "spurious" // proved to be noise
	Suspect  Verdict = "suspect"  // looks like noise, but nothing proves it
	KnockOn  Verdict = "knock-on" // follows from another change
	Unknown  Verdict = "unknown"  // the evidence is too thin to say
	Drift    Verdict = "drift"    // the object was changed outside Terraform
	Real     Verdict = "real"     // the configuration or the command line asks for it
)

// Finding is the verdict on one change, with its cause. It holds no known secret, but its texts may hold any character
// of the log: escape them before they reach a terminal or a page. A text is empty where the evidence does not say.
type Finding struct {
	// Address is the instance's, with any secret in its keys redacted.
	Address string
	// Deposed is the key of a deposed object, and empty for the current one.
	Deposed string
	// Unit is the Terragrunt unit, if there is one.
	Unit string
	// Action is what will happen to the object.
	Action parser.Action
	// Provider is the whole source address, and ProviderVersion the version that planned the change.
	Provider, ProviderVersion string

	// Verdict says whether the change means anything.
	Verdict Verdict
	// Proved is set when the verdict rests on proof: always for Spurious, and never for Suspect or Unknown.
	Proved bool
	// Cause names the rule behind the verdict. docs/causes.md lists them, and later releases add more.
	Cause string
	// Origin says whose doing the change is: "provider", "core", "config", "remote" or "upstream".
	Origin string
	// Stage is the first provider call that made a value differ: "upgrade", "read", "plan" or "apply".
	Stage string
	// CausedBy holds the addresses of the nearest dependencies that change, within the unit.
	CausedBy []string
	// Recurring is set when the change came back after an apply.
	Recurring bool
	// Known is set when Options.Baseline holds the change, or all that causes it.
	Known bool
	// Roots are the paths that cause the change. One that leads into a secret ends there.
	Roots []parser.Path

	// Why gives the evidence for the verdict, Effect says what applying will do, and NextStep what to do about it.
	// They are for people, and their wording may change. Backticks mark inline code.
	Why, Effect, NextStep string
}

// Findings returns a copy of each change's finding, ordered by unit and address.
func (r *Report) Findings() []Finding {
	var findings []Finding
	for _, change := range r.document.Changes {
		findings = append(findings, findingOf(change))
	}
	return findings
}

// Count returns how many findings have one of the verdicts, which is what --fail-on asks.
// It skips known changes, and those that the base revision plans too.
// In a search over versions it counts only the changes that the first bad version brings.
// Drift also matches an object that a refresh-only plan finds changed outside Terraform, and a change with another
// verdict of which an attribute drifted, as when it is edited too.
func (r *Report) Count(verdicts ...Verdict) int {
	changes := r.document.Changes
	if search := r.document.Bisection; search != nil {
		changes = search.Brought()
	}
	count := 0
	if slices.Contains(verdicts, Drift) {
		count = countDrift(r.document.StateChanges)
	}
	for _, change := range changes {
		isNew := !change.Known && change.Since != diagnose.SinceBase
		matchesDrift := change.AlsoDrifted() && slices.Contains(verdicts, Drift)
		if isNew && (matchesDrift || slices.Contains(verdicts, Verdict(change.Verdict))) {
			count++
		}
	}
	return count
}

func findingOf(change document.Change) Finding {
	finding := Finding{
		Address:         string(change.Address),
		Deposed:         change.Deposed,
		Unit:            change.Unit,
		Action:          parser.Action(change.Action),
		Provider:        string(change.Provider),
		ProviderVersion: change.ProviderVersion,
		Verdict:         Verdict(change.Verdict),
		Proved:          change.Proved,
		Cause:           string(change.Cause),
		Origin:          string(change.Origin),
		Stage:           string(change.Stage),
		Recurring:       change.Recurring,
		Known:           change.Known,
		Why:             change.Why,
		Effect:          change.Effect,
		NextStep:        nextStep(&change),
	}
	for _, dependency := range change.CausedBy {
		finding.CausedBy = append(finding.CausedBy, string(dependency))
	}
	for _, attribute := range change.Attributes {
		if attribute.Causing {
			finding.Roots = append(finding.Roots, publicPath(attribute.Path))
		}
	}
	return finding
}

var stepKinds = map[value.StepKind]parser.StepKind{
	value.Attribute: parser.StepAttribute,
	value.Key:       parser.StepKey,
	value.Index:     parser.StepIndex,
	value.SomeIndex: parser.StepSomeIndex,
}

func publicPath(path value.Path) parser.Path {
	public := make(parser.Path, len(path))
	for i, step := range path {
		public[i] = parser.Step{Kind: stepKinds[step.Kind], Name: step.Name, Index: step.Index}
	}
	return public
}
