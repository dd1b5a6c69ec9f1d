package diagnose

import (
	"fmt"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func TestWhatMayBeAnEditOrDriftIsAlsoExplainedAsNoise(t *testing.T) {
	cutShort := func(s testPlan) testPlan {
		return s.printed().with(func(r *evidence.Resource) { r.Detail.Fragment = true })
	}
	for name, c := range map[string]struct {
		testPlan testPlan
		want     string
	}{
		"another value":     {edit(`"a":"x"`, `"a":"y"`), "real: suspect write-not-honoured provider"},
		"a value that goes": {edit(`"a":"x"`, `"a":null`), "unknown: suspect api-default provider"},
		"drift":             {update(`"a":"x"`, `"a":"y"`, `"a":"x"`, `"a":"x"`), "drift: suspect read-back-differently provider"},
		"gone":              {create(evidence.Yes), "drift: suspect read-says-gone provider"},
		"pasted, alike":     {cutShort(edit(`"a":"X"`, `"a":"x"`)), "unknown: suspect letter-case provider"},
		"pasted, unlike":    {cutShort(edit(`"a":"x"`, `"a":null`)), "unknown: suspect api-default provider"},
		"a proved edit":     {edit(`"a":"x"`, `"a":"y"`).afterCleanPlan("2.0.0", `"a":"x"`, `"a":"x"`), "real:"},
		"a tainted object":  {edit(`"a":"x"`, `"a":"y"`).because(evidence.Tainted), "real:"},
		"noise already":     {edit(`"a":"X"`, `"a":"x"`), "suspect:"},
		"no values":         {bare("lab_thing.a", evidence.Update), "unknown:"},
		"new in the config": {create(evidence.No), "real:"},
	} {
		f := c.testPlan.finding()
		got := string(f.Verdict) + ":"
		if other := f.Otherwise; other != nil {
			got += fmt.Sprintf(" %s %s %s", other.Verdict, other.Cause, other.Origin)
			if other.Proved || other.Advice().Text == "" {
				t.Errorf("%s: the explanation is proved, or has no advice", name)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
