package alike

var _ = given(OneElement, samples{
	noise: []pair{
		texts(`{"Action":["s3:*"]}`, `{"Action":"s3:*"}`), texts(`{"Statement":{"a":1}}`, `{"Statement":[{"a":1}]}`),
		texts("a: x\nb: 1", "a: [x]\nb: 1"), values(`["x"]`, `"x"`),
	},
	real: []pair{
		texts(`{"a":["x","x"]}`, `{"a":"x"}`), texts(`{"a":["x"]}`, `{"a":"y"}`), values(`[{"a":1}]`, `{"a":1}`),
		values(`[""]`, `null`), {partial(parsed(`["x"]`)), str("x")},
	},
})

var _ = given(Everyone, samples{
	noise: []pair{
		texts(`{"Principal":{"AWS":"*"}}`, `{"Principal":"*"}`), texts(`{"Principal":"*"}`, `{"Principal":{"AWS":["*"]}}`),
		texts("Principal:\n  AWS: '*'", "Principal: '*'\n"),
	},
	real: []pair{
		texts(`{"Principal":{"AWS":"123456789012"}}`, `{"Principal":"*"}`),
		texts(`{"Principal":{"Service":"*"}}`, `{"Principal":"*"}`),
		texts(`{"Principal":{"AWS":"*","Service":"x"}}`, `{"Principal":"*"}`),
		texts(`{"Principal":{"AWS":"x"}}`, `{"Principal":"x"}`), {partial(parsed(`{"AWS":"*"}`)), str("*")},
	},
})
