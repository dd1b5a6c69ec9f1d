package diagnose

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func TestInlineBlocksExplainASeparateResourceThatVanished(t *testing.T) {
	const (
		ports     = "from = 1\nto = 2\n"
		ingress   = "ingress {\n" + ports + "}\n"
		things    = "inline_thing {\n" + ports + "}\n"
		inbound   = ports + `type = "ingress"`
		twoOwners = "drift two-owners remote:"
		deleted   = "drift deleted-outside remote:"
	)
	dynamic := func(over string) string {
		return "dynamic \"ingress\" {\nfor_each = " + over + "\ncontent {\n" + ports + "}\n}\n"
	}
	for name, c := range map[string]struct {
		rule, group string
		action      evidence.Action
		want        string
	}{
		"named by an argument":     {inbound, ingress, evidence.NoOp, twoOwners},
		"named by the type":        {"source_from = 3\nto = 4", things, evidence.NoOp, twoOwners},
		"a dynamic block":          {inbound, dynamic("[1]"), evidence.Update, twoOwners},
		"a dynamic block of none":  {inbound, dynamic("[]"), evidence.NoOp, deleted},
		"no inline blocks":         {inbound, "", evidence.NoOp, deleted},
		"blocks for the other way": {ports + `type = "egress"`, ingress, evidence.NoOp, deleted},
		"other arguments":          {inbound, "ingress {\nmode = 1\nto = 2\n}\n", evidence.NoOp, deleted},
		"the group is gone too":    {inbound, ingress, evidence.Create, deleted},
	} {
		group := &evidence.Resource{Address: "lab_group.b", Provider: provider, Action: c.action}
		plan := create(evidence.Yes).beside(group, "lab_thing.a lab_group.b").
			in(t, thing(c.rule)+"resource \"lab_group\" \"b\" {\n"+c.group+"}\n")
		if got := plan.summary(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		f := plan.finding()
		if f.ComesBack(Refresh{}) {
			t.Errorf("%s: a baseline would hold it, though no apply has shown that it comes back", name)
		}
		if c.want == twoOwners && (f.Shared.Others[0] != group.Address || !strings.Contains(f.Advice().Text, "Move")) {
			t.Errorf("%s: got %v and %q", name, f.Shared.Others, f.Advice().Text)
		}
	}
}
