package diagnose

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// SideEffects are what applying a change does to other objects.
type SideEffects struct {
	// Triggers says whether the change fires another resource's replace_triggered_by.
	Triggers evidence.Tristate
	// DestroysOthers is set when a knock-on change, direct or indirect, destroys its object.
	DestroysOthers bool
}

// ApplyIsContained reports whether applying the change is known to destroy nothing, trigger nothing and invoke nothing.
func (f Finding) ApplyIsContained() bool {
	destroys := f.Action == evidence.Replace || f.Action == evidence.Delete
	return !destroys && f.SideEffects == SideEffects{Triggers: evidence.No} && len(f.Invokes) == 0
}

type object struct {
	unit    string
	address address.Instance
}

func (p *plan) findSideEffects(findings []Finding) {
	byAddress := map[object]*Finding{}
	for i := range findings {
		byAddress[object{findings[i].Unit, findings[i].Address}] = &findings[i]
	}
	// A plan that is cut off may lack the replacement.
	anyMayTrigger := p.Incomplete
	suspected := map[*Finding]bool{}
	for _, f := range findings {
		if f.Action != evidence.Replace {
			continue
		}
		if f.Reason != evidence.Triggered {
			markDestroying(byAddress, f.Unit, f.CausedBy)
			continue
		}
		// Core names only the first trigger that fires, and the graph does not tell a trigger from any other reference.
		referred := p.changeOf(f.Resource).dependencies(nil)
		anyMayTrigger = anyMayTrigger || (len(referred) == 0 && f.Trigger == "")
		for _, resource := range referred {
			suspected[byAddress[object{resource.Unit, resource.Address}]] = true
		}
		for _, trigger := range p.namedTriggers(f.Resource) {
			cause := byAddress[object{trigger.Unit, trigger.Address}]
			cause.SideEffects.Triggers = evidence.Yes
			markDestroying(byAddress, f.Unit, cause.CausedBy)
		}
	}
	for i := range findings {
		f := &findings[i]
		mayTrigger := f.Action.Compares() && f.Reason != evidence.Triggered && (anyMayTrigger || suspected[f])
		if f.SideEffects.Triggers != evidence.Yes && !mayTrigger {
			f.SideEffects.Triggers = evidence.No
		}
	}
}

// markDestroying marks the causes of a change that destroys, and their causes in turn.
func markDestroying(byAddress map[object]*Finding, unit string, causes []address.Instance) {
	for _, dependency := range causes {
		if cause := byAddress[object{unit, dependency}]; cause != nil && !cause.SideEffects.DestroysOthers {
			cause.SideEffects.DestroysOthers = true
			markDestroying(byAddress, unit, cause.CausedBy)
		}
	}
}
