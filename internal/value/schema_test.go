package value

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const blockJSON = `{
  "attributes": {
    "members": {"type": ["set", "string"]}, "tags": {"type": ["map", "string"]}, "ratio": {"type": "number"}, "release": {"type": "string"},
    "pair": {"type": ["tuple", ["number", ["set", "string"]]]}, "point": {"type": ["object", {"x": "number"}]}, "free": {"type": "dynamic"},
    "logins": {"nested_type": {"nesting_mode": "map", "attributes": {"phrase": {"type": "string", "sensitive": true}}}}
  },
  "block_types": {
    "mount": {"nesting_mode": "set", "block": {"attributes": {"key": {"type": "string", "sensitive": true}}}},
    "timeouts": {"nesting_mode": "single", "block": {"attributes": {"create": {"type": "string"}}}}
  }
}`

// sample flags its fractions as the wire's decoder does.
func sample(t *testing.T) (*Schema, Value) {
	t.Helper()
	var block Schema
	if err := json.Unmarshal([]byte(blockJSON), &block); err != nil {
		t.Fatal(err)
	}
	state, _ := FromJSON([]byte(`{"members":["a"],"tags":{"a":"b"},"ratio":"0.1","release":"0.1","pair":["0.1",["a"]],"point":{"x":"0.1"},
		"free":{"a":"b"},"logins":{"ana":{"phrase":"p"}},"mount":[{"key":"k"}],"timeouts":{},"retired":[1]}`))
	state.Walk(func(path Path, v Value) bool {
		if v.Text == "0.1" {
			state = state.With(path, Value{Kind: String, Form: MaybeNumber, Text: v.Text})
		}
		return true
	})
	return &block, state
}

func TestAnnotate(t *testing.T) {
	block, state := sample(t)
	_, untouched := sample(t)
	names := map[Form]string{Object: "object", Dictionary: "map", Set: "set", MaybeNumber: "undecided"}
	got := map[string]string{}
	Annotate(block, state).Walk(func(path Path, v Value) bool {
		if v.Form != Unstated {
			got[path.String()] = names[v.Form]
		} else if v.Kind == Number {
			got[path.String()] = "number"
		}
		return true
	})
	want := map[string]string{
		"": "object", "members": "set", "tags": "map", "ratio": "number", "pair[0]": "number", "pair[1]": "set", "point": "object", "point.x": "number",
		"logins": "map", `logins["ana"]`: "object", "mount": "set", "mount[0]": "object", "timeouts": "object", "retired[0]": "number",
	}
	if diff := cmp.Diff(want, got) + cmp.Diff(untouched, state, cmp.AllowUnexported(Value{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSensitivePaths(t *testing.T) {
	block, state := sample(t)
	if got := fmt.Sprint(SensitivePaths(block, state)); got != `[logins["ana"].phrase mount[0].key]` {
		t.Errorf("got %s", got)
	}
}

func TestStatesWithoutContentPassThrough(t *testing.T) {
	block, _ := sample(t)
	unknown := Of(Unknown)
	for _, state := range []Value{{}, Of(Null), MapOf(map[string]Value{"mount": unknown, "members": Of(Null), "pair": unknown})} {
		if got := Annotate(block, state); !Equal(got, state) || !Equal(Annotate(nil, state), state) {
			t.Errorf("%+v became %+v", state, got)
		}
	}
}
