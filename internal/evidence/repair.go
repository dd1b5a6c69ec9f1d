package evidence

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/value"
)

// Repair passes between `tftrace fix` and the report, which fills Judged and shows Fixes.
type Repair struct {
	Judged []Judged
	Fixes  map[Key]Fix
}

// Judged is the verdict on one change, not redacted. Its words are those of the JSON report.
type Judged struct {
	*Resource
	Verdict string
	// Cause is only shown. What it means for a fix is in the other fields.
	Cause    string
	Roots    []Root
	CausedBy []address.Instance
	// Recurring is set when the change came back after an apply, and CameWithVersion when a clean plan went before an upgrade.
	Recurring, CameWithVersion bool
	// MarksOnly is set when no value changes. EndsWithApply is set when one apply ends the change and does no harm,
	// and EndsWithPin when the earlier version does.
	MarksOnly, EndsWithApply, EndsWithPin bool
}

// Root is a path that causes a change.
type Root struct {
	Path    value.Path
	Verdict string
	Prior   Likeness
}

// Likeness says what the state's value at a root is to the one that the configuration means.
type Likeness uint8

// The likenesses.
const (
	SameValue  Likeness = iota // another spelling of it, or a default
	OtherValue                 // what the API keeps in its place
	LostValue                  // nothing: a read, an import or an upgrade lost it
)

// Fix is what `tftrace fix` made of a change. It holds no secret.
type Fix struct {
	Verified    bool
	Patch, Note string
}
