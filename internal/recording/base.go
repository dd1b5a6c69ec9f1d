package recording

// Under --base, one file holds the recordings of the base revision's plans, and then that of the work tree's plan.
// These records, of format 3, follow the first line of each.
const (
	// BasePlan marks a plan of the base revision. Its data is the ID of the Comparison.
	BasePlan = "recorded base plan"
	// Base marks the work tree's plan. Its data is a Comparison, as JSON.
	Base = "recorded comparison"
)

// Comparison is what --base learned from git and the files, which the plans do not show.
type Comparison struct {
	// ID tells the plans of this comparison from those of another.
	ID  string `json:"id"`
	Ref string `json:"ref"`
	// Plans counts the revision's: one under its own providers, and perhaps one under the work tree's.
	Plans int `json:"plans"`
	// Rewritten and Unverified are those of evidence.Base. Both must be present.
	Rewritten  []ObjectKey `json:"rewritten"`
	Unverified []ObjectKey `json:"unverified"`
}

// ObjectKey names a resource instance, or one of its deposed objects.
type ObjectKey struct {
	Address string `json:"address"`
	Deposed string `json:"deposed,omitempty"`
}
