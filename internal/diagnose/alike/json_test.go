package alike

import (
	"cmp"
	"strings"
	"testing"
)

var _ = given(JSONFormat, samples{
	noise: []pair{
		texts(`{"a":1,"b":2}`, `{ "b": 2, "a": 1.0 }`), texts(`{"a":"<"}`, `{"a":"\u003c"}`),
		texts(`{"ttl":"60","key":"x"}`, `{"ttl":"1m","key":"x"}`),
		texts(`{"a":1,"b":[]}`, `{"a":1,"c":null}`), texts(`{"inner":"{\"a\":1}"}`, `{"inner":"{ \"a\": 1 }"}`),
		{document(`{"a":"1"}`), document(`{"a":1}`)},
	},
	real: []pair{
		texts(`{"n":9007199254740992}`, `{"n":9007199254740993}`), texts(`{"a":1,"a":2}`, `{"a":2}`),
		texts(`{"a":1} {"b":2}`, `{"a":1}`), texts(`{"Block":{}}`, `{"Allow":{}}`), texts(`{"a":[{}]}`, `{"a":null}`),
		texts(`{"a":["x","y"]}`, `{"a":"x"}`), {document(`{"a":1}`), document(`{"a":2}`)},
	},
})

func TestJSONEncodeIsAdvisedOnlyWhereItEndsTheDiff(t *testing.T) {
	for name, c := range map[string]struct {
		pair
		advised bool
	}{
		"the provider stores its text":   {texts(`{"a":"\u003c","b":1}`, `{"b": 1, "a": "<"}`), true},
		"it is in use":                   {texts(`{"b": 1, "a": 2}`, `{"a":2,"b":1}`), false},
		"the provider has another order": {texts(`{"b":1,"a":2}`, `{"a": 2, "b": 1}`), false},
		"the provider has another type":  {texts(`{"a":"1"}`, `{"a": 1}`), false},
		"the text is not in the plan":    {pair{document(`{"a":"1"}`), document(`{"a":1}`)}, false},
	} {
		got, _ := Compare(c.pair[0], c.pair[1])
		if got.Kind != JSONFormat || strings.Contains(cmp.Or(got.Advice, jsonFormat.Advice), "jsonencode") != c.advised {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
