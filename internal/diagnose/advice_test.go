package diagnose

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func TestAdviceFitsTheFinding(t *testing.T) {
	const manifest, stripped = `"object":{"meta":{"k":"1","l":"2"}}`, `"object":{"meta":{"k":"1"}}`
	computed := update(manifest, manifest, `"object":null`, stripped).with(func(r *evidence.Resource) { r.Detail.Proposed = state(manifest) })
	for name, c := range map[string]struct {
		testPlan    testPlan
		says, never string
	}{
		"one apply ends it":                   {update(null, null, null, empty), "Apply once", "Pin"},
		"applying would destroy":              {update(null, null, null, empty).forcedBy("a"), "Pin", "pply"},
		"one apply ends a new default":        {gainsADefault(), "apply once", "pin it"},
		"a new normalisation would come back": {edit(one, two).afterCleanPlan("1.0.0", one, two), "pin it", "version first"},
		"undoing drift would destroy":         {update(ours, theirs, ours, ours).forcedBy("a"), "Find who", "apply"},
		"already written as it is stored":     {update(`"a":"rsa"`, `"a":"rsa"`, `"a":"rsa"`, `"a":"RSA"`), "pin", "write `{path}`"},
		"a computed path":                     {computed, "computes", "set `{path}`"},
	} {
		if advice := c.testPlan.finding().Advice(); !strings.Contains(advice.Text, c.says) || strings.Contains(advice.Text, c.never) || advice.Ignore {
			t.Errorf("%s: got %+v", name, advice)
		}
	}
}

func TestAPatchIsOfferedOnlyWhereItLosesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		testPlan testPlan
		offered  bool
	}{
		"a normalisation":        {edit(seconds, hours), true},
		"a default of the API":   {edit(ours, null).unedited(), true},
		"an edit":                {edit(one, two), false},
		"a value not read back":  {update(ours, null, ours, ours), false},
		"a value never stored":   {edit(null, ours).unedited(), false},
		"nothing to write there": {update(null, null, null, empty), false},
	} {
		if got := c.testPlan.finding().Patchable(); got != c.offered {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestIgnoreChangesIsNotOfferedWhereItWouldHideAnEdit(t *testing.T) {
	const before = `"a":"then","b":1`
	if !edit(before, `"a":"?","b":1`).finding().Advice().Ignore {
		t.Error("it is not offered for timestamp() alone")
	}
	if f := edit(before, `"a":"?","b":2`).finding(); f.Cause != UnstableInput || f.Advice().Ignore {
		t.Errorf("beside an edit: %s has the advice %+v", f.Cause, f.Advice())
	}
}
