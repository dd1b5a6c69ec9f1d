package redact

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestAStringThatOnlyTheAPIHasStaysHiddenWhereMarksAreKnown(t *testing.T) {
	object := func(script string) value.Value {
		return value.MapOf(map[string]value.Value{"name": value.Str("web"), "script": value.Str(script)})
	}
	resource := &evidence.Resource{Detail: &evidence.Detail{MarksKnown: true}}
	policy := New(nil, false)
	policy.ShowUnmarked = true
	got := policy.Scope(resource).APIValue(nil, object("login hunter2"), object("a9993e36"), object("84983e44"))
	if got.Field("name").Text != "web" || got.Field("script").Text != Hidden {
		t.Errorf("got %+v", got)
	}
}
