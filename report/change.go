package report

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// composer turns one run's findings into changes.
type composer struct {
	run    *evidence.Run
	policy *redact.Policy
	// shifts keeps the advice that all instances of a list share.
	shifts   map[*diagnose.Shift]document.Advice
	sources  sources
	commands commands
	// lineHistory is that of the Options.
	lineHistory func(path string, line int) string
}

func newComposer(run *evidence.Run, policy *redact.Policy) composer {
	return composer{run, policy, map[*diagnose.Shift]document.Advice{}, sourcesOf(run), commandsOf(run, policy), nil}
}

func (c composer) change(f diagnose.Finding) document.Change {
	scope := c.policy.Scope(f.Resource)
	change := document.Change{
		Address:         c.policy.Address(f.Address),
		Unit:            c.policy.Name(cmp.Or(f.Unit, c.run.Unit)),
		Deposed:         f.Deposed,
		Action:          f.Action,
		CreateFirst:     f.CreateFirst,
		Forgets:         f.Forgets,
		Provider:        f.Provider,
		ProviderVersion: c.run.VersionOf(f.Resource),
		Verdict:         f.Verdict,
		Cause:           f.Cause,
		Origin:          f.Origin,
		Stage:           f.Stage,
		Recurring:       f.Recurring,
		Proved:          f.Proved,
		Since:           f.Since,
		CameWith:        f.CameWith,
		Title:           f.Title(),
		Why:             c.withOthers(f.Why, f),
		ProviderFix:     f.ProviderFix(),
		SDK:             sdkOf(f.Resource),
		Drifted:         driftedPaths(scope, f),
		Attributes:      attributes(scope, f.Differences),
	}
	for _, dependency := range f.CausedBy {
		change.CausedBy = append(change.CausedBy, c.policy.Address(dependency))
	}
	for _, step := range f.TargetPath {
		change.TargetPath = append(change.TargetPath, address.Config(c.policy.Address(address.Instance(step))))
	}
	for _, candidate := range f.Candidates {
		call := document.Candidate{Call: candidate.Call, Attributes: attributes(scope, candidate.Differences)}
		change.Candidates = append(change.Candidates, call)
	}
	if f.Detail != nil {
		change.Config = shownConfig(scope, f)
		change.Schema = f.Detail.Schema
	}
	c.sources.locate(change.Attributes, f, scope)
	if made, isMade := c.run.Fixes[f.Key()]; isMade {
		change.Fix = &made
	}
	change.Effect, change.Caution = effect(f), caution(f)
	if f.Verdict.Noise() && f.Detail.StoredBeside().Present() && !f.Detail.Planned.Present() {
		change.Notes = append(change.Notes, "The log does not show what the refresh read, so more may change.")
	}
	if f.FailedApply != "" {
		change.Notes = append(change.Notes, f.FailedApply)
	}
	c.share(&change, f)
	c.addVersions(&change, f)
	c.addLineHistory(&change)
	c.advise(&change, f)
	if c.run.InAcceptanceTest {
		// There is no directory to run a command in, and the reader is the provider's author.
		change.Steps = slices.DeleteFunc(change.Steps, func(step document.Step) bool {
			return step.Command != "" || step.Purpose == document.ToReport
		})
	}
	return change
}

// share notes the cause that a change has in common with others.
func (c composer) share(change *document.Change, f diagnose.Finding) {
	if f.Shared == nil {
		return
	}
	change.SharedKey = f.Shared.Key
	if at := f.Shared.At; at.File != "" {
		change.At = &document.Place{Source: config.Source{File: c.policy.Name(at.File), Line: at.Line}}
	}
}

// addLineHistory says what version control knows of each line that a change names.
func (c composer) addLineHistory(change *document.Change) {
	historyOf := func(source config.Source) string {
		if c.lineHistory == nil || c.sources() == nil {
			return ""
		}
		return c.lineHistory(c.sources().Abs(source.File), source.Line)
	}
	if change.At != nil {
		change.At.History = historyOf(change.At.Source)
		return
	}
	for i, attribute := range change.Attributes {
		if attribute.Source != nil {
			change.Attributes[i].History = historyOf(*attribute.Source)
		}
	}
}

func driftedPaths(scope redact.Scope, f diagnose.Finding) []string {
	var paths []string
	for _, d := range f.Differences {
		if d.Drifted {
			paths = append(paths, scope.Path(d.Path).String())
		}
	}
	// The paths within one secret are one path.
	slices.Sort(paths)
	return slices.Compact(paths)
}

// shownConfig shows each normalisation as the attributes do, so that the rebuilt block reproduces it.
func shownConfig(scope redact.Scope, f diagnose.Finding) value.Value {
	var sides []value.Replacement
	for _, d := range f.Differences {
		if d.Config.Present() && value.Equal(f.Detail.Config.At(d.Path), d.Config) {
			sides = append(sides,
				value.Replacement{Path: d.Path, Value: scope.Side(d.Path, d.Config, normalisationOf(d)).Value})
		}
	}
	return scope.Value(nil, f.Detail.Config).WithAll(sides)
}

func normalisationOf(d diagnose.Difference) redact.Normalisation {
	kind := d.Equivalence.Kind
	return redact.Normalisation{
		Prior: d.Prior, Planned: d.Planned,
		Equivalent: kind != "", BothEmpty: kind == alike.Emptiness, Quantity: kind.Quantity(),
	}
}

func attributes(scope redact.Scope, differences []diagnose.Difference) []document.Attribute {
	list := slices.Grow([]document.Attribute(nil), len(differences))
	listed := map[string]bool{}
	for _, d := range differences {
		side := func(v value.Value) redact.Value { return scope.Side(d.Path, v, normalisationOf(d)) }
		attribute := document.Attribute{
			Path: scope.Path(d.Path), Causing: d.Causing, Forces: d.Forces, Fault: faultOf(d),
			Verdict: d.Verdict, Cause: d.Cause, Description: d.Equivalence.Description,
			Equivalent: d.Equivalence.Kind != "",
			Stored:     side(d.InStateFile), Prior: side(d.Prior), Config: side(d.Config), Planned: side(d.Planned),
		}
		attribute.API = apiValues(scope, d)
		attribute.SchemaChange, attribute.PlannedUnder = d.SchemaChange, d.PlannedUnder
		if d.Unanswered {
			attribute.Planned = redact.Value{}
		}
		// The paths within one secret are one path, which tells nothing of its keys.
		if len(attribute.Path) < len(d.Path) {
			secret := redact.Value{Value: scope.Value(attribute.Path, value.Of(value.Masked))}
			attribute.Stored, attribute.Config, attribute.API = redact.Value{}, redact.Value{}, nil
			attribute.Prior, attribute.Planned = secret, secret
			if listed[attribute.Path.String()] {
				continue
			}
			listed[attribute.Path.String()] = true
		}
		if d.Causing && !scope.IsSecret(d.Path, d.Prior) && !scope.IsSecret(d.Path, d.Planned) {
			attribute.Within = within(scope.Document(), d)
		}
		if attribute.Description == "" && len(attribute.Within) > 0 {
			attribute.Description = "JSON with other content"
		}
		list = append(list, attribute)
	}
	return list
}

// maxWithin bounds the differences that are listed inside one JSON string.
const maxWithin = 50

func within(scope redact.Scope, outer diagnose.Difference) []document.Attribute {
	inside := value.Inside(outer.Prior, outer.Planned)
	var differences []diagnose.Difference
	for _, d := range inside[:min(len(inside), maxWithin)] {
		// A difference of the whole document is the outer one again.
		if len(d.Path) == 0 {
			continue
		}
		equivalence, _ := alike.Compare(d.Before, d.After)
		differences = append(differences,
			diagnose.Difference{Path: d.Path, Prior: d.Before, Planned: d.After, Equivalence: equivalence})
	}
	return attributes(scope, differences)
}
