package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestBlocksThatTradeValues(t *testing.T) {
	const (
		read    = `"b":[{"key":"one","name":"x","role":"rx"},{"key":"two","name":"y","role":"ry"}]`
		written = `"b":[{"key":"one","name":"y","role":"ry"},{"key":"two","name":"x","role":"rx"}]`
	)
	within := func(name string) []value.Path {
		return []value.Path{{{Name: "b"}, {Kind: value.SomeIndex}, {Name: name}}}
	}
	secret := func(r *evidence.Resource) { r.Detail.PlannedMarks = within("key") }
	forced := func(r *evidence.Resource) { r.Action, r.Detail.ReplacePaths = evidence.Replace, within("name") }
	const traded = "suspect list-order provider: b[0].name b[0].role b[1].name b[1].role"
	cases{
		"a secret stays in its place": {edit(read, written).with(secret), traded},
		"one argument is swapped":     {edit(read, written), "real config-edit config: b[0].key b[1].key"},
		"a printed replacement": {
			edit(`"b":[{"n":0,"name":"x"},{"n":0,"name":"y"}]`, `"b":[{"n":null,"name":"y"},{"n":null,"name":"x"}]`).printed().with(forced),
			"suspect list-order provider: b[0].name b[1].name",
		},
	}.check(t)
}
