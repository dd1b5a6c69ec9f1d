package parser

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser/internal/planjson"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

const showJSON = "write it with `terraform plan -out=tfplan`, in the run that writes the log, and then `terraform show -json tfplan`"

// addPlanFile gives the plan JSON to the one plan whose changes it has.
func addPlanFile(plans []plan, path string) error {
	if path == "" {
		return nil
	}
	content, err := text.ReadFile(path, planjson.MaxSize)
	if err != nil {
		return fmt.Errorf("cannot read the plan JSON: %w", err)
	}
	parsed, err := planjson.Parse(content)
	if err != nil {
		return fmt.Errorf("%s is no plan JSON: %w; %s", path, err, showJSON)
	}
	fitting := slices.DeleteFunc(slices.Clone(plans), func(p plan) bool { return disagreement(p.Run, parsed.Resources, true) != "" })
	switch len(fitting) {
	case 0:
		return otherPlan(path, disagreement(plans[0].Run, parsed.Resources, true))
	case 1:
		if object := printedOtherwise(fitting[0].Run, parsed.Resources); object != "" {
			return otherPlan(path, fmt.Sprintf("its values for %s are not those of the printed plan", object.Config()))
		}
		doubtIfMadeApart(fitting[0].Run, parsed)
		addPlanJSON(fitting[0].Run, parsed)
		return nil
	default:
		return fmt.Errorf("%s fits %d units of the log alike; give it with the log of its own unit alone", path, len(fitting))
	}
}

func otherPlan(path, sign string) error {
	return fmt.Errorf("%s is of another plan than the log: %s; %s", path, sign, showJSON)
}

func addPlanJSON(run *tracelog.Run, parsed *planjson.Plan) {
	run.Add(evidence.PlanJSON)
	run.Secrets = append(run.Secrets, parsed.Secrets...)
	for _, object := range adopt(run, parsed.Resources, true) {
		// Since 0.15.4 the JSON lists every object that the refresh changed.
		if detail := object.Detail; run.Since("0.15.4") && object.Action != evidence.Create && !object.Imported {
			detail.Upgraded = detail.Upgraded.Or(detail.Prior)
		}
	}
}

// addRecording takes what `tftrace plan` stored beside the calls.
func addRecording(run *tracelog.Run) {
	stored := run.Recording
	if stored == nil {
		return
	}
	run.Add(evidence.Recording)
	run.Platform = stored.Platform
	for _, recorded := range stored.Providers {
		if provider := run.Providers[recorded.Address]; provider != nil {
			provider.Ran, provider.Locked = cmp.Or(recorded.Ran, provider.Ran), recorded.Locked
			// Core takes the recorder's own proxy for an override.
			provider.Overridden = provider.Overridden && recorded.Ran == ""
		}
	}
	if len(stored.Failures) > 0 {
		run.Errors = stored.Failures
	}
	run.Warnings, run.Finished = append(run.Warnings, stored.Notices...), run.Finished && stored.Ended
	if len(stored.Plan) > 0 && stored.Ended {
		if parsed, err := planjson.Parse(stored.Plan); err == nil && disagreement(run, parsed.Resources, true) == "" {
			addPlanJSON(run, parsed)
		} else {
			stored.Damaged = true
		}
	}
	if stored.Damaged {
		run.Warn("Some of the recording is damaged, and was left out.")
	}
}

// disagreement names one change that the run and the list do not share, or returns "".
// A list that is not whole may lack some of the run's changes.
func disagreement(run *tracelog.Run, list []*evidence.Resource, whole bool) string {
	logged := map[evidence.Key]evidence.Action{}
	for _, object := range run.Objects {
		if object.Action.Changes() {
			logged[object.Key()] = object.Action
		}
	}
	for _, resource := range list {
		action, found := logged[resource.Key()]
		delete(logged, resource.Key())
		switch {
		case resource.Action == evidence.Delete && resource.Address.Config().IsData():
		case !found && resource.Action.Changes() && run.Finished && !run.Headless:
			return fmt.Sprintf("it would %s %s, which the log does not change", resource.Action, resource.Address)
		case found && action != resource.Action && !run.Recovered:
			return fmt.Sprintf("its action for %s is %s, and the log's is %s", resource.Address, resource.Action, action)
		}
	}
	for _, object := range run.Objects {
		if action, lacking := logged[object.Key()]; lacking && whole {
			return fmt.Sprintf("it lacks the log's %s of %s", action, object.Address)
		}
	}
	return ""
}

// adopt takes the list's actions, reasons and values, and returns the objects that it names.
// A whole list also overrules the changes that it does not have.
func adopt(run *tracelog.Run, list []*evidence.Resource, whole bool) []*tracelog.Object {
	objects := map[evidence.Key]*tracelog.Object{}
	for _, object := range run.Objects {
		if objects[object.Key()] = object; whole && object.Action.Changes() {
			object.Action = evidence.NoOp
		}
	}
	var named []*tracelog.Object
	for _, resource := range list {
		if resource.Action == evidence.Delete && resource.Address.Config().IsData() {
			continue
		}
		object := objects[resource.Key()]
		if object == nil {
			object = &tracelog.Object{Resource: evidence.Resource{Address: resource.Address, Deposed: resource.Deposed, Provider: run.ProviderOf(resource.Address)}}
			objects[resource.Key()], run.Objects = object, append(run.Objects, object)
		}
		object.Action, object.CreateFirst, object.Detail = resource.Action, object.CreateFirst || resource.CreateFirst, resource.Detail
		object.Reason, object.InState = cmp.Or(resource.Reason, object.Reason), cmp.Or(resource.InState, object.InState)
		object.Provider, object.Imported = cmp.Or(object.Provider, resource.Provider), object.Imported || resource.Imported
		if len(resource.Invokes) > 0 {
			object.Invokes = resource.Invokes
		}
		if object.Provider != "" {
			run.Provider(object.Provider)
		}
		named = append(named, object)
	}
	return named
}
