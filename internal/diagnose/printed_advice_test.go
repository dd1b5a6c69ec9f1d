package diagnose

import (
	"strings"
	"testing"
)

func TestAdviceForAPrintedPlan(t *testing.T) {
	const stamped = `"annotations":{"app":"x","ops.example.io/restarted":"monday"}`
	for name, c := range map[string]struct{ prior, planned, want string }{
		"a value appears":     {`"a":null`, `"a":false`, "If you do not set `{path}`"},
		"a list fills":        {`"a":[]`, `"a":["x"]`, "not read back. If the remote object has"},
		"another value":       {`"a":"x"`, `"a":"y"`, "the API does not keep"},
		"a controller's key":  {stamped, `"annotations":{"app":"x"}`, "Add that key alone"},
		"only such keys":      {`"labels":{"ops.example.io/a":"x"}`, `"labels":null`, "Add that key alone"},
		"a plain key too":     {stamped, `"annotations":null`, "the API fills in"},
		"a map of hosts":      {`"hosts":{"example.com":"x"}`, `"hosts":null`, "the API fills in"},
		"the value moves":     {`"age":3600,"ttl":0`, `"age":null,"ttl":3600`, "Rename `ttl` to `age`"},
		"it moves back":       {`"age":null,"ttl":3600`, `"age":3600,"ttl":null`, "Rename `age` to `ttl`"},
		"another value comes": {`"age":3600,"ttl":0`, `"age":null,"ttl":7200`, "the API fills in"},
		"two switches":        {`"a":true,"b":false`, `"a":null,"b":true`, "the API"},
	} {
		other := edit(c.prior, c.planned).printed().finding().Otherwise
		if other == nil {
			t.Errorf("%s: no explanation", name)
		} else if got := other.Title() + ". " + other.Advice().Text; !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
