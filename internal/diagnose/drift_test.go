package diagnose

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func TestDriftHidesBehindNoOtherVerdict(t *testing.T) {
	const edited, unknown = `"a":"new"`, `"a":"?"`
	const stored, read, planned = `"a":["x"]`, `"a":["x","w"]`, `"a":["x","z"]`
	refreshed := func(config string) testPlan { return update(ours, theirs, config, config) }
	for name, c := range map[string]struct {
		plan    testPlan
		verdict Verdict
		drifted string
	}{
		"by itself": {refreshed(ours), Drift, "a"},
		"beside an edit": {
			update(ours+`,"b":1`, theirs+`,"b":1`, ours+`,"b":2`, ours+`,"b":2`), Real, "a",
		},
		"under an edit":            {refreshed(edited), Real, "a"},
		"under a proved edit":      {refreshed(edited).afterCleanPlan("2.0.0", ours, ours), Real, "a"},
		"under a removed argument": {refreshed(null), Unknown, "a"},
		"under timestamp()":        {refreshed(unknown), Real, "a"},
		"under a dependency":       {refreshed(unknown).beside(replacedDependency(), chain), KnockOn, "a"},
		"in a tainted object":      {refreshed(ours).because(evidence.Tainted), Real, "a"},
		"in an edited list":        {update(stored, read, planned, planned).afterCleanPlan("2.0.0", stored, stored), Real, "a[1]"},

		"an edit alone":                {edit(ours, edited), Real, ""},
		"an edited list alone":         {edit(read, planned), Real, ""},
		"normalised, and then edited":  {update(hours, seconds, edited, edited), Real, ""},
		"not read back, and edited":    {update(ours, `"a":"***"`, edited, edited), Real, ""},
		"computed, and beside an edit": {update(`"a":1,"b":1`, `"a":1,"b":2`, `"a":3,"b":null`, `"a":3,"b":"?"`), Real, ""},
	} {
		f := c.plan.finding()
		var drifted []string
		for _, d := range f.Differences {
			if d.Drifted {
				drifted = append(drifted, d.Path.String())
			}
		}
		if got := strings.Join(drifted, " "); f.Verdict != c.verdict || got != c.drifted {
			t.Errorf("%s: got %s with drift at %q, want %s with %q", name, f.Verdict, got, c.verdict, c.drifted)
		}
	}
}
