package repro

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// This file finds the change to reproduce, and refuses those that one resource in a directory cannot show.

// subject is the user's change.
type subject struct {
	*evidence.Resource
	runs    []*evidence.Run
	run     *evidence.Run
	report  *report.Report
	finding report.Finding
	// version planned the change, and olderVersion ran before it, if the evidence knows of an upgrade.
	version, olderVersion string
}

func (s subject) typeName() string { return s.Address.Config().Type() }

func findSubject(runs []parser.Run, wanted string) (subject, error) {
	// Show words the error for an address that is not there, with the closest ones.
	if _, err := report.Show(runs, wanted); err != nil {
		return subject{}, err
	}
	var s subject
	for _, run := range runs {
		s.runs = append(s.runs, evidence.Open(evidence.Handle(run)))
	}
	policy := redact.New(s.runs, false)
	var units []string
	for _, run := range s.runs {
		for _, resource := range run.Resources {
			isNamed := string(resource.Address) == wanted || string(policy.Address(resource.Address)) == wanted
			if isNamed && resource.Action.Changes() && resource.Deposed == "" {
				s.Resource, s.run = resource, run
				units = append(units, policy.Name(cmp.Or(resource.Unit, run.Unit)))
			}
		}
	}
	printed := string(policy.Address(address.Instance(wanted)))
	switch {
	case s.Resource == nil && slices.ContainsFunc(s.runs, func(run *evidence.Run) bool { return run.Incomplete }):
		return subject{}, fmt.Errorf("the plan failed or is cut off before it changes %s; "+
			"`tftrace plan` says why", printed)
	case s.Resource == nil:
		return subject{}, fmt.Errorf("the plan does not change %s, so there is no diff to reproduce", printed)
	case len(units) > 1:
		return subject{}, fmt.Errorf("%s changes in the units %s; "+
			"give the recording of one of them", printed, text.Series(units))
	}
	var err error
	if s.report, err = report.Build(runs, report.Options{}); err != nil {
		return subject{}, err
	}
	for _, finding := range s.report.Findings() {
		if finding.Address == printed && finding.Deposed == "" {
			s.finding = finding
		}
	}
	s.version = s.run.VersionOf(s.Resource)
	s.olderVersion = s.run.PreviousVersion(s.Provider, s.version)
	if err := s.refusal(); err != nil {
		return subject{}, fmt.Errorf("cannot reproduce %s: %w", printed, err)
	}
	return s, nil
}

func (s subject) refusal() error {
	const reportInstead = "`tftrace --format markdown` writes a report without a directory"
	hasValues := s.Detail != nil && !s.Detail.FromPlanText() &&
		s.Detail.Config.Kind == value.Map && s.Detail.Prior.Kind == value.Map && s.Detail.Planned.Kind == value.Map
	switch {
	case s.finding.Verdict == report.KnockOn && len(s.finding.CausedBy) > 0:
		return fmt.Errorf("it only follows from %s; reproduce that change instead", text.Series(s.finding.CausedBy))
	case s.finding.Verdict == report.KnockOn:
		return errors.New("it only follows from another change; reproduce that one instead")
	case s.Action == evidence.Create && s.InState == evidence.Yes:
		return errors.New("the refresh found no object, " +
			"and only the provider's API can show that again; " + reportInstead)
	case !s.Action.Compares():
		return fmt.Errorf("its action is %s, "+
			"and only an update or a replacement has a diff that the provider plans", s.Action)
	case s.Reason == evidence.Tainted || s.Reason == evidence.Requested || s.Reason == evidence.Triggered:
		return errors.New("a taint, -replace or replace_triggered_by asks for the replacement, " +
			"and the provider has no part in that")
	case s.Provider == address.BuiltIn:
		return errors.New("its provider is part of Terraform, and cannot be asked on its own; " + reportInstead)
	case !hasValues:
		return errors.New("the evidence lacks its exact configuration, prior state or planned state; " +
			"leave out FILE to record a plan, or give one that `tftrace plan --save` wrote")
	case s.Detail.Config.Contains(value.Unknown):
		return fmt.Errorf("its configuration leaves %s unknown until apply, which no literal can show; "+
			"look for timestamp(), uuid() or a change in a dependency", text.Series(unknownArguments(s.Detail.Config)))
	case s.version == "":
		return errors.New("the evidence does not say which version of its provider ran; name the lock file with --lock")
	}
	return nil
}

func unknownArguments(config value.Value) []string {
	var names []string
	for i, name := range config.Keys() {
		if config.Items()[i].Contains(value.Unknown) {
			names = append(names, name)
		}
	}
	return names
}

// storedState is the object before any upgrade or refresh. Only a recording holds it, but an earlier plan's prior is
// as good.
func (s subject) storedState() value.Value {
	if s.Detail.Stored.Present() {
		return s.Detail.Stored
	}
	for _, earlier := range slices.Backward(s.run.Earlier) {
		for _, resource := range earlier.Resources {
			if resource.Key() == s.Key() && resource.Detail != nil && !resource.Detail.FromPlanText() {
				return resource.Detail.Prior
			}
		}
	}
	return value.Value{}
}

// markChange says which marks make an update in which no value differs.
func (s subject) markChange(schema *value.Schema) markChange {
	if s.Action != evidence.Update || !value.Equal(conform(schema, s.Detail.Prior), conform(schema, s.Detail.Planned)) {
		return markChange{}
	}
	onlyIn := func(these, those []value.Path) []string {
		var names []string
		for _, path := range these {
			if !slices.ContainsFunc(those, path.Same) {
				names = append(names, attributeAt(schema, path))
			}
		}
		return names
	}
	change := markChange{gained: onlyIn(s.Detail.PlannedMarks, s.Detail.PriorMarks)}
	change.lost = slices.DeleteFunc(onlyIn(s.Detail.PriorMarks, s.Detail.PlannedMarks), func(name string) bool {
		return slices.Contains(change.gained, name)
	})
	if !change.exists() {
		// A plan shows the schema's marks on both sides, even where the state lacks them.
		for _, path := range value.SensitivePaths(schema, s.Detail.Prior) {
			change.gained = append(change.gained, attributeAt(schema, path))
		}
	}
	return change
}

// attributeAt names the argument that a path leads into, with the blocks around it.
func attributeAt(schema *value.Schema, path value.Path) string {
	var names []string
	for _, step := range path {
		if block := schema.NestedBlocks[step.Name]; block != nil {
			names = append(names, step.Name)
			schema = block.Block
		} else if schema.Attributes[step.Name] != nil {
			return strings.Join(append(names, step.Name), ".")
		}
	}
	return strings.Join(names, ".")
}
