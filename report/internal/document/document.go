// Package document is a finished report: diagnosed and redacted, but not yet laid out.
//
// It holds no secret. Its addresses, keys, values and sentences may still hold any character,
// so every renderer escapes them.
package document

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

// Report is the answer for one plan, or for one plan of each Terragrunt unit.
type Report struct {
	// Plans is never empty.
	Plans    []Plan
	Evidence []evidence.Source
	// Files are those that were read because a log names them.
	Files     []evidence.UsedFile
	Providers []Provider
	// Changes are ordered by unit, then address.
	Changes []Change
	// StateChanges are what the plan does besides changing objects.
	StateChanges []StateChange
	// UnplannedDrift are the outside changes that an ordinary plan leaves as they are. --fail-on does not count them.
	UnplannedDrift []StateChange
	// Rejections are the objects for which an apply blamed a provider. ApplyOnly is set where its plan is missing.
	Rejections []Rejection
	ApplyOnly  bool
	// Only is the name given to --provider, and Omitted counts the changes that it left out.
	Only    string
	Omitted int
	// Warnings are ours, and Errors are Terraform's own words.
	Warnings, Errors []string
	// Incomplete is set when the plan failed or is cut off. Such a report never says "no changes".
	Incomplete bool
	// Excerpt is set when the input was only part of a plan, which may have more changes.
	Excerpt bool
	// Unedited is the user's word, given with --unedited, that the configuration is as it was last applied.
	Unedited bool
	// Base is set when a base revision was planned too.
	Base *Base
	// Upgrade is empty unless that revision has other provider versions.
	Upgrade      Upgrade
	Deprecations []Deprecation
	// Gone names the entries of the baseline that match no change.
	Gone []string
	// Baseline is the updated baseline, if one was asked for. No report shows it.
	Baseline []BaselineEntry
	// Recipes end a report made from thin evidence: each is a way to get the states.
	Recipes   []Advice
	Bisection *Bisection
}

// Base is the revision given to --base.
type Base struct{ Ref string }

// StateChange is something that a plan does without changing a remote object's arguments.
type StateChange struct {
	Kind evidence.StateChangeKind
	// Address is a resource instance's, an output's (output.NAME) or an action's.
	Address, Unit string
	// From is the address before a move.
	From string
	// Attributes are the paths that drifted. One with an empty path is a whole value: an output, or an object that is
	// gone.
	Attributes []Attribute
	// Explanations say why some of its drift is no outside change, and Explained is set if they cover all of it.
	// Known is set if the baseline has the rest.
	Explanations     []diagnose.Explanation
	Explained, Known bool
}

// IsOutsideChange reports whether it is drift that somebody may have made.
func (c StateChange) IsOutsideChange() bool { return c.Kind == evidence.Drifted && !c.Explained }

// IsNewDrift reports whether --fail-on counts it.
func (c StateChange) IsNewDrift() bool { return c.IsOutsideChange() && !c.Known }

// Plan says which run of the input was chosen.
type Plan struct {
	Unit string
	Tool evidence.Tool
	// PreviousVersion is the tool's version in the earlier plan, where that was another.
	PreviousVersion string
	Platform        string
	Command         string
	// Position counts all runs of the input, from 1 to Total.
	Position, Total int
}

// Provider is one provider of one unit. An empty version is not known.
type Provider struct {
	Address address.Provider
	Unit    string
	// Version is what ran, else what is locked. Previous is set only where it was another.
	Version, Locked, Previous string
	Overridden                bool
}

// Advice is a sentence, and perhaps something to copy.
type Advice struct {
	// Text marks its inline code with backticks, and only that.
	Text string
	// Command is a line for a shell, and HCL is a block for the configuration.
	Command, HCL string
	Links        Links
}

// Step is advice that often serves several causes, so that a report gives it once, after them all.
type Step struct {
	Purpose Purpose
	// Advice completes the sentence: "To confirm it, " and then its Text.
	Advice
	// Provider is set for a step that leads to that provider's releases and issues.
	Provider address.Provider
}

// Purpose opens the sentence of a Step.
type Purpose string

// The purposes. A change has at most one step for each.
const (
	ToPatch   Purpose = "To get a verified patch for"
	ToConfirm Purpose = "To confirm"
	ToReport  Purpose = "To report"
)

// Explanation is what a change is if nobody edited the configuration or touched the object.
type Explanation struct {
	Cause  diagnose.Cause
	Origin diagnose.Origin
	Title  string
	Next   Advice
	// Short replaces Next in a short report, unless it is empty.
	Short string
}

// Change is one object's planned change.
type Change struct {
	Address       address.Instance
	Unit, Deposed string
	Action        evidence.Action
	// Forgets is set for a replacement that does not destroy the old object.
	Forgets         bool
	CreateFirst     bool
	Provider        address.Provider
	ProviderVersion string

	Verdict diagnose.Verdict
	Cause   diagnose.Cause
	Origin  diagnose.Origin
	Stage   diagnose.Stage
	// Proved is set when the verdict rests on proof: always for Spurious, never for Suspect or Unknown.
	Proved bool
	// Since is set under --base, and Known when the baseline holds the change.
	Since diagnose.Since
	Known bool
	// CausedBy holds the nearest dependencies that change, within the unit.
	CausedBy  []address.Instance
	Recurring bool
	// CameWith is set when the change was not planned before a version changed.
	CameWith *diagnose.Upgrade
	// Bisected is set when a search has named that version. PlannedUnder is an earlier one that planned the change too.
	Bisected     bool
	PlannedUnder string
	// TargetPath leads from a -target to this change, which lies outside the targets.
	TargetPath []address.Config

	// Title is the cause in a few words, Why the evidence for the verdict, and Effect what applying will do.
	// They name no address of this change, so equal findings have equal sentences. Backticks mark inline code.
	Title, Why, Effect string
	// Caution is the part of Effect that the action does not tell, such as a trigger that fires.
	Caution string
	// Notes are facts that every layout shows beside the cause, however short it is.
	Notes []string
	// Next is the one fix. LastResort hides the change, and is set only where Next is a better way.
	Next, LastResort Advice
	Steps            []Step
	// Otherwise is set for unknown, and for an unproved real or drift, where noise would look the same.
	Otherwise *Explanation
	// SharedKey is equal for changes that have one cause outside their own attributes, which is written At a place.
	// AdviceKey is equal for changes whose advice differs only in paths and values. Neither is for printing.
	SharedKey, AdviceKey string
	At                   *Place
	// ProviderFix is set for a change that is attributed to the provider, and SDK where the evidence shows it.
	ProviderFix diagnose.ProviderFix
	SDK         SDK
	// Repro is the command that reproduces a provider's fault, where one can.
	Repro string
	// Fix is set by `tftrace fix`.
	Fix *evidence.Fix

	// Attributes holds the causing attributes first.
	Attributes []Attribute
	// Drifted are the causing attributes that were changed outside Terraform, whatever the verdict.
	Drifted []string
	// Candidates are the calls of which one is this change's. Siblings share them, so show each Call once.
	Candidates []Candidate
	// Config is the resource's configuration, or absent. Only a recording has its Schema.
	Config value.Value
	Schema *value.Schema
}

// AlsoDrifted reports whether the change has drift that its verdict does not name.
func (c Change) AlsoDrifted() bool { return len(c.Drifted) > 0 && c.Verdict != diagnose.Drift }

// Destroys reports whether applying the change destroys an object.
func (c Change) Destroys() bool {
	return c.Action == evidence.Delete || (c.Action == evidence.Replace && !c.Forgets)
}

// Place is a line of the configuration.
type Place struct {
	config.Source
	// History is what git knows of the line, such as "uncommitted". It proves nothing: people apply before they commit.
	History string
}

// Candidate is a provider call that could not be matched to one address.
type Candidate struct {
	Call       string
	Attributes []Attribute
}

// Attribute is one path at which a change's states differ.
type Attribute struct {
	Path value.Path
	// Causing is set for a path that causes the change, and Forces for one that forces the replacement.
	Causing, Forces bool
	// Verdict and Cause are set for causing attributes.
	Verdict diagnose.Verdict
	Cause   diagnose.Cause
	// Fault is set for a causing attribute that is attributed to the provider.
	Fault *Fault
	// Source is set for a causing attribute whose configuration is available.
	Source *config.Source
	// History is that of the Source, as in a Place.
	History string
	// Description says how the values differ without showing them: "differs in letter case".
	Description string
	// SchemaChange is what the provider's version changed about a causing attribute. PlannedUnder is an earlier version
	// that planned this difference, though not the whole change.
	SchemaChange diagnose.SchemaChange
	PlannedUnder string
	// Equivalent is set where prior and planned look like one value in two formats.
	Equivalent                     bool
	Stored, Prior, Config, Planned redact.Value
	// API is nil unless a logged request or response holds the attribute.
	API *APIValues
	// Within holds the differences inside a JSON string, with paths that start at the document.
	Within []Attribute
}

// Bisection is the result of `tftrace bisect`. The rest of its Report is the first bad version's plan.
type Bisection struct {
	Provider address.Provider
	// Trials are in version order.
	Trials                           []Trial
	Untried                          []string
	FirstBad, CleanAgain, Constraint string
	// Init is the command that installs a pinned version.
	Init  string
	Notes []string
}

// Trial is one plan with one version.
type Trial struct {
	Version string
	Result  evidence.TrialResult
	// Reason is Terraform's reason for an error.
	Reason string
	// Changes are those beyond the baseline's.
	Changes []Change
	Ended   []Ending
}

// States is the result of `tftrace show`: one object at each stage of the plan.
type States struct {
	Address         address.Instance
	Unit, Deposed   string
	Action          evidence.Action
	Provider        address.Provider
	ProviderVersion string
	// A state that the evidence does not hold is absent.
	Stored, Prior, Config, Proposed, Planned value.Value
	// Sent and Answered are as in APIValues, and have only some of the attributes.
	Sent, Answered value.Value
	// Changed are the paths at which prior and planned differ, redacted ones too.
	Changed []value.Path
	// Notes say what is missing, and Recipes how to get it.
	Notes   []string
	Recipes []Advice
}
