package evidence

import "github.com/tftrace/tftrace/internal/value"

// RejectionKind is an error in which core blames a provider during an apply, as the JSON report names it.
type RejectionKind string

// The kinds of rejection.
const (
	InconsistentResult    RejectionKind = "inconsistent-result"
	InvalidResult         RejectionKind = "invalid-result"
	InconsistentFinalPlan RejectionKind = "inconsistent-final-plan"
)

// RejectionSummaries has the first line of each error.
var RejectionSummaries = map[RejectionKind]string{
	InconsistentResult:    "Provider produced inconsistent result after apply",
	InvalidResult:         "Provider returned invalid result object after apply",
	InconsistentFinalPlan: "Provider produced inconsistent final plan",
}

// Rejection is an object for which core refused what its provider returned during an apply.
type Rejection struct {
	// Resource has the address and the provider and, where the plan is in the evidence, the action and the marks.
	Resource
	Kind RejectionKind
	// Problems come from the printed errors. The log itself has only their summaries.
	Problems []Problem
	// Calls are the ApplyResourceChange calls that may be this object's. A value whose dump file is lost is absent.
	Calls []Applied
}

// Problem is what one error says of a value, such as `.method: was cty.StringVal("post"), but now null`.
type Problem struct {
	Note
	// Words follow the path. Each value in Go syntax is left out of them.
	Words string
}

// WithValues returns the resource with every value of the rejection in its Detail, so that they are redacted as a
// plan's are.
func (r *Rejection) WithValues() *Resource {
	resource, detail := r.Resource, Detail{}
	if r.Detail != nil {
		detail = *r.Detail
	}
	detail.Candidates = nil
	for _, call := range r.Calls {
		states := States{Config: call.Config, Prior: value.Of(value.Null), Planned: call.Sent, Stored: call.Answered}
		detail.Candidates = append(detail.Candidates, Candidate{States: states})
	}
	resource.Detail, resource.ApplyNotes = &detail, nil
	for _, problem := range r.Problems {
		resource.ApplyNotes = append(resource.ApplyNotes, problem.Note)
	}
	return &resource
}
