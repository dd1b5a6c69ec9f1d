package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func TestWhatAnUpgradeDestroysAndChanges(t *testing.T) {
	const yes, no, maybe = evidence.Yes, evidence.No, evidence.Unknown
	const stored, edited = `"a":null,"b":1`, `"a":null,"b":2`
	defaulted := func() testPlan { return update(stored, stored, stored, `"a":1,"b":1`) }
	editedToo := func() testPlan { return update(stored, stored, edited, `"a":1,"b":2`) }
	overridden := func() testPlan { return update(one, one, one, two) }
	upgradeAlone := func(plan func() testPlan, before testPlan) testPlan { return plan().withBase(before, plan()) }
	same := func(state, config, planned string) testPlan {
		return upgradeAlone(func() testPlan { return update(state, state, config, planned) }, clean(state, config))
	}
	untried := func(s, before testPlan) testPlan {
		return s.withBase(before).earlier(func(then *evidence.Run) { then.Provider(provider).Ran = "1.0.0" })
	}
	for name, c := range map[string]struct {
		testPlan          testPlan
		destroys, changes evidence.Tristate
	}{
		"a default":                  {upgradeAlone(defaulted, clean(stored, stored)), no, no},
		"a block that is not set":    {same(`"a":[{"x":1}]`, `"a":[]`, `"a":[]`), no, no},
		"null against empty":         {same(null, `"a":""`, `"a":""`), no, no},
		"a configured value":         {upgradeAlone(overridden, clean(one, one)), no, yes},
		"a configured false":         {same(`"a":false`, `"a":false`, `"a":true`), no, yes},
		"a default tag":              {same(`"a":{"k":"x"}`, null, `"a":{}`), no, maybe},
		"an edit beside a default":   {editedToo().withBase(clean(stored, stored), defaulted()), no, no},
		"an edit that replaces":      {edit(one, two).forcedBy("a").withBase(clean(one, one), clean(one, one)), no, no},
		"what the base replaces":     {edit(one, two).forcedBy("a").withBase(edit(one, two).forcedBy("a"), edit(one, two).forcedBy("a")), no, no},
		"a replacement":              {defaulted().forcedBy("a").withBase(clean(stored, stored), defaulted().forcedBy("a")), yes, no},
		"one behind an edit":         {editedToo().forcedBy("a").withBase(clean(stored, stored), defaulted().forcedBy("a")), yes, no},
		"one that may be the edit's": {untried(editedToo().forcedBy("a"), clean(stored, stored)), maybe, no},
		"a value that had to be deleted": {
			untried(update(one, one, null, two), clean(one, one)).withSchemas(attributeA(requiredNumber), attributeA(readOnlyNumber)),
			no, yes,
		},
	} {
		if got := c.testPlan.finding().UpgradeEffect; got.Destroys != c.destroys || got.ChangesConfigured != c.changes {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
