package value

import (
	"strings"
	"testing"
)

func TestChangesLeaveTheOriginalAlone(t *testing.T) {
	const original = `{"rule":[{"port":1}],"tags":{"a":"x","b":"y"}}`
	v, _ := FromJSON([]byte(original))
	tag := func(key string) Path { return Attr("tags").Child(Step{Kind: Key, Name: key}) }
	upper := func(v Value) Value {
		v.Text = strings.ToUpper(v.Text)
		return v.MapKeys(strings.NewReplacer("a", "z").Replace)
	}
	for _, test := range []struct {
		got  Value
		want string
	}{
		{v.Set(tag("c"), Str("z")), `{"rule":[{"port":1}],"tags":{"a":"x","b":"y","c":"z"}}`},
		{v.Set(tag("a"), Of(Missing)), `{"rule":[{"port":1}],"tags":{"b":"y"}}`},
		{v.Set(Attr("rule").Child(Step{Kind: Index}), Of(Null)), `{"rule":[null],"tags":{"a":"x","b":"y"}}`},
		{v.With(tag("c"), Str("z")), original},
		{v.Transform(upper), `{"rule":[{"port":1}],"tzgs":{"b":"Y","z":"X"}}`},
		{v, original},
	} {
		if got, _ := test.got.MarshalJSON(); string(got) != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
