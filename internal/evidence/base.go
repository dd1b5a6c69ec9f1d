package evidence

// Base holds the plans of a base revision, made against the same state as the run that has them.
// Both are among its Earlier runs.
type Base struct {
	// Ref is the revision as the user named it.
	Ref string
	// Plan is the base revision under its own lock file.
	// Upgraded is the same under the run's providers, or nil where they are the same.
	Plan, Upgraded *Run
	// Rewritten holds the objects that were edited where no plan shows it, so that both plans may look alike.
	Rewritten map[Key]bool
	// Unverified holds those whose change draws on an input that git does not have, such as an ignored build output.
	// Both revisions were planned with the work tree's, so that they plan the same shows nothing.
	Unverified map[Key]bool
}

// SetBase takes the one or two of the run's Earlier runs that are the revision's.
func (r *Run) SetBase(ref string, plans []*Run) {
	r.Base = &Base{Ref: ref, Plan: plans[0]}
	if len(plans) > 1 {
		r.Base.Upgraded = plans[1]
	}
	for _, plan := range plans {
		plan.SameEnvironment = true
	}
}
