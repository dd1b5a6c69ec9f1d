package fix

import (
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

// lowercased is a plan in which the state has a file's text in capitals.
func lowercased(dir, text string) *evidence.Run {
	state := func(text string) value.Value { return value.MapOf(map[string]value.Value{"body": value.Str(text)}) }
	stored, written := state(strings.ToUpper(text)), state(text)
	detail := &evidence.Detail{
		States: evidence.States{Upgraded: stored, Prior: stored, Config: written, Planned: written, Fidelity: evidence.Exact},
		Schema: &value.Schema{Attributes: map[string]*tfjson.SchemaAttribute{"body": {Optional: true, AttributeType: cty.String}}},
	}
	resource := &evidence.Resource{Address: "t.r", Action: evidence.Update, Detail: detail}
	return &evidence.Run{Dir: dir, PlanFinished: true, Resources: []*evidence.Resource{resource}}
}

func TestWhenAFileIsNotEdited(t *testing.T) {
	const reads = `resource "t" "r" { body = file("${path.module}/body.txt") }` + "\n"
	for name, c := range map[string]struct{ more, committed, onDisk, planned, reason string }{
		"nothing is in the way": {"", "tcp\n", "tcp\n", "tcp\n", ""},
		"it is not the value":   {"", "udp\n", "udp\n", "tcp\n", "is computed"},
		"it is uncommitted":     {"", "tcp\n\n", "tcp\n", "tcp\n", "may be your edit"},
		"it names a secret":     {"", "api_key: abc\n", "api_key: abc\n", "api_key: abc\n", "secret"},
		"another block reads it": {
			`resource "t" "o" { count = length(file("body.txt")) }`, "tcp\n", "tcp\n", "tcp\n", "would also change",
		},
	} {
		r := &recorded{T: t, dir: fspath.Real(t.TempDir())}
		r.write("main.tf", reads+c.more)
		r.write("body.txt", c.committed)
		r.git("init", "--initial-branch=main")
		r.commit()
		r.write("body.txt", c.onDisk)
		run := lowercased(r.dir, c.planned)
		s := newSession(r, run, redact.New([]*evidence.Run{run}, true), Options{Cwd: r.dir})
		own := s.changes[0]
		s.listAttempts(own)
		s.keepUserEdits(t.Context(), []*change{own})
		if len(own.attempts) > 0 {
			s.rejectFarReaching(groupsOf(s.changes))
		}
		editsFile := len(own.attempts) > 0 && slices.ContainsFunc(own.attempts[0].edits, func(e edit.Edit) bool {
			return e.ReplacesFile
		})
		reasons := strings.Join(own.reasons, "; ")
		if editsFile != (c.reason == "") || len(own.attempts) > 1 || !strings.Contains(reasons, c.reason) {
			t.Errorf("%s: %d attempts, and the reasons %q", name, len(own.attempts), reasons)
		}
	}
}
