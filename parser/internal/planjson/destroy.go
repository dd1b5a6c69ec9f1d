package planjson

import (
	"github.com/tftrace/tftrace/internal/evidence"
)

// deletions detects a plan made with -destroy, since the JSON does not name the mode: any other plan says why it
// deletes.
type deletions struct{ unexplained, other bool }

func (d *deletions) count(action evidence.Action, reason string) {
	if action == evidence.Delete && reason == "" {
		d.unexplained = true
	} else {
		d.other = true
	}
}

// destroyAll is false before Terraform 1.2, which gives few reasons or none.
func (d deletions) destroyAll(tool evidence.Tool) bool {
	return d.unexplained && !d.other && tool.Since("1.2")
}
