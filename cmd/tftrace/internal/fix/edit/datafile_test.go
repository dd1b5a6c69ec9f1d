package edit

import (
	"testing"

	"github.com/tftrace/tftrace/internal/config"
)

func TestAValueIsFollowedIntoItsFile(t *testing.T) {
	const call = `file("${path.module}/v.txt")`
	for _, test := range []struct {
		written, content, planned, prior string
		style                            Style
	}{
		{"«→chomp(»" + call + "«→)»", "a\n", `a\n`, `a`, ByField},
		{"«→jsonencode(jsondecode(»" + call + "«→))»", "[ 1 ]\n", `[ 1 ]\n`, `[1]`, ByField},
		{call, "«24h→86400»", `24h`, `86400`, ByField},
		{call, "[\n  «2,\n  1→1,\n  2»\n]\n", `[\n  2,\n  1\n]\n`, `[1,2]`, ByField},
		{call, "«[\n  2,\n  1\n]\n→[1,2]»", `[\n  2,\n  1\n]\n`, `[1,2]`, Verbatim},
	} {
		sample := resourceWith("  ttl = " + test.written + "\n")
		sample["v.txt"] = test.content
		sample.expectEdits(t, rewriting(t, "", `{"ttl": "`+test.planned+`"}`, `{"ttl": "`+test.prior+`"}`, test.style))
	}
}

func TestRename(t *testing.T) {
	resourceWith("  «ttl  →items» = [var.a] # kept\n").expectEdits(t, func(tree *config.Tree) ([]Edit, error) {
		return Rename(tree.Resource("t.r"), "ttl", "items")
	})
}
