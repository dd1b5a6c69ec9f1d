package alike

var _ = given(JSONFormat, samples{
	noise: []pair{
		texts(`{"a":1,"b":2}`, `{ "b": 2, "a": 1.0 }`), texts(`{"a":"<"}`, `{"a":"\u003c"}`),
		texts(`{"Action":["s3:*"]}`, `{"Action":"s3:*"}`), texts(`{"ttl":"60","key":"x"}`, `{"ttl":"1m","key":"x"}`),
		texts(`{"a":1,"b":[]}`, `{"a":1,"c":null}`), texts(`{"inner":"{\"a\":1}"}`, `{"inner":"{ \"a\": 1 }"}`),
		{document(`{"a":"1"}`), document(`{"a":1}`)},
	},
	real: []pair{
		texts(`{"n":9007199254740992}`, `{"n":9007199254740993}`), texts(`{"a":1,"a":2}`, `{"a":2}`),
		texts(`{"a":1} {"b":2}`, `{"a":1}`), texts(`{"Block":{}}`, `{"Allow":{}}`), texts(`{"a":[{}]}`, `{"a":null}`),
		texts(`{"a":["x","y"]}`, `{"a":"x"}`), values(`["x"]`, `"x"`), {document(`{"a":1}`), document(`{"a":2}`)},
	},
})
