package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func TestWhatEachChangeCameWith(t *testing.T) {
	const three, nullAndOne = `"a":3`, null + `,"b":1`
	defaulted := func() testPlan {
		return update(null, null, null, one).with(func(r *evidence.Resource) { r.NoProviderBlock = false })
	}
	creating := func(planned string) testPlan {
		return update("", "", "", planned).as(evidence.Create).with(func(r *evidence.Resource) { r.InState = evidence.No })
	}
	for name, c := range map[string]struct {
		testPlan testPlan
		since    Since
		summary  string
	}{
		"an edit":                     {edit(one, two).withBase(clean(one, one)), SinceEdit, "proved real config-edit config: a"},
		"an older change":             {edit(one, two).withBase(edit(one, two)), SinceBase, "real config-edit config: a"},
		"an older change, edited":     {edit(one, three).withBase(edit(one, two)), SinceEdit, "proved real config-edit config: a"},
		"an older change, now marked": {edit(one, two).marked().withBase(edit(one, two)), SinceEdit, "real config-edit config: a"},
		"an upgrade": {
			defaulted().withBase(clean(null, null), defaulted()), SinceUpgrade, "spurious provider-upgrade provider plan: a",
		},
		"an edit at the upgrade's path": {
			edit(null, two).withBase(clean(null, null), defaulted()), SinceEdit, "proved real config-edit config: a",
		},
		"the provider's block, edited with an upgrade": {
			defaulted().withBase(clean(null, null), clean(null, null)), SinceEdit, "proved real default-or-inherited config: a",
		},
		"an upgrade on top of an older change": {
			update(nullAndOne, nullAndOne, null+`,"b":2`, `"a":1,"b":2`).withBase(
				edit(nullAndOne, null+`,"b":2`), update(nullAndOne, nullAndOne, null+`,"b":2`, `"a":1,"b":2`)),
			SinceUpgrade, "real config-edit config: b a",
		},
		"an older create gains an attribute": {
			creating(`"a":1,"new":"?"`).withBase(creating(one), creating(`"a":1,"new":"?"`)), SinceBase, "proved real added-to-config config:",
		},
		"a base that the new provider cannot plan": {
			defaulted().withBase(clean(null, null)).earlier(func(then *evidence.Run) { then.Provider(provider).Ran = "1.0.0" }),
			SinceUpgrade, "suspect provider-upgrade provider plan: a",
		},
		"an edit that no plan shows": {
			edit(one, two).withBase(edit(one, two)).run(func(r *evidence.Run) { r.Base.Rewritten = map[evidence.Key]bool{r.Resources[0].Key(): true} }),
			SinceEdit, "real config-edit config: a",
		},
		"an input that git does not have": {
			edit(one, two).withBase(edit(one, two)).run(func(r *evidence.Run) {
				r.Base.Unverified = map[evidence.Key]bool{r.Resources[0].Key(): true}
			}),
			SinceEdit, "real config-edit config: a",
		},
		"an edit to the very value that the upgrade brings": {
			edit(null, one).withBase(clean(null, null), defaulted()), SinceEdit, "proved real config-edit config: a",
		},
		"an older create, edited": {creating(two).withBase(creating(one)), SinceEdit, "proved real added-to-config config:"},
	} {
		if since, summary := c.testPlan.finding().Since, c.testPlan.summary(); since != c.since || summary != c.summary {
			t.Errorf("%s: got %s, %s", name, since, summary)
		}
	}
}
