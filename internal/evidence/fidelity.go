package evidence

// Fidelity says how far a resource's prior and planned states can be trusted. Only Exact states prove anything,
// so the states of a reader that sets no Fidelity are shown and classified, and are never proof.
type Fidelity uint8

// The fidelities.
const (
	// Unverified states come from a reader that does not say that they are exact.
	Unverified Fidelity = iota
	// Printed states come from the plan text, which leaves attributes out and prints "" and null alike.
	Printed
	// Inferred states had a lost side filled in, such as a prior taken from the read before. Core may have changed it
	// since.
	Inferred
	// Mismatched states come from a plan JSON that may be of another plan than the log.
	Mismatched
	// Exact states are those that core planned with.
	Exact
)

// FromPlanText reports whether Prior and Planned were read from the printed plan.
func (s *States) FromPlanText() bool { return s.Fidelity == Printed }

// IsExact reports whether Prior and Planned can be proof.
func (s *States) IsExact() bool { return s.Fidelity == Exact }

// MayHideSecretChange reports whether a sensitive value may differ though it reads the same in Prior and Planned, as in
// HCP Terraform's redacted JSON.
func (d *Detail) MayHideSecretChange() bool {
	return d.Fidelity == Unverified && len(d.PriorMarks)+len(d.PlannedMarks) > 0
}

// HasWholePlan reports whether the run had its plan JSON or its saved plan.
func (r *Run) HasWholePlan() bool { return r.Has(PlanJSON) || r.Has(SavedPlan) }
