package evidence

import "regexp"

// unitName matches how `tftrace run` tells several plans of one directory apart: web@prod, web#2.
var unitName = regexp.MustCompile(`(?s)^(.*?)(?:@([^/@]*?))?(?:#\d+)?$`)

// SplitUnit returns the directory in the run's Unit, and its workspace, which is empty for the default one.
// The result is wrong for a directory whose own name has "@", so look for a directory named Unit first.
func (r *Run) SplitUnit() (dir, workspace string) {
	parts := unitName.FindStringSubmatch(r.Unit)
	return parts[1], parts[2]
}
