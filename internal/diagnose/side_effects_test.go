package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

func TestAChangeIsContainedOnlyIfItSetsNothingOff(t *testing.T) {
	marks := func() testPlan { return edit(one, one).marked() }
	replaced := func(trigger address.Instance) *evidence.Resource {
		return &evidence.Resource{Address: "lab_other.b", Action: evidence.Replace, Reason: evidence.Triggered, Trigger: trigger}
	}
	followsAndIsReplaced := resource("lab_other.b", evidence.Replace, one, one, `"a":"?"`, `"a":"?"`)
	goesUnknown := update(one, one, null, `"a":"?"`)
	invokes := func(r *evidence.Resource) { r.Invokes = []address.Config{"action.lab_restart.r"} }
	for name, c := range map[string]struct {
		testPlan  testPlan
		contained bool
	}{
		"alone":                           {marks(), true},
		"another resource is the trigger": {marks().beside(replaced("lab_third.c"), "lab_other.b lab_third.c"), true},
		"it is the trigger":               {marks().beside(replaced("lab_thing.a"), ""), false},
		"it may be a second trigger":      {marks().beside(replaced("lab_third.c"), "lab_other.b lab_thing.a"), false},
		"the trigger is not known":        {marks().beside(replaced(""), ""), false},
		"a knock-on change destroys":      {goesUnknown.beside(followsAndIsReplaced, "lab_other.b lab_thing.a"), false},
		"it invokes an action":            {marks().with(invokes), false},
		"the plan is cut off":             {marks().run(func(r *evidence.Run) { r.Incomplete = true }), false},
		"it is a replacement":             {reset(`"b"`).forcedBy("zone"), false},
	} {
		if got := c.testPlan.finding().ApplyIsContained(); got != c.contained {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
