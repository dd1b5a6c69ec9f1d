package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// reset is a replacement, planned again from nothing, with the zone as given.
func reset(zone string) testPlan {
	const prior = `"zone":"a","arn":"x","note":""`
	return update(prior, prior, `"id":null,"arn":null,"note":null,"zone":`+zone, `"id":"?","arn":"?","note":null,"zone":`+zone)
}

func TestWhatOnlyFollowsIsNoCause(t *testing.T) {
	secret := func(r *evidence.Resource) {
		r.Detail.Prior = r.Detail.Prior.With(value.Attr("key"), value.Value{Kind: value.Masked, Text: "before"})
		r.Detail.Planned = r.Detail.Planned.With(value.Attr("key"), value.Value{Kind: value.Masked, Text: "after"})
	}
	const tags, retagged = `"tags":{"k":"1"},"tags_all":{"k":"1"}`, `"tags":{"k":"2"},"tags_all":{"k":"2"}`
	cases{
		"what is reset":   {reset(`"b"`).forcedBy("zone"), "real config-edit config: zone"},
		"a copy of a map": {update(tags, tags, `"tags":{"k":"2"},"tags_all":null`, retagged), `real config-edit config: tags["k"]`},
		"no copy of a secret": {
			edit(`"keepers":{"k":"1"},"key":0`, `"keepers":{"k":"2"},"key":0`).printed().with(secret), `unknown edit-or-drift: keepers["k"] key`,
		},
	}.check(t)
}
