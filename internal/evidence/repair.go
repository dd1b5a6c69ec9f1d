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
	Verdict, Cause string
	Roots          []Root
	CausedBy       []address.Instance
	// Recurring is set when the change came back after an apply, and CameWithVersion when a clean plan went before an upgrade.
	Recurring, CameWithVersion bool
}

// Root is a path that causes a change.
type Root struct {
	Path           value.Path
	Verdict, Cause string
}

// Fix is what `tftrace fix` made of a change. It holds no secret.
type Fix struct {
	Verified    bool
	Patch, Note string
}
