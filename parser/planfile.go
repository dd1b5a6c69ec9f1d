package parser

import (
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser/internal/planjson"
)

const showJSON = "write it with `terraform plan -out=tfplan`, in the run that writes the log, and then `terraform " +
	"show -json tfplan`"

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
	difference := func(p plan) string { return actionMismatch(p.merged, parsed.Resources, true) }
	fitting := slices.DeleteFunc(slices.Clone(plans), func(p plan) bool { return difference(p) != "" })
	if slices.ContainsFunc(fitting, func(p plan) bool { return !p.earlier }) {
		fitting = slices.DeleteFunc(fitting, func(p plan) bool { return p.earlier })
	}
	switch len(fitting) {
	case 0:
		return errOtherPlan(path, difference(plans[0]))
	case 1:
		if mismatch := fitting[0].addNamedPlanJSON(parsed); mismatch != "" {
			return errOtherPlan(path, mismatch)
		}
		return nil
	default:
		return fmt.Errorf("%s fits %d units of the log alike; give it with the log of its own unit alone", path,
			len(fitting))
	}
}

func errOtherPlan(path, mismatch string) error {
	return fmt.Errorf("%s is of another plan than the log: %s; %s", path, mismatch, showJSON)
}
